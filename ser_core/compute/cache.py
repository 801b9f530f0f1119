"""A store of computed results that is always safe to delete or damage."""

import hashlib
import json
import sqlite3
import threading
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ser_core.errors import SerError

T = TypeVar("T")
_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}


def content_key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


class Cache:
    """Bytes by key, on named shelves: one SQLite file each, which processes may share."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._local = threading.local()

    def get(self, shelf: str, key: str) -> bytes | None:
        """The stored value, or None where it is absent or fails its checksum."""
        row = self._use(shelf, lambda db: db.execute("SELECT value, crc FROM entry WHERE key = ?", (key,)).fetchone())
        return row[0] if row and isinstance(row[0], bytes) and zlib.crc32(row[0]) == row[1] else None

    def put(self, shelf: str, entries: Mapping[str, bytes]) -> None:
        rows = [(key, zlib.crc32(value), value) for key, value in entries.items()]
        if rows:
            self._use(shelf, lambda db: db.executemany("REPLACE INTO entry VALUES (?, ?, ?)", rows))

    def size(self) -> int:
        return sum(path.stat().st_size for path in self.folder.glob("*.sqlite*"))

    def clear(self) -> None:
        for path in self.folder.glob("*.sqlite"):
            self._use(
                path.stem, lambda db: db.executescript("DELETE FROM entry; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
            )

    def _use(self, shelf: str, action: Callable[[sqlite3.Connection], T], *, repair: bool = True) -> T:
        connections = vars(self._local)
        try:
            if shelf not in connections:
                self.folder.mkdir(parents=True, exist_ok=True)
                connections[shelf] = sqlite3.connect(self.folder / f"{shelf}.sqlite", timeout=60)
                connections[shelf].executescript(
                    "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
                    "CREATE TABLE IF NOT EXISTS entry (key TEXT PRIMARY KEY, crc INTEGER, value BLOB)"
                )
            with connections[shelf] as db:
                return action(db)
        except sqlite3.DatabaseError as error:
            if shelf in connections:
                connections.pop(shelf).close()
            if not repair:
                raise SerError(f"cannot use the cache in {self.folder}: {error}") from error
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGED:
                for path in self.folder.glob(f"{shelf}.sqlite*"):
                    with suppress(OSError):
                        path.unlink()
            return self._use(shelf, action, repair=False)
