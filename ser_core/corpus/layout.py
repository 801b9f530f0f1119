"""Read labels from paths: by a known convention, by the user's choice, or by the best guess."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ser_core.corpus.conventions import Convention, Labels, recognise
from ser_core.corpus.guess import NO_PART, guess_emotion_part, guess_speaker_part, part_columns
from ser_core.corpus.labels import fold_label, known_emotion, tidy
from ser_core.corpus.parts import path_parts, stem
from ser_core.errors import SerError, some

_SAMPLE = 3000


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
    emotion_part = NO_PART if emotions else choice.emotion or guess_emotion_part(columns)
    speaker_part = choice.speaker or guess_speaker_part(columns, (emotions or [])[::step] or columns.get(emotion_part))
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
