"""Find the file that a table's row means."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ser_core.corpus.labels import fold_label
from ser_core.corpus.parts import stem
from ser_core.corpus.source import clean_name
from ser_core.corpus.tables import Row
from ser_core.errors import SerError, some

Tables = list[tuple[str, list[Row]]]  # each with the folder that it lies in
_Key = tuple[str, float | None, float | None]


class FileIndex:
    """Matches a typed name with or without its folders and extension, in any letter case."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for name in names:
            for ending in _endings(_key(name)):
                self._by_ending[ending].append(name)

    def find(self, typed: str) -> list[str]:
        """The best matches: none, one, or several where the name is ambiguous."""
        typed = clean_name(typed.strip())
        for key in dict.fromkeys([_loose(typed), _key(typed)]):
            for cut, ending in enumerate(_endings(key)):
                # A row may name more folders than the corpus has, but not different ones.
                found = [
                    name for name in self._by_ending.get(ending, []) if not cut or _key(name) == ending or "/" in ending
                ]
                if found:
                    return (
                        [name for name in found if typed in (name, stem(name))]
                        or [name for name in found if f"/{name}".casefold().endswith(f"/{typed.casefold()}")]
                        or found
                    )
        return []


def match_rows(tables: Tables, names: list[str]) -> tuple[dict[_Key, dict[str, str]], list[str]]:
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
            if end is not None and start is None:
                raise SerError(f"{row.where}: the segment has an end but no start; write 0 if it starts with the file")
            if end is not None and end <= (start or 0):
                raise SerError(f"{row.where}: the segment ends at {end:g} s, which is not after its start")
            known = cells[found[0], start or (None if end is None else 0.0), end]
            old, new = (fold_label(each.get("emotion", "")) for each in (known, row.cells))
            if old and new and old.casefold() != new.casefold():
                raise SerError(f"{row.where}: {typed} is {new} here, but {old} in an earlier row; keep one of them")
            known.update({column: cell for column, cell in row.cells.items() if not known.get(column)})
    return dict(cells), [f"No file was found for {some(unmatched, 20)}."] if unmatched else []


def speakers_sexes(tables: Tables) -> dict[str, str]:
    """By speaker, without leading zeros: EmoDB's tables write speaker 03 as 3."""
    cells = (row.cells for _, rows in tables for row in rows)
    return {each["speaker"].lstrip("0"): each["sex"] for each in cells if each.get("speaker") and each.get("sex")}


def _key(name: str) -> str:
    return _loose(stem(name))


def _loose(name: str) -> str:
    """A spreadsheet turns the name 007 into the number 7."""
    return re.sub(r"(^|/)0+(?=\d+$)", r"\1", name.casefold())


def _endings(key: str) -> list[str]:
    parts = key.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
