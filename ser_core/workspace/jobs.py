"""Long work in a process of its own, with its state on disk, so that it outlives clicks and reloads."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from ser_core.corpus.clips import Corpus
from ser_core.errors import SerError
from ser_core.files import write_atomically
from ser_core.workspace.workspace import Workspace

ACTIVE = ("queued", "running")


@dataclass(frozen=True)
class Job:
    id: str
    task: str
    title: str
    status: str  # queued, running, done, failed, cancelled or interrupted
    step: str = ""
    fraction: float = 0.0
    outcome: str = ""  # the id of what it made, or why it failed

    @property
    def active(self) -> bool:
        return self.status in ACTIVE


class Jobs:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.folder = workspace, workspace.root / "jobs"

    def start(
        self,
        task: str,
        title: str,
        *,
        corpora: Sequence[Corpus] = (),
        uploads: Iterable[tuple[str, IO[bytes]]] = (),
        **arguments: Any,
    ) -> str:
        """Start one of `tasks.TASKS`. The job keeps its own hold on `corpora`, so deleting them does it no harm."""
        workspace = self.workspace
        folder = self.folder / f"{time.time_ns():x}-{uuid.uuid4().hex[:6]}"
        with workspace.lock:
            if workspace.library and any(job.active for job in self.all()):
                raise SerError("you already have a job in the queue: wait for it, or cancel it")
            try:
                self._write_request(folder, {"task": task, "title": title, "arguments": arguments}, corpora, uploads)
                with (folder / "log.txt").open("wb") as log:
                    process = psutil.Popen(
                        [sys.executable, "-P", "-m", "ser_core.workspace.worker", str(folder)],
                        stdin=subprocess.DEVNULL,
                        stdout=log,
                        stderr=log,
                        env=os.environ | {"TMPDIR": str(folder / "scratch")},
                    )
                write_atomically(folder / "process.json", json.dumps([process.pid, process.create_time()]).encode())
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
        threading.Thread(target=process.wait, daemon=True).start()  # or it stays a zombie
        return folder.name

    def all(self) -> list[Job]:
        jobs = []
        for path in sorted(self.folder.glob("*/process.json")):
            with suppress(OSError, ValueError):  # dismissed a moment ago
                jobs.append(self.get(path.parent.name))
        return jobs

    def get(self, id: str) -> Job:
        folder = self.folder / id
        request, alive = json.loads((folder / "request.json").read_bytes()), job_process(folder)
        path = folder / "state.json"
        state = json.loads(path.read_bytes()) if path.exists() else {"status": "queued"}
        if state["status"] in ACTIVE and not alive:
            self._end(id, state := {"status": "interrupted"})
        return Job(id, request["task"], request["title"], **state)

    def cancel(self, id: str) -> None:
        """Stop the job with all its workers. The lock keeps the kill out of the middle of a save."""
        with self.workspace.lock:
            if self.get(id).active and (process := job_process(self.folder / id)):
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    for member in family:
                        with suppress(psutil.Error):
                            member.kill()
                self._end(id, {"status": "cancelled"})

    def dismiss(self, id: str) -> None:
        if not self.get(id).active:
            shutil.rmtree(self.folder / id, ignore_errors=True)

    def _end(self, id: str, state: dict[str, str]) -> None:
        release(self.workspace, self.folder / id)
        with suppress(SerError):  # on a full disk it is found out again next time
            write_state(self.folder / id, **state)

    def _write_request(
        self, folder: Path, request: dict[str, Any], corpora: Sequence[Corpus], uploads: Iterable[tuple[str, IO[bytes]]]
    ) -> None:
        (folder / "scratch").mkdir(parents=True)
        request |= {"corpora": [], "uploads": [], "visitor": bool(self.workspace.library)}
        for corpus in corpora:
            revision = self.workspace.keep_revision(corpus)
            write_atomically(folder / "holds" / revision, b"")
            request["corpora"].append([corpus.name, revision])
        for number, (name, stream) in enumerate(uploads):
            stream.seek(0)
            with (folder / "scratch" / f"upload-{number}").open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            request["uploads"].append(name)
        write_atomically(folder / "request.json", json.dumps(request).encode())


def job_process(folder: Path) -> psutil.Process | None:
    """The job's process while it lives. The start time guards against a reused process id."""
    with suppress(OSError, psutil.Error):
        pid, started = json.loads((folder / "process.json").read_bytes())
        process = psutil.Process(pid)
        if abs(process.create_time() - started) < 2 and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None


def write_state(folder: Path, **state: Any) -> None:
    write_atomically(folder / "state.json", json.dumps(state).encode(), sync=False)


def release(workspace: Workspace, folder: Path) -> None:
    """Drop what a finished job held, and whatever it left half written."""
    with workspace.lock:
        for part in ("holds", "scratch"):
            shutil.rmtree(folder / part, ignore_errors=True)
        workspace.tidy()
