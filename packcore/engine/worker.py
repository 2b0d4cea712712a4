"""A process that can be killed. All SQL runs in such processes, the author's too."""

import gc
import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from packcore.engine import watchdog
from packcore.verdict import Rejected, Verdict

if TYPE_CHECKING:
    from pebble import ProcessPool

T = TypeVar("T")

_OVER_CPU = "It ran over the CPU limit. Look for an endless recursion or a join without a condition."
_OVERRUNS = {
    watchdog.OVER_CPU: _OVER_CPU,
    watchdog.STUCK: _OVER_CPU,
    watchdog.OVER_MEMORY: "It ran over the memory limit. Look for a huge value or a join without a condition.",
}

_POLL_SECONDS = 0.02
"""How soon pebble notices that a worker has died, or that it should stop."""

until_job_ends = ExitStack()
"""Holds what a job has borrowed, since an idle worker is killed without notice. A job that may borrow enters it."""


class Worker:
    """Runs one job after another. It starts at the first, and starts anew if a job kills it."""

    def __init__(self, setup: Callable[[], object] = int) -> None:
        self._setup = setup
        self._pool: ProcessPool | None = None
        self._last: Future[Any] | None = None

    def submit(self, job: Callable[[], T]) -> Future[T]:
        """Never raises: what keeps the job from starting is its outcome."""
        try:
            self._last = self._started().schedule(job)
        except (OSError, RuntimeError) as error:
            self._last = Future()
            self._last.set_exception(BrokenProcessPool(error))
        return self._last

    def stop(self) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]

    def close(self) -> None:
        if self._pool:
            _close(self._pool)

    def _started(self) -> "ProcessPool":
        from pebble import CONSTS, ProcessPool

        if self._pool and (not self._pool.active or self._has_died()):
            # The dead process may hold the lock of its pool's pipe. And this may be one of that pool's own threads.
            threading.Thread(target=_close, args=[self._pool], daemon=False).start()
            self._pool = None
        if self._pool is None:
            tune_allocator()
            CONSTS.sleep_unit = _POLL_SECONDS
            # Always spawn: a DuckDB connection inherited through a fork hangs.
            context: Any = multiprocessing.get_context("spawn")
            self._pool = ProcessPool(1, initializer=_begin, initargs=[self._setup], context=context)
        return self._pool

    def _has_died(self) -> bool:
        from pebble import ProcessExpired

        return bool(self._last and self._last.done() and isinstance(self._last.exception(), ProcessExpired))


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


def tune_allocator() -> None:
    """For processes yet to start. Planning a query frees thousands of small blocks, and glibc keeps 7 of a size."""
    os.environ.setdefault("GLIBC_TUNABLES", "glibc.malloc.tcache_count=1000")


def _close(pool: "ProcessPool") -> None:
    pool.stop()  # type: ignore[no-untyped-call]
    pool.join()


def _begin(setup: Callable[[], object]) -> None:
    watchdog.start()
    gc.disable()
    import_module("packcore.engine.loading")  # the engine, which nearly every job needs
    gc.freeze()
    # At Python's default, much time goes on looking over the sweeps. But old garbage holds whole DuckDB instances,
    # so collections are made rare without making the full ones rarer.
    gc.set_threshold(5000, 8, 1)
    gc.enable()
    setup()
