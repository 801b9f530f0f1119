"""Find the file that a table's row means."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ser_core.corpus.parts import stem
from ser_core.corpus.source import clean_name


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


def _key(name: str) -> str:
    return _loose(stem(name))


def _loose(name: str) -> str:
    """A spreadsheet turns the name 007 into the number 7."""
    return re.sub(r"(^|/)0+(?=\d+$)", r"\1", name.casefold())


def _endings(key: str) -> list[str]:
    parts = key.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
