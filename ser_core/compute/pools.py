"""Local worker processes and Dask clusters, as standard executors."""

import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache

from threadpoolctl import ThreadpoolController

from ser_core.errors import SerError

_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")} | {
    "VECLIB_MAXIMUM_THREADS": "1"
}
_started: set[Executor] = set()


def usable_cores() -> int:
    """The cores that this process may use, with a gigabyte of memory for each."""
    import loky
    import psutil

    return max(1, min(loky.cpu_count(), psutil.virtual_memory().available // 2**30))


def one_blas_thread() -> AbstractContextManager[object]:
    """For one clip's small products, BLAS's threads only spin, and take the cores from torch's."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def local_pool(workers: int) -> Executor:
    """Single-threaded workers. Unlike multiprocessing, loky neither forks nor runs the main script again."""
    import loky

    env = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "4e9"}  # or it takes loading torch for a leak
    pool = loky.get_reusable_executor(workers, timeout=60, env=env, initializer=_die_with, initargs=(os.getpid(),))
    _started.add(pool)
    return pool


def stop_local_workers() -> None:
    """An idle worker keeps its libraries and encoder in memory. The next job starts new ones."""
    while _started:
        _started.pop().shutdown()


def _die_with(parent: int) -> None:
    """A worker whose parent was killed must not keep a core busy."""
    import psutil

    def watch(process: psutil.Process) -> None:
        with suppress(psutil.Error):
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, args=(psutil.Process(parent),), daemon=True).start()


@contextmanager
def cluster_pool(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on a Dask cluster, and its thread count. The scheduler sends lost tasks again."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise SerError('a scheduler needs Dask: pip install ".[dask]" in the project folder') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SerError(f"cannot reach the Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (TimeoutError, KilledWorker) as error:
            raise SerError(f"the Dask cluster at {address} has no worker that can do the job: {error}") from error
