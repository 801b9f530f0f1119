"""Work out which part of the paths is the emotion, and which the speaker."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from ser_core.corpus.labels import fold_label, known_emotion, plain
from ser_core.corpus.parts import ANYWHERE, SPEAKER_WORD, path_parts
from ser_core.limits import MAX_LABELS

NO_PART = "none"
_SPEAKER_NAME = re.compile(rf"(?:{SPEAKER_WORD})[ _-]?\d+|(?:{SPEAKER_WORD})[ _-]\w+|[spfm]_?\d+")
_NOT_A_NAME = re.compile(
    r"(train(ing)?|test(ing)?|dev|val|valid|validation|eval|wav|mp3|flac|audio|clips?|data|raw|files?|samples?|takes?|t|"
    r"new|neue|old|rec|recordings?|aufnahme|grabacion|voice|memo|whatsapp|img|vid|track|sound|copy|extra|final|session|"
    r"day|batch|part|set|fold|sent|sentence|utt|utterance|phrase|text|word|rep|(fe)?males?|(wo)?m[ae]n|high|low|mid|"
    r"medium|strong|weak|normal|loud|soft|[a-z](?![\d_]))[\W\d_]*"
)


def part_columns(names: Sequence[str]) -> dict[str, list[str]]:
    """Each part's value in every path, empty where a path lacks it. Parts that repeat another are left out."""
    rows = [path_parts(name) for name in names]
    parts = sorted(
        dict.fromkeys(part for row in rows for part in row), key=lambda part: ("word" in part, part == ANYWHERE)
    )
    distinct: dict[tuple[str, ...], str] = {}
    for part in parts:
        distinct.setdefault(tuple(row.get(part, "") for row in rows), part)
    return {part: list(values) for values, part in distinct.items()}


def guess_emotion_part(columns: dict[str, list[str]]) -> str:
    def variety(part: str) -> int:
        return len({fold_label(value).casefold() for value in columns[part] if value})

    def share(part: str) -> float:
        return sum(known_emotion(value) is not None for value in columns[part]) / len(columns[part])

    folders = [part for part in columns if "word" not in part]
    known = [part for part in columns if share(part) >= 0.15 and variety(part) <= MAX_LABELS]
    varied = [part for part in known if variety(part) > 1]
    if varied:
        # A whole folder name beats its own words, or "not happy" would be read as happy.
        whole = [
            part for part in varied if part in folders and len(set(map(known_emotion, columns[part])) - {None}) > 1
        ]
        return max(whole or varied, key=lambda part: share(part) - 0.05 * (part == ANYWHERE))
    for part in folders:
        values = {plain(value) for value in columns[part] if value}
        if 1 < len(values) <= MAX_LABELS and not all(
            _SPEAKER_NAME.fullmatch(v) or _NOT_A_NAME.fullmatch(v) for v in values
        ):
            return part
    return max(known, key=share, default=NO_PART)


def guess_speaker_part(columns: dict[str, list[str]], emotions: Sequence[str | None] | None) -> str:
    ranks = {part: _speaker_rank(part, column, emotions) for part, column in columns.items() if column != emotions}
    return min((part for part in ranks if ranks[part]), key=ranks.__getitem__, default=NO_PART)


def _speaker_rank(part: str, column: list[str], emotions: Sequence[str | None] | None) -> int:
    """1 for the likeliest speaker: marked names, then folders, then words, then a leading number. 0 if it is none."""
    values = [plain(value) for value in column]
    counts = Counter(filter(None, values))
    if len(counts) < 2 or counts.total() < max(0.9 * len(values), 1.5 * len(counts)):
        return 0

    def share(test: Callable[[str], object]) -> float:
        return sum(count for value, count in counts.items() if test(value)) / counts.total()

    pairs = set(zip(values, emotions or values, strict=True))
    in_several_emotions = sum(count > 1 for count in Counter(value for value, _ in pairs).values())
    marked = share(_SPEAKER_NAME.fullmatch) >= 0.8
    if share(_is_no_name) > 0.5 or (emotions and not marked and in_several_emotions < len(counts) / 2):
        return 0
    if marked and min(map(len, counts)) > 3:  # "s1" may number sentences, so it ranks as any other word
        return 1
    if "word" not in part:
        return 2
    if share(str.isdigit) < 0.5:
        return 3
    # A bare number usually counts takes, unless it comes first and repeats within an emotion.
    return 4 if part == "file name, word 1" and emotions and 2 * len(pairs) <= len(values) else 0


def _is_no_name(value: str) -> bool:
    return bool(_NOT_A_NAME.fullmatch(value)) or any(map(known_emotion, re.split(r"[\W\d_]+", value)))
