"""Cut a path into named parts, any of which may be the emotion or the speaker."""

import re
from functools import lru_cache

from ser_core.corpus.labels import known_emotion

SPEAKER_WORD = (
    "speaker|spkr?|actor|actress|subject|subj|participant|student|person|talker|user|sprecher(?:in)?|hablante|locutor|"
    "locuteur|female|male"
)
ANYWHERE = "emotion word anywhere"
_WORD = re.compile(
    rf"(?<![^\W\d_])(?:(?i:{SPEAKER_WORD})[ _-]?\d+|(?:[a-z]|[A-Z]{{1,2}})\d+)|\d+|[^\d\s_.,;+()\[\]#~-]+"
)


def stem(name: str) -> str:
    """The path without its extension."""
    return re.sub(r"(\.[A-Za-z][A-Za-z0-9]{1,3}|\.3gp)?(~\d+)?$", "", name, count=1)


def path_parts(name: str) -> dict[str, str]:
    """Every way to point at a piece of this path, in the order in which they are preferred."""
    *folders, base = stem(name).split("/")
    levels = {f"folder {up} up" if up else "folder": folder for up, folder in enumerate(reversed(folders))}
    parts = levels | {f"folder {down} from the top": folder for down, folder in enumerate(folders, 1)}
    emotions = set()
    for place, text in [*levels.items(), ("file name", base)]:
        words = _words(text)
        emotions |= {known_emotion(word) for word in words} - {None}
        if len(words) > 1 or place == "file name":
            parts |= {f"{place}, word {number}": word for number, word in enumerate(words, 1)}
            parts |= {f"{place}, word {number} from the end": word for number, word in enumerate(reversed(words), 1)}
    if len(emotions) == 1:
        parts[ANYWHERE] = str(emotions.pop())
    return parts


@lru_cache(maxsize=4096)
def _words(text: str) -> list[str]:
    words = []
    for word in _WORD.findall(text):
        humps = re.split(r"(?<=[a-z])(?=[A-Z])", word)  # AnnaHappy, but not McDonald
        words += humps if any(map(known_emotion, humps)) else [word]
    return words
