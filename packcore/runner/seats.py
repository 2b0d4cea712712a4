"""Shares the worker processes out, so that no student can starve the rest.

A student holds one worker at a time. Whoever has just used much CPU moves, for a while, to the slow row: a single
worker of the lowest priority.
"""

import asyncio
import multiprocessing
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, ParamSpec, TypeVar

import psutil
from pebble import ProcessPool

from packcore.checks.marking import keep_judges
from packcore.engine import watchdog
from packcore.engine.workers import Workers

P = ParamSpec("P")
T = TypeVar("T")

_MUCH_CPU_SECONDS = 1
_SLOW_SECONDS_PER_CPU_SECOND = 10
_LONGEST_SLOW_SECONDS = 300


class Seat(Workers):
    """One worker, which starts at its first job."""

    def __init__(self, is_slow: bool) -> None:
        super().__init__(1)
        self.spent = 0.0
        """Seconds of CPU, by all its jobs so far."""
        self.subjects: set[Hashable] = set()
        """What it has worked on, and so has loaded."""
        context: Any = multiprocessing.get_context("spawn")
        self._open = partial(ProcessPool, 1, initializer=_start, initargs=[is_slow], context=context)
        self._pool: ProcessPool | None = None

    def submit(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        if self._pool is None or not self._pool.active:
            self._pool = self._open()
        done: Future[T] = Future()
        began = time.monotonic()

        def settle(metered: Future[tuple[T, float]]) -> None:
            if error := metered.exception():
                self.spent += time.monotonic() - began  # a worker that died tells nothing of its CPU
                done.set_exception(error)
            else:
                result, seconds = metered.result()
                self.spent += seconds
                done.set_result(result)

        self._pool.schedule(_metered, [partial(job, *args, **kwargs)]).add_done_callback(settle)
        return done

    def close(self) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()


class Row:
    """Seats that are given out in the order of asking."""

    def __init__(self, count: int, is_slow: bool) -> None:
        self.seats = [Seat(is_slow) for _ in range(count)]
        self._idle = self.seats.copy()
        self._vacancies = asyncio.Semaphore(count)

    @asynccontextmanager
    async def take(self, subject: Hashable, is_loaded: bool = True) -> AsyncIterator[Seat]:
        """If there is a choice, one that has the subject loaded; or, to load it, one that has not."""
        async with self._vacancies:
            seat = max(self._idle, key=lambda seat: (subject in seat.subjects) == is_loaded)
            self._idle = [other for other in self._idle if other is not seat]
            try:
                yield seat
            finally:
                seat.subjects.add(subject)
                self._idle.insert(0, seat)


class Hall:
    def __init__(self, count: int) -> None:
        self.quick, self._slow = Row(count, is_slow=False), Row(1, is_slow=True)
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._slow_until: dict[str, float] = defaultdict(float)

    async def work(self, student: str, subject: Hashable, errand: Callable[[Seat], T]) -> T:
        """Waits for a seat without holding a thread, then runs the errand in one."""
        async with self._turns[student]:
            row = self._slow if self._slow_until[student] > time.monotonic() else self.quick
            async with row.take(subject) as seat:
                before = seat.spent
                try:
                    return await asyncio.to_thread(errand, seat)
                finally:
                    self._charge(student, seat.spent - before)

    def close(self) -> None:
        for seat in (*self.quick.seats, *self._slow.seats):
            seat.close()

    def _charge(self, student: str, seconds: float) -> None:
        if seconds > _MUCH_CPU_SECONDS:
            now = time.monotonic()
            until = max(now, self._slow_until[student]) + seconds * _SLOW_SECONDS_PER_CPU_SECOND
            self._slow_until[student] = min(until, now + _LONGEST_SLOW_SECONDS)


def _start(is_slow: bool) -> None:
    if is_slow:
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))  # the class is Windows's
    from packcore.runner.preview import preview_of  # noqa: F401 - imported now, so that no student is charged for it
    from packcore.runner.stage import MOST_KEPT

    keep_judges(MOST_KEPT)
    watchdog.start()


def _metered(job: Callable[[], T]) -> tuple[T, float]:
    began = time.process_time()
    return job(), time.process_time() - began
