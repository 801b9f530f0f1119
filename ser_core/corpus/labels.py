"""Spellings of one emotion fold to one name. Any other label stays as it was typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ser_core.errors import SerError

_SPELLINGS = {
    "angry": "anger ang mad wut ärger aerger wütend wuetend zorn colère fâché enojo enojado "
    "enojada enfado enfadado ira "
    "rabia rabbia arrabbiato raiva boos woede złość öfke kızgın marah гнев злость злой 愤怒 生气 生氣 怒り 분노 화남 "
    "غضب θυμός गुस्सा",
    "bored": "boredom bor langeweile gelangweilt ennui aburrido aburrimiento noia tédio verveling скука 无聊",
    "calm": "calmness cal ruhig ruhe calme calma calmado tranquilo kalm спокойствие 平静",
    "disgust": "disgusted dis ekel dégoût asco disgusto nojo walging wstręt iğrenme отвращение 厌恶 嫌悪 혐오 αηδία",
    "fear": "fearful afraid scared fea angst furcht ängstlich peur miedo paura medo bang strach korku takut страх 恐惧 "
    "害怕 恐れ 恐怖 공포 خوف φόβος डर",
    "happy": "happiness joy joyful hap freude fröhlich glücklich glück joie heureux joyeux alegría alegre feliz "
    "felicidad gioia felice felicità felicidade blij vreugde radość mutlu mutluluk "
    "senang радость счастье 高兴 开心 快乐 "
    "喜び 嬉しい 기쁨 행복 سعادة فرح χαρά खुश खुशी",
    "neutral": "neutrality neu neutre neutro neutra neutrale neutraal neutralny nötr netral "
    "нейтрально нейтральный 中性 "
    "中立 중립 محايد ουδέτερο",
    "sad": "sadness trauer traurig traurigkeit tristesse triste tristeza tristezza verdrietig "
    "verdriet smutek üzgün üzüntü "
    "sedih грусть печаль 悲伤 伤心 难过 悲しみ 悲しい 슬픔 حزن λύπη उदास",
    "surprise": "surprised sur überraschung überrascht ueberraschung surpris sorpresa sorprendido surpresa verrast "
    "verrassing zaskoczenie şaşkın terkejut удивление 惊讶 驚き 놀람 مفاجأة έκπληξη",
}
EMOTIONS = tuple(_SPELLINGS)
FIVE_EMOTIONS = ("angry", "happy", "neutral", "sad", "surprise")  # those of Utane and Nalbalwar
_SEXES = {
    "f": "female",
    "w": "female",
    "female": "female",
    "woman": "female",
    "m": "male",
    "male": "male",
    "man": "male",
}


def plain(text: str) -> str:
    """Without case, accents or outer space: a key to compare by."""
    return "".join(
        char for char in unicodedata.normalize("NFKD", text.strip().casefold()) if not unicodedata.combining(char)
    )


_KNOWN = {plain(word): emotion for emotion, words in _SPELLINGS.items() for word in [emotion, *words.split()]}


@lru_cache(maxsize=1 << 16)
def known_emotion(text: str) -> str | None:
    """The standard name for a spelling such as `03_Sad` or `Colère`."""
    return _KNOWN.get(re.sub(r"^[\W\d_]+|[\W\d_]+$", "", plain(text))) or _KNOWN.get(plain(text))


def fold_label(text: str) -> str:
    return known_emotion(text) or tidy(text)


def fold_sex(text: str) -> str | None:
    return _SEXES.get(plain(text), tidy(text)) or None


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def common_spellings(values: Iterable[str | None]) -> dict[str | None, str | None]:
    """Maps spellings that differ only in letter case to the commonest of them."""
    counts = Counter(value for value in values if value)
    commonest = {value.casefold(): value for value, _ in reversed(counts.most_common())}
    return {None: None, "": None} | {value: commonest[value.casefold()] for value in counts}


def label_order(labels: Iterable[str]) -> list[str]:
    return sorted(set(labels))


def match_label(typed: str, labels: Sequence[str], *, owner: str) -> str:
    """The one of `labels` that the user means. Raises SerError."""
    for label in [typed, *labels]:
        if label in labels and label.casefold() == fold_label(typed).casefold():
            return label
    raise SerError(f"{owner} has no emotion {typed!r}; it has {', '.join(labels) or 'none'}")
