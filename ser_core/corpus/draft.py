"""What an import would take in, read from names and tables alone, before any audio is decoded."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ser_core.corpus.clips import Clip, Skipped
from ser_core.corpus.labels import fold_label, fold_sex, tidy
from ser_core.corpus.layout import Choice, read_paths, some
from ser_core.corpus.matching import FileIndex
from ser_core.corpus.sheets import is_sheet
from ser_core.corpus.source import Source, corpus_name, is_archive
from ser_core.corpus.tables import Row, is_iemocap_labels, read_iemocap_labels, read_table
from ser_core.errors import SerError

_DOCUMENT = re.compile(
    r"(\.(txt|md|pdf|docx?|rtf|html?|json|ya?ml|xml|py|png|jpe?g|pkl|TextGrid|lab|ser)|/(README|LICEN[CS]E))$", re.I
)
_LABELS = {"file", "emotion"}
_Key = tuple[str, float | None, float | None]


@dataclass(frozen=True)
class Draft:
    source: Source
    clips: list[Clip]
    skipped: list[Skipped]
    warnings: list[str]
    reading: str


def draft_path(path: Path, choice: Choice) -> Draft:
    """The draft of a folder, an archive or a label table on this machine."""
    if not path.exists():
        raise SerError(f"{path}: no such folder, archive or table")
    source = Source(corpus_name(path.resolve().name))
    if path.is_dir():
        source.add_folder(path)
    elif is_sheet(path.name) or path.suffix.lower() == ".txt":
        return _draft_table(path, choice)
    elif is_archive(path.name):
        with path.open("rb") as stream:
            source.add_archive(path.name, stream)
    else:
        raise SerError(f"{path} is not a folder, a zip or tar archive, or a CSV, TSV or xlsx table")
    return draft_source(source, choice)


def draft_source(source: Source, choice: Choice, rows: list[Row] | None = None) -> Draft:
    """Labels from `rows`, or else from the tables among the files, or else from the paths."""
    skipped, tables = list(source.skipped), []
    sheets = [name for name in source.files if is_sheet(name) or is_iemocap_labels(name)]
    documents = [
        name
        for name in source.files
        if (_DOCUMENT.search(f"/{name}") or is_archive(name)) and not is_iemocap_labels(name)
    ]
    names = sorted(set(source.files) - {*sheets, *documents})
    if rows is None:
        skipped += [
            Skipped(name, "an archive inside the corpus" if is_archive(name) else "not an audio file")
            for name in documents
        ]
        for name in sheets:
            if found := _read_labels(source.files[name], name):
                tables.append((name.rpartition("/")[0], found))
            else:
                skipped.append(Skipped(name, "not a label table: it has no columns named file and emotion"))
    else:
        tables = [("", rows)]
    cells, warnings = _match_rows(tables, names)
    labelled = any("emotion" in found for found in cells.values()) and not (choice.emotion or choice.pattern)
    if labelled:
        listed = {name for name, _, _ in cells}
        if unlisted := [name for name in names if name not in listed]:
            warnings.append(f"The label table has no row for {some(unlisted)}.")
            skipped += [Skipped(name, "no row in the label table") for name in unlisted]
    elif rows is not None and not cells:
        raise SerError(f"none of the files that the table {source.name} names was found. {' '.join(warnings)}")
    elif rows is None:
        cells = {(name, None, None): cells.get((name, None, None), {}) for name in names}
    keys = sorted(cells, key=lambda key: (key[0], key[1] or 0))
    emotions = [fold_label(cells[key].get("emotion", "")) or None for key in keys] if labelled else None
    reading = read_paths([name for name, _, _ in keys], choice, emotions)
    sexes = {
        row.cells["speaker"].lstrip("0"): row.cells["sex"]
        for _, table in tables
        for row in table
        if {"speaker", "sex"} <= set(row.cells)
    }
    speakers_listed = any("speaker" in found for found in cells.values()) and not (choice.speaker or choice.pattern)
    clips = []
    for index, ((name, start, end), from_path) in enumerate(zip(keys, reading.labels, strict=True)):
        row = cells[name, start, end]
        speaker = (tidy(row.get("speaker", "")) or None) if speakers_listed else from_path.speaker
        sex = fold_sex(row.get("sex") or sexes.get((speaker or "").lstrip("0"), "")) or from_path.sex
        flags = [row.get(flag, "").lower() in ("1", "true", "yes", "x") for flag in ("excluded", "synthetic")]
        emotion = emotions[index] if emotions else from_path.emotion
        clips.append(Clip(name, emotion, speaker, sex, start, end, *flags, path=str(source.files[name])))  # type: ignore[misc]
    description = reading.description
    if labelled:
        description = "Emotion and speaker: label table." if speakers_listed else f"Emotion: label table. {description}"
    elif speakers_listed:
        description += " A table gives the speakers."
    return Draft(source, clips, skipped, warnings + list(() if labelled else reading.warnings), description)


def _draft_table(table: Path, choice: Choice) -> Draft:
    rows = read_table(table, table.name, _LABELS)
    if not rows:
        raise SerError(f"{table.name} has no rows under a header with columns named file and emotion")
    source, folder = Source(table.stem), table.parent
    paths = {typed: folder / typed.replace("\\", "/") for row in rows if (typed := row.cells["file"])}
    found = {os.path.normpath(path): typed for typed, path in paths.items() if os.path.isfile(path)}
    if all(map(os.path.isfile, paths.values())):  # no need to search: list just the neighbours, which may lack a row
        neighbours = [
            str(file) for parent in {Path(path).parent for path in found} for file in parent.iterdir() if file.is_file()
        ]
    else:
        source.add_folder(folder)
        neighbours = list(set(found) - {os.path.normpath(file) for file in source.files.values()})
    for path in sorted(neighbours):
        inside = Path(path).absolute().is_relative_to(folder.absolute()) and ".." not in Path(path).parts
        source.add_file(
            os.path.relpath(path, folder) if inside else found.get(os.path.normpath(path), path), Path(path)
        )
    return draft_source(source, choice, rows)


def _read_labels(path: Path, name: str) -> list[Row]:
    if is_iemocap_labels(name):
        return read_iemocap_labels(path, name)
    return read_table(path, name, _LABELS, {"file", "speaker"}, {"speaker", "sex"})


def _match_rows(tables: list[tuple[str, list[Row]]], names: list[str]) -> tuple[dict[_Key, dict[str, str]], list[str]]:
    """What all tables together say of each clip. A clip that several tables list counts once."""
    index, exact = FileIndex(names if tables else []), set(names)
    cells: dict[_Key, dict[str, str]] = defaultdict(dict)
    unmatched = []
    for folder, rows in tables:
        for row in rows:
            if not (typed := row.cells.get("file")):
                continue
            found = [name for name in (f"{folder}/{typed}", typed) if name in exact][:1] or index.find(typed)
            found = [name for name in found if name.startswith(f"{folder}/")] or found
            if len(found) > 1:
                raise SerError(f"{row.where}: {typed} could be {some(found, 3)}; give its folder and extension")
            if not found:
                unmatched.append(f"{typed} ({row.where})")
                continue
            start, end = row.seconds("start"), row.seconds("end")
            if end is not None and end <= (start or 0):
                raise SerError(f"{row.where}: the segment ends at {end:g} s, which is not after its start")
            known = cells[found[0], start if end is not None else start or None, end]
            old, new = (fold_label(each.get("emotion", "")) for each in (known, row.cells))
            if old and new and old.casefold() != new.casefold():
                raise SerError(f"{row.where}: {typed} is {new} here, but {old} in an earlier row; keep one of them")
            known.update({column: cell for column, cell in row.cells.items() if not known.get(column)})
    return dict(cells), [f"No file was found for {some(unmatched, 20)}."] if unmatched else []
