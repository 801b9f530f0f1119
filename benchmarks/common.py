"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("SER_DATA", ROOT.parent / "shared" / "data"))
SER = str(Path(sys.executable).with_name("ser"))


class Measured(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the whole process tree
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def measure(*command: object, home: str | Path | None = None) -> Measured:
    """Time a whole process. With no `home` it gets an empty workspace, and so an empty cache."""
    with (
        tempfile.TemporaryDirectory() as empty,
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
    ):
        started, peak = time.perf_counter(), 0.0
        environment = os.environ | {"SER_HOME": str(home or empty)}
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=err, env=environment, cwd=ROOT)
        for tick in range(10**9):
            if process.poll() is not None:
                break
            if tick % 20 == 0:
                peak = max(peak, tree_megabytes(process.pid))
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        out.seek(0)
        err.seek(0)
        if process.returncode:
            raise SystemExit(f"{command} failed: {err.read()}")
        return Measured(seconds, peak, out.read())


def tree_megabytes(pid: int) -> float:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        return sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)]) / 2**20
    return 0.0


def seconds_of(action: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return sorted(times)[repeats // 2]
