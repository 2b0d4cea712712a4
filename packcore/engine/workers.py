"""Processes that can be killed. All SQL runs in them, the author's too."""

import gc
import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from dataclasses import dataclass
from multiprocessing.util import Finalize
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from packcore.engine import watchdog
from packcore.verdict import Rejected, Verdict

if TYPE_CHECKING:
    from pebble import ProcessPool

P = ParamSpec("P")
T = TypeVar("T")

_MOST_BY_DEFAULT = 8
_OVER_CPU = "It ran over the CPU limit. Look for an endless recursion or a join without a condition."
_OVERRUNS = {
    watchdog.OVER_CPU: _OVER_CPU,
    watchdog.STUCK: _OVER_CPU,
    watchdog.OVER_MEMORY: "It ran over the memory limit. Look for a huge value or a join without a condition.",
}

until_job_ends = ExitStack()
"""Holds what a job has borrowed, since an idle worker is killed without notice. A job that may borrow enters it."""

_pools: dict[int, "ProcessPool"] = {}
_opening = threading.Lock()


@dataclass(frozen=True)
class Workers:
    """A handle on this process's pool, which starts at the first job and stays warm until the process ends."""

    wanted: int | None = None
    scheduler: str | None = None
    """A Dask cluster that takes the answers. All other jobs stay in the pool."""

    @property
    def count(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.wanted or min(cores or 1, _MOST_BY_DEFAULT)

    def submit(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        with _opening:
            if self.count not in _pools or not _pools[self.count].active:
                _pools[self.count] = _open(self.count)
            return _pools[self.count].schedule(job, args, kwargs)

    def call(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return outcome(self.submit(job, *args, **kwargs))

    def alone(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a job in a fresh process, where nothing that ran before can weigh on it."""
        pool = _open(1)
        try:
            return outcome(pool.schedule(job, args, kwargs))
        finally:
            _close(pool)


def outcome(future: Future[T]) -> T:
    """A job's result. If its worker died, `Rejected` says whether a limit was the cause."""
    from pebble import ProcessExpired

    try:
        return future.result()
    except (ProcessExpired, BrokenProcessPool) as death:
        code = getattr(death, "exitcode", 0)
        if code in _OVERRUNS:
            raise Rejected(Verdict.LIMIT, _OVERRUNS[code]) from death
        raise Rejected(Verdict.INTERNAL, f"The worker process died (exit code {code}). Run it again.") from death


def _open(count: int) -> "ProcessPool":
    from pebble import ProcessPool

    # Always spawn: a DuckDB connection inherited through a fork hangs.
    context: Any = multiprocessing.get_context("spawn")
    pool = ProcessPool(count, initializer=_start_worker, context=context)
    # Unlike atexit, this also runs in the child processes of `doit -n`.
    Finalize(None, _close, [pool], exitpriority=100)
    return pool


def _start_worker() -> None:
    # At Python's default, much time goes on looking over the sweeps. But old garbage holds whole DuckDB instances,
    # so collections are made rare without making the full ones rarer.
    gc.set_threshold(50_000, 1, 1)
    watchdog.start()


def _close(pool: "ProcessPool") -> None:
    pool.stop()  # type: ignore[no-untyped-call]
    pool.join()
