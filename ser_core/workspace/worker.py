"""The process of one background job: `python -m ser_core.workspace.worker JOB_FOLDER`."""

import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ser_core.errors import SerError, explain
from ser_core.files import write_atomically
from ser_core.workspace.classroom import JOB_MINUTES, visitor_workspace
from ser_core.workspace.jobs import job_process, release, write_state
from ser_core.workspace.shelf import Entry
from ser_core.workspace.tasks import TASKS, TRAINING_TASKS, Context
from ser_core.workspace.workspace import Workspace

_REPORT_SECONDS = 0.2


def work(folder: Path) -> None:
    request = json.loads((folder / "request.json").read_bytes())
    root = folder.parents[1]
    workspace = visitor_workspace(root) if request["visitor"] else Workspace(root)
    reported = 0.0

    def progress(step: str, done: int, total: int) -> None:
        nonlocal reported
        if done in (0, total) or time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            with suppress(SerError):  # Windows refuses while a page is reading the file
                write_state(folder, status="running", step=step, fraction=done / max(total, 1))

    try:
        with _turn(workspace, folder, "training" if request["task"] in TRAINING_TASKS else "importing"):
            progress("Starting", 0, 1)
            if workspace.library:
                _stop_after(JOB_MINUTES, workspace, folder)
            context = Context(
                workspace,
                workspace.compute(scheduler=workspace.settings().get("scheduler") or None, progress=progress),
                [workspace.open_corpus(Entry("", name, 0, {}, revision)) for name, revision in request["corpora"]],
                [(name, folder / "scratch" / f"upload-{number}") for number, name in enumerate(request["uploads"])],
            )
            state = {"status": "done", "outcome": TASKS[request["task"]](context, **request["arguments"])}
    except Exception as error:
        with suppress(OSError):
            traceback.print_exc()
        state = {"status": "failed", "outcome": explain(error)}
    release(workspace, folder)
    write_state(folder, **state)


@contextmanager
def _turn(workspace: Workspace, folder: Path, lane: str) -> Iterator[None]:
    """First come, first served, across the teacher and all visitors. Imports need not wait for training."""
    ticket = (workspace.library or workspace).root / "queue" / lane / folder.name
    with workspace.lock:  # held by whoever started us until process.json is written
        write_atomically(ticket, os.fsencode(folder), sync=False)
    try:
        while ahead := sum(_is_waiting(other) for other in ticket.parent.glob("[!.]*") if other.name < ticket.name):
            write_state(folder, status="queued", step=f"Waiting, with {ahead} ahead")
            time.sleep(0.5)
        yield
    finally:
        ticket.unlink(missing_ok=True)


def _is_waiting(ticket: Path) -> bool:
    with suppress(OSError):
        if job_process(Path(os.fsdecode(ticket.read_bytes()))):
            return True
        ticket.unlink()
    return False


def _stop_after(minutes: float, workspace: Workspace, folder: Path) -> None:
    def stop() -> None:
        with workspace.lock:
            release(workspace, folder)
            write_state(
                folder, status="failed", outcome=f"it passed the limit of {minutes} minutes for a visitor's job"
            )
            os._exit(1)

    timer = threading.Timer(60 * minutes, stop)
    timer.daemon = True
    timer.start()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)  # pages and the microphone come first
    work(Path(sys.argv[1]))
