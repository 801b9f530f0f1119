"""Named entries, each a small card that points at immutable data. Writing the card is the commit."""

import json
import time
import uuid
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from ser_core.corpus.labels import tidy
from ser_core.errors import SerError
from ser_core.files import check_format, write_atomically

FORMAT = 1
_MAX_NAME = 120


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    created: float
    summary: dict[str, Any]  # enough to list it without opening it
    revision: str | None = None  # the data file of its corpus
    payload: str | None = None  # the data file of a run or model
    published: bool = False
    borrowed: bool = field(default=False, compare=False)  # the teacher's, seen by a visitor


class Shelf:
    def __init__(self, folder: Path, kind: str, lock: Any, library: "Shelf | None" = None) -> None:
        self.folder, self.kind, self.lock, self.library = folder, kind, lock, library

    def entries(self) -> list[Entry]:
        """Newest first, then what the library has published. Cards that cannot be read are left to `problems`."""
        own = [entry for entry in self._cards() if isinstance(entry, Entry)]
        lent = (
            [replace(entry, borrowed=True) for entry in self.library.entries() if entry.published]
            if self.library
            else []
        )
        return sorted(own, key=lambda entry: -entry.created) + lent

    def problems(self) -> list[str]:
        return [problem for problem in self._cards() if isinstance(problem, str)]

    def find(self, id_or_name: str) -> Entry | None:
        return next(
            (entry for entry in self.entries() if id_or_name == entry.id or tidy(id_or_name) == entry.name), None
        )

    def get(self, id_or_name: str) -> Entry:
        if entry := self.find(id_or_name):
            return entry
        raise SerError("; ".join([f"there is no stored {self.kind} {id_or_name!r}", *self.problems()]))

    def add(self, name: str, summary: dict[str, Any], **data: Any) -> Entry:
        """A name that is taken gets a number."""
        with self.lock:
            taken, name = {entry.name for entry in self.entries()}, tidy(name)[:_MAX_NAME] or self.kind
            if name in taken:
                name = next(numbered for number in count(2) if (numbered := f"{name} ({number})") not in taken)
            return self._write(Entry(uuid.uuid4().hex[:12], name, time.time(), summary, **data))

    def update(self, id: str, **changes: Any) -> Entry:
        with self.lock:
            return self._write(replace(self._own(id), **changes))

    def rename(self, id: str, name: str) -> Entry:
        with self.lock:
            if not 0 < len(tidy(name)) <= _MAX_NAME:
                raise SerError(f"a name needs 1 to {_MAX_NAME} characters")
            if (other := self.find(name)) and other.id != id:
                raise SerError(f"another {self.kind} is already named {other.name}")
            return self.update(id, name=tidy(name))

    def remove(self, id: str) -> None:
        with self.lock:
            (self.folder / f"{self._own(id).id}.json").unlink()

    def _own(self, id: str) -> Entry:
        entry = self.get(id)
        if entry.borrowed:
            raise SerError(f"{entry.name} belongs to the teacher, and cannot be changed")
        return entry

    def _write(self, entry: Entry) -> Entry:
        card = {"format": FORMAT, **asdict(entry)}
        del card["borrowed"]
        write_atomically(self.folder / f"{entry.id}.json", json.dumps(card, indent=1).encode())
        return entry

    def _cards(self) -> list[Entry | str]:
        cards: list[Entry | str] = []
        for path in self.folder.glob("*.json"):
            what = f"the {self.kind} in {self.folder.name}/{path.name}"
            try:
                card = json.loads(path.read_bytes())
                check_format(what, card.pop("format"), FORMAT)
                cards.append(Entry(**card))
            except FileNotFoundError:
                continue  # deleted a moment ago
            except SerError as error:
                cards.append(str(error))
            except (ValueError, KeyError, TypeError, AttributeError):
                cards.append(f"{what} is damaged")
        return cards
