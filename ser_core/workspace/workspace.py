"""The one folder that holds a user's corpora, runs, models and cache."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_data_path

from ser_core.compute import Cache, Compute
from ser_core.corpus.clips import Corpus, hash_bytes
from ser_core.errors import SerError
from ser_core.evaluation.run import Run
from ser_core.files import write_atomically
from ser_core.model.file import model_from_bytes, model_to_bytes
from ser_core.model.model import Model
from ser_core.workspace import formats
from ser_core.workspace.shelf import Entry, Shelf


class Workspace:
    """`library` is the teacher's workspace, whose published entries this one may read. `quota` is in bytes."""

    def __init__(
        self, root: str | Path | None = None, *, library: "Workspace | None" = None, quota: int | None = None
    ) -> None:
        self.root = (
            Path(root or os.environ.get("SER_HOME") or user_data_path("ser-studio", appauthor=False))
            .expanduser()
            .absolute()
        )
        self.library, self.quota = library, quota
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.lock = FileLock(self.root / "lock", is_singleton=True)
        self.cache: Cache = library.cache if library else Cache(self.root / "cache")
        self.corpora: Shelf = Shelf(self.root / "corpora", "corpus", self.lock, library.corpora if library else None)
        self.runs: Shelf = Shelf(self.root / "runs", "run", self.lock, library.runs if library else None)
        self.models: Shelf = Shelf(self.root / "models", "model", self.lock, library.models if library else None)

    def compute(self, **options: Any) -> Compute:
        """Takes `jobs`, `scheduler` and `progress`."""
        return Compute(self.cache, **options)

    def save_corpus(self, corpus: Corpus, *, replacing: str | None = None) -> Entry:
        """Store it with a copy of its audio. Runs on an earlier revision keep that revision."""
        summary = {
            "clips": len(corpus.usable),
            "emotions": corpus.emotions,
            "speakers": len(corpus.speakers),
            "synthetic": corpus.synthetic,
        }
        return self._commit(self.corpora, corpus.name, summary, replacing, revision=lambda: self.keep_revision(corpus))

    def save_run(self, run: Run, name: str, *, replacing: str | None = None) -> Entry:
        best = run.ranked()[0]
        summary = {
            "corpus": run.corpus.name,
            "fingerprint": run.corpus.fingerprint,
            "best": best.setting.title,
            "uar": run.score(best).uar,
        }
        data = {
            "revision": lambda: self.keep_revision(run.corpus),
            "payload": lambda: self._keep(formats.run_to_bytes(run)),
        }
        return self._commit(self.runs, name, summary, replacing, **data)

    def save_model(self, model: Model, name: str, *, replacing: str | None = None) -> Entry:
        return self._commit(
            self.models, name, model.summary(), replacing, payload=lambda: self._keep(model_to_bytes(model))
        )

    def open_corpus(self, entry: Entry) -> Corpus:
        """The corpus of a corpus entry, or the one that a run was made on."""
        own = str(self.root / "audio")
        stored, lent = (self._stored_audio(), str(self.library.root / "audio")) if self.library else ((), own)
        return formats.corpus_from_bytes(
            self.read_data(entry, entry.revision), entry.name, lambda audio: own if audio in stored else lent
        )

    def open_run(self, entry: Entry) -> Run:
        return formats.run_from_bytes(self.read_data(entry, entry.payload), entry.name, self.open_corpus(entry))

    def open_model(self, entry: Entry) -> Model:
        return model_from_bytes(
            self.read_data(entry, entry.payload), entry.name, as_owner=not self.library or entry.borrowed
        )

    def read_data(self, entry: Entry, name: str | None) -> bytes:
        root = self.library.root if entry.borrowed and self.library else self.root
        with suppress(FileNotFoundError):
            data = (root / "data" / str(name)).read_bytes()
            if hash_bytes(data) == name:
                return data
        raise SerError(f"the stored data of {entry.name} is damaged or was deleted")

    def delete(self, shelf: Shelf, id: str) -> None:
        with self.lock:
            shelf.remove(id)
            self.tidy()

    def keep_revision(self, corpus: Corpus) -> str:
        """Store a corpus's audio and clip list. Hold the lock until a card or a job refers to the result."""
        lent = str(self.library.root / "audio") if self.library else None
        stored = self._stored_audio()
        new = {
            clip.audio: clip for clip in corpus.clips if clip.audio not in stored and os.path.dirname(clip.path) != lent
        }
        self._check_quota(lambda: sum(os.path.getsize(clip.path) for clip in new.values()))
        for audio, clip in new.items():
            write_atomically(self.root / "audio" / audio, clip.read(), sync=False)
        if new and hasattr(os, "sync"):
            os.sync()  # once for all clips, before a card can point at them
        return self._keep(formats.corpus_to_bytes(corpus))

    def tidy(self) -> None:
        """Delete the data and audio that no card and no job refers to."""
        shelves = (self.corpora, self.runs, self.models)
        with self.lock:
            if any(shelf.problems() for shelf in shelves):
                return  # an unreadable card may refer to anything
            entries = [entry for shelf in shelves for entry in shelf.entries() if not entry.borrowed]
            revisions = {entry.revision for entry in entries if entry.revision} | {
                path.name for path in self.root.glob("jobs/*/holds/*")
            }
            try:
                audio = {
                    audio
                    for name in revisions
                    for audio in formats.audio_hashes((self.root / "data" / name).read_bytes())
                }
            except (OSError, ValueError, KeyError):
                return
            for folder, used in [("data", revisions | {str(entry.payload) for entry in entries}), ("audio", audio)]:
                for path in (self.root / folder).glob("*"):
                    if path.name not in used:
                        path.unlink(missing_ok=True)

    def used_bytes(self) -> int:
        return sum(path.stat().st_size for folder in ("audio", "data") for path in (self.root / folder).glob("*"))

    def settings(self) -> dict[str, Any]:
        """The owner's settings, which hold for visitors too."""
        path = (self.library or self).root / "settings.json"
        return json.loads(path.read_bytes()) if path.exists() else {}

    def change_settings(self, **changes: Any) -> None:
        if self.library:
            raise SerError("only the teacher can change settings")
        with self.lock:
            write_atomically(self.root / "settings.json", json.dumps(self.settings() | changes).encode())

    def _commit(
        self, shelf: Shelf, name: str, summary: dict[str, Any], replacing: str | None, **writers: Callable[[], str]
    ) -> Entry:
        with self.lock:
            try:
                data = {field: write() for field, write in writers.items()}
                entry = (
                    shelf.update(replacing, summary=summary, **data) if replacing else shelf.add(name, summary, **data)
                )
            except BaseException:
                self.tidy()
                raise
            if replacing:
                self.tidy()
            return entry

    def _stored_audio(self) -> set[str]:
        return {path.name for path in (self.root / "audio").glob("*")}

    def _keep(self, data: bytes) -> str:
        self._check_quota(lambda: len(data))
        write_atomically(self.root / "data" / (name := hash_bytes(data)), data)
        return name

    def _check_quota(self, more: Callable[[], int]) -> None:
        if self.quota and self.used_bytes() + more() > self.quota:
            raise SerError(f"that would pass your quota of {self.quota // 2**20} MB: delete something first")
