"""Run pure functions on the local cores or on a Dask cluster."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from ser_core.compute.cache import Cache
from ser_core.compute.pools import cluster_pool, local_pool, usable_cores
from ser_core.errors import SerError

T = TypeVar("T")
Progress = Callable[[str, int, int], None]  # what is going on, steps done, steps in all
_WORTH_A_POOL_SECONDS = 0.8
_IMPORT_SECONDS = 1.5


def no_progress(label: str, done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Compute:
    """The means to do long work. Only the caller touches the cache; tasks carry all that they need."""

    cache: Cache
    jobs: int | None = None
    scheduler: str | None = None
    progress: Progress = no_progress

    def map(
        self,
        function: Callable[..., T],
        tasks: Iterable[tuple[Any, ...]],
        total: int,
        label: str,
        *,
        here: bool = False,
    ) -> Iterator[T]:
        """`function(*task)` for each of `total` tasks, in order. `here` uses no other local process."""
        if not total:
            return
        if self.scheduler:
            results = _on_cluster(function, tasks, self.scheduler)
        elif here or total == 1:
            results = (function(*task) for task in tasks)
        else:
            results = _on_cores(function, tasks, total, self.jobs or usable_cores())
        self.progress(label, 0, total)
        for done, result in enumerate(results, 1):
            yield result
            self.progress(label, done, total)  # after the caller has stored it


def batched(items: Iterable[T], size: Callable[[T], float], target: float) -> Iterator[list[T]]:
    """Runs of items, each ending as soon as its size reaches `target`."""
    batch, total = [], 0.0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= target:
            yield batch
            batch, total = [], 0.0
    if batch:
        yield batch


def _on_cluster(function: Callable[..., T], tasks: Iterable[tuple[Any, ...]], address: str) -> Iterator[T]:
    with cluster_pool(address) as (pool, threads):
        pending: deque[Future[T]] = deque()
        for task in tasks:
            pending.append(pool.submit(function, *task))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _on_cores(function: Callable[..., T], tasks: Iterable[tuple[Any, ...]], total: int, cores: int) -> Iterator[T]:
    """The caller works too, and starts helpers only once its own pace shows that they will pay."""
    pool: Executor | None = None
    pending: deque[Future[T]] = deque()
    try:
        with threadpool_limits(1):
            for index, task in enumerate(tasks):
                left = total - index - 1
                if pool and sum(not future.done() for future in pending) < min(2 * (cores - 1), max(left, cores - 2)):
                    pending.append(pool.submit(function, *task))
                    continue
                started, modules = time.perf_counter(), len(sys.modules)
                pending.append(Future())
                pending[-1].set_result(function(*task))
                seconds = time.perf_counter() - started - _IMPORT_SECONDS * (len(sys.modules) > modules + 100)
                if not pool and cores > 1 and left > 1 and seconds * left > _WORTH_A_POOL_SECONDS:
                    pool = local_pool(cores - 1)
                    threadpool_limits(1)  # again, for libraries that the first tasks loaded
                while pending and pending[0].done():
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
    except BrokenExecutor as error:
        raise SerError("a worker process died, perhaps for lack of memory: try fewer jobs") from error
    finally:
        for future in pending:
            future.cancel()
