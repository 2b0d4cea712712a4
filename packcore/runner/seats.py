"""Shares the worker processes out, so that no student can starve the rest.

A student holds one worker at a time. Whoever takes more than their share of CPU moves, until that is paid off, to the
slow lane: a single worker of the lowest priority.
"""

import asyncio
import gc
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from typing import ParamSpec, TypeVar

import psutil
from pebble import ProcessExpired

from packcore.checks.marking import keep_judges
from packcore.engine.worker import Worker
from packcore.engine.workers import Workers

P = ParamSpec("P")
T = TypeVar("T")

_SHARE = 0.1
"""Of one core."""
_CREDIT_SECONDS, _MOST_DEBT_SECONDS = 1.5, 30
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_DEATH_SECONDS = 10
"""What it costs to start a worker again, and to load its tasks."""


class _TooHeavy(Exception):
    """An errand that belongs in the slow lane."""


class Seat(Workers):
    """One worker, which starts at its first job."""

    def __init__(self, is_slow: bool) -> None:
        super().__init__(1)
        self.is_slow = is_slow
        self.spent = 0.0
        """Seconds of CPU, by all its jobs so far."""
        self.subjects: set[Hashable] = set()
        """What it has worked on, and so has loaded."""
        self._worker = Worker(partial(_start, is_slow))

    def submit_on(self, subject: Hashable, job: Callable[[], T]) -> Future[T]:
        done: Future[T] = Future()

        def settle(metered: Future[tuple[T, float]]) -> None:
            if error := metered.exception():
                self.spent += _DEATH_SECONDS if isinstance(error, ProcessExpired) else 0
                done.set_exception(error)
            else:
                result, seconds = metered.result()
                self.spent += seconds
                done.set_result(result)

        self._worker.submit(partial(_metered, job)).add_done_callback(settle)
        return done

    def alone(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Confirming that an answer is over a limit takes seconds, for which no quick seat may be held."""
        if not self.is_slow:
            raise _TooHeavy
        with closing(Seat(is_slow=True)) as fresh:
            return fresh.call(job, *args, **kwargs)

    def close(self) -> None:
        self._worker.close()


class Lane:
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
            seat.subjects.add(subject)
            try:
                yield seat
            finally:
                self._idle.insert(0, seat)


class Hall:
    def __init__(self, count: int) -> None:
        self.quick, self._slow = Lane(count, is_slow=False), Lane(1, is_slow=True)
        self._threads = ThreadPoolExecutor(count + 1)
        """One a seat, so that storing a submission never waits for a thread behind those that judge."""
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._paid_off_at: dict[str, float] = defaultdict(time.monotonic)

    async def work(self, student: str, subject: Hashable, errand: Callable[[Seat], T]) -> T:
        """Waits for a seat without holding a thread, then runs the errand in one."""
        async with self._turns[student]:
            if self._debt(student) <= _CREDIT_SECONDS:
                with suppress(_TooHeavy):
                    return await self._work_in(self.quick, student, subject, errand)
            return await self._work_in(self._slow, student, subject, errand)

    def close(self) -> None:
        for seat in (*self.quick.seats, *self._slow.seats):
            seat.close()

    async def _work_in(self, lane: Lane, student: str, subject: Hashable, errand: Callable[[Seat], T]) -> T:
        async with lane.take(subject) as seat:
            before = seat.spent
            try:
                return await asyncio.get_running_loop().run_in_executor(self._threads, errand, seat)
            finally:
                debt = min(self._debt(student) + seat.spent - before, _MOST_DEBT_SECONDS)
                self._paid_off_at[student] = time.monotonic() + debt / _SHARE
                if seat.spent - before >= _DEATH_SECONDS:
                    seat.subjects.clear()

    def _debt(self, student: str) -> float:
        """Seconds of CPU beyond their share."""
        return max(self._paid_off_at[student] - time.monotonic(), 0) * _SHARE


def _start(is_slow: bool) -> None:
    if is_slow:
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))  # the class is Windows's
    from packcore.runner.preview import preview_of  # noqa: F401 - imported now, so that no student is charged for it
    from packcore.runner.stage import MOST_KEPT

    keep_judges(MOST_KEPT)
    # A full collection would walk every module and every loaded task, while a student waits.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 10, 10)


def _metered(job: Callable[[], T]) -> tuple[T, float]:
    began = time.process_time()
    return job(), time.process_time() - began
