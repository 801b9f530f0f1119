"""What an import would take in, read from names and tables alone, before any audio is decoded."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ser_core.corpus.clips import Clip, Skipped
from ser_core.corpus.labels import fold_label, fold_sex, tidy
from ser_core.corpus.layout import Choice, read_paths
from ser_core.corpus.matching import Tables, match_rows, speakers_sexes
from ser_core.corpus.sheets import is_sheet
from ser_core.corpus.source import Source, corpus_name, is_archive
from ser_core.corpus.tables import Row, is_iemocap_labels, read_iemocap_labels, read_table
from ser_core.errors import SerError, some

_DOCUMENT = re.compile(
    r"(\.(txt|md|pdf|docx?|rtf|html?|json|ya?ml|xml|py|png|jpe?g|pkl|TextGrid|lab|ser)|/(README|LICEN[CS]E))$", re.I
)
_LABELS = {"file", "emotion"}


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
    names, tables, skipped = _sort_files(source) if rows is None else (_audio_names(source), [("", rows)], [])
    cells, warnings = match_rows(tables, names)
    if rows is not None and not cells:
        raise SerError(f"none of the files that the table {source.name} names was found. {' '.join(warnings)}")
    columns = {column for row in cells.values() for column in row}
    table_emotions = "emotion" in columns and not (choice.emotion or choice.pattern)
    table_speakers = "speaker" in columns and not (choice.speaker or choice.pattern)
    unlisted = sorted(set(names) - {name for name, _, _ in cells})
    if unlisted and (table_emotions or rows):
        warnings.append(f"The label table has no row for {some(unlisted)}.")
        skipped += [Skipped(name, "no row in the label table") for name in unlisted]
    else:
        cells |= {(name, None, None): {} for name in unlisted}

    keys = sorted(cells, key=lambda key: (key[0], key[1] or 0))
    emotions = [fold_label(cells[key].get("emotion", "")) or None for key in keys] if table_emotions else None
    reading, sexes = read_paths([name for name, _, _ in keys], choice, emotions), speakers_sexes(tables)
    clips = []
    for index, ((name, start, end), from_path) in enumerate(zip(keys, reading.labels, strict=True)):
        row = cells[name, start, end]
        speaker = (tidy(row.get("speaker", "")) or None) if table_speakers else from_path.speaker
        sex = fold_sex(row.get("sex") or sexes.get((speaker or "").lstrip("0"), "")) or from_path.sex
        excluded, synthetic = (
            row.get(flag, "").lower() in ("1", "true", "yes", "x") for flag in ("excluded", "synthetic")
        )
        emotion = emotions[index] if emotions else from_path.emotion
        clips.append(Clip(name, emotion, speaker, sex, start, end, excluded, synthetic, path=str(source.files[name])))
    description = {
        (True, True): "Emotion and speaker: label table.",
        (True, False): f"Emotion: label table. {reading.description}",
        (False, True): f"{reading.description} A table gives the speakers.",
        (False, False): reading.description,
    }[table_emotions, table_speakers]
    warnings += [] if table_emotions else reading.warnings
    return Draft(source, clips, source.skipped + skipped, warnings, description)


def _audio_names(source: Source) -> list[str]:
    """Whatever may be audio. Content decides later; names only keep documents out of the reading."""
    return sorted(
        name for name in source.files if not (is_sheet(name) or is_archive(name) or _DOCUMENT.search(f"/{name}"))
    )


def _sort_files(source: Source) -> tuple[list[str], Tables, list[Skipped]]:
    names, tables, skipped = _audio_names(source), [], []
    for name in sorted(set(source.files) - set(names)):
        if is_iemocap_labels(name):
            tables.append(("", read_iemocap_labels(source.files[name], name)))
        elif not is_sheet(name):
            skipped.append(Skipped(name, "an archive inside the corpus" if is_archive(name) else "not an audio file"))
        elif rows := read_table(source.files[name], name, _LABELS, {"file", "speaker"}, {"speaker", "sex"}):
            tables.append((name.rpartition("/")[0], rows))
        else:
            skipped.append(Skipped(name, "not a label table: it has no columns named file and emotion"))
    return names, tables, skipped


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
