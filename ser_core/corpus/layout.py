"""Work out which part of each path is the emotion, and which the speaker."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ser_core.corpus.conventions import Convention, Labels, recognise
from ser_core.corpus.labels import fold_label, known_emotion, plain, tidy
from ser_core.corpus.parts import ANYWHERE, SPEAKER_WORD, path_parts, stem
from ser_core.errors import SerError
from ser_core.limits import MAX_LABELS

NO_PART = "none"
_SAMPLE = 3000
_SPEAKER_NAME = re.compile(rf"(?:{SPEAKER_WORD})[ _-]?\d+|(?:{SPEAKER_WORD})[ _-]\w+|[spfm]_?\d+")
_NOT_A_NAME = re.compile(
    r"(train(ing)?|test(ing)?|dev|val|valid|validation|eval|wav|mp3|flac|audio|clips?|data|raw|files?|samples?|takes?|t|"
    r"new|neue|old|rec|recordings?|aufnahme|grabacion|voice|memo|whatsapp|img|vid|track|sound|copy|extra|final|session|"
    r"day|batch|part|set|fold|sent|sentence|utt|utterance|phrase|text|word|rep|(fe)?males?|(wo)?m[ae]n|high|low|mid|"
    r"medium|strong|weak|normal|loud|soft|[a-z](?![\d_]))[\W\d_]*"
)


@dataclass(frozen=True)
class Choice:
    """The user's say in how paths are read: parts by name, or a pattern. None leaves it to be worked out."""

    emotion: str | None = None
    speaker: str | None = None
    pattern: str | None = None


@dataclass(frozen=True)
class Reading:
    labels: list[Labels]
    description: str
    warnings: tuple[str, ...] = ()


def read_paths(names: Sequence[str], choice: Choice, emotions: Sequence[str | None] | None = None) -> Reading:
    """Labels for each path. `emotions` are those that a table has given already."""
    if choice.pattern:
        return _read_by_pattern(names, choice.pattern)
    conventions = [] if choice.emotion and choice.speaker else recognise([stem(name) for name in names])
    if conventions:
        found = [next(filter(None, (each.read(stem(name)) for each in conventions)), Labels()) for name in names]
        description = f"File names follow {' and '.join(each.name for each in conventions)}."
        if len(conventions) > 1:
            found = [_with_corpus(labels, name, conventions) for labels, name in zip(found, names, strict=True)]
        return _overrule(Reading(found, description), names, choice)

    step = 1 + len(names) // _SAMPLE
    columns = part_columns(names[::step])
    emotion_part = NO_PART if emotions else choice.emotion or _emotion_part(columns)
    speaker_part = choice.speaker or _speaker_part(columns, (emotions or [])[::step] or columns.get(emotion_part))
    labels, disputed = [], []
    for name in names:
        parts = path_parts(name)
        labels.append(
            Labels(fold_label(parts.get(emotion_part, "")) or None, tidy(parts.get(speaker_part, "")) or None)
        )
        named = {known_emotion(word) for part, word in parts.items() if part.startswith("file name")} - {None}
        if named and labels[-1].emotion and labels[-1].emotion not in named:
            disputed.append(name)
    description = f"Speaker: {_in_words(speaker_part)}."
    warnings = []
    if disputed:
        warnings.append(f"The file name suggests another emotion than the one read for {some(disputed)}.")
    if emotion_part != NO_PART and not choice.emotion and not any(map(known_emotion, columns[emotion_part])):
        warnings.append(
            "No folder is named after a known emotion, so folder names were taken as labels. Check that they are."
        )
    return Reading(
        labels, description if emotions else f"Emotion: {_in_words(emotion_part)}. {description}", tuple(warnings)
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


def some(names: Sequence[str], most: int = 8) -> str:
    """A list for a message, cut short."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _emotion_part(columns: dict[str, list[str]]) -> str:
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


def _speaker_part(columns: dict[str, list[str]], emotions: Sequence[str | None] | None) -> str:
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


def _read_by_pattern(names: Sequence[str], pattern: str) -> Reading:
    pieces = {
        "{emotion}": "(?P<emotion>[^/]+?)",
        "{speaker}": "(?P<speaker>[^/]+?)",
        "**": ".*",
        "*": "[^/]*?",
        "?": "[^/]",
    }
    tokens = re.split(r"(\{\w*\}|\*\*?|\?)", pattern)
    fields = [token for token in tokens if token.startswith("{")]
    if not fields or len(set(fields)) < len(fields) or set(fields) - set(pieces) or len(tokens) > 17:
        raise SerError(
            f"the pattern {pattern!r} needs {{emotion}}, {{speaker}} or both, once each, and at most six wildcards"
        )
    expression = re.compile(
        "(?:^|/)" + "".join(pieces.get(token, re.escape(token)) for token in tokens) + "$", re.IGNORECASE
    )
    matches = [expression.search(stem(name)) or expression.search(name) for name in names]
    if names and not any(matches):
        raise SerError(f"the pattern {pattern!r} matches no file, such as {names[0]}")
    found = [match.groupdict() if match else {} for match in matches]
    labels = [
        Labels(fold_label(each.get("emotion", "")) or None, tidy(each.get("speaker", "")) or None) for each in found
    ]
    if "{emotion}" not in fields:
        automatic = read_paths(names, Choice()).labels
        labels = [own._replace(emotion=other.emotion) for own, other in zip(labels, automatic, strict=True)]
    return Reading(labels, f"Paths are read by the pattern {pattern}.")


def _overrule(reading: Reading, names: Sequence[str], choice: Choice) -> Reading:
    """Put the parts that the user pointed at in place of a convention's."""
    labels, description = reading.labels, reading.description
    for field, part, clean in [("emotion", choice.emotion, fold_label), ("speaker", choice.speaker, tidy)]:
        if part:
            values = [clean(path_parts(name).get(part, "")) or None for name in names]
            labels = [old._replace(**{field: value}) for old, value in zip(labels, values, strict=True)]
            description += f" {field.title()}: {_in_words(part)}."
    warnings: tuple[str, ...] = ()
    if not choice.emotion:
        sorted_as = [known_emotion(name.split("/")[-2]) if "/" in name else None for name in names]
        if moved := [
            name
            for name, folder, own in zip(names, sorted_as, labels, strict=True)
            if folder not in (None, own.emotion)
        ]:
            # Someone who sorts clips into emotion folders means the folders.
            labels = [
                own._replace(emotion=folder or own.emotion) for own, folder in zip(labels, sorted_as, strict=True)
            ]
            warnings = (f"The emotion comes from the folder, and not from the file name, for {some(moved)}.",)
    return Reading(labels, description, warnings)


def _with_corpus(labels: Labels, name: str, conventions: Sequence[Convention]) -> Labels:
    """Speaker 03 of one corpus is not speaker 03 of another."""
    owner = next((each.name for each in conventions if each.read(stem(name))), "")
    return labels._replace(speaker=labels.speaker and f"{owner} {labels.speaker}")


def _in_words(part: str) -> str:
    return "not found in the paths" if part == NO_PART else part
