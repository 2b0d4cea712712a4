"""Deals jobs out to workers, keeping each to one subject: what it has loaded and judged then serves its next job."""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from functools import partial
from itertools import islice
from multiprocessing.util import Finalize
from typing import Any, TypeVar

from packcore.engine.worker import Worker

T = TypeVar("T")


class Crew:
    def __init__(self, count: int) -> None:
        self._workers = [Worker() for _ in range(count)]
        self._idle = self._workers.copy()
        """The last used comes first, so that no more of them start than are needed."""
        self._subjects: dict[Worker, Hashable] = {}
        self._waiting: dict[Hashable, deque[tuple[Callable[[], Any], Future[Any]]]] = {}
        self._lock = threading.RLock()
        # Unlike atexit, this also runs in the child processes of `doit -n`.
        Finalize(None, self._close, exitpriority=100)

    def start(self, warm_up: Callable[[], None]) -> None:
        """Gets the first worker ready for a job that is about to come."""
        with self._lock:
            if not self._subjects:
                self._subjects[self._idle[0]] = warm_up
                self._idle[0].submit(warm_up)

    def submit(self, subject: Hashable, job: Callable[[], T]) -> Future[T]:
        done: Future[T] = Future()
        with self._lock:
            self._waiting.setdefault(subject, deque()).append((job, done))
            self._deal()
        return done

    def _deal(self) -> None:
        while self._idle and self._waiting:
            worker, subject = self._next_pair()
            job, done = self._waiting[subject].popleft()
            if not self._waiting[subject]:
                del self._waiting[subject]
            self._idle.remove(worker)
            self._subjects[worker] = subject
            worker.submit(job).add_done_callback(partial(self._ended, worker, done))

    def _next_pair(self) -> tuple[Worker, Hashable]:
        """A worker joins another on its subject only when nothing else waits."""
        taken = {subject for worker, subject in self._subjects.items() if worker not in self._idle}
        oldest = list(islice(self._waiting, len(self._workers)))
        pairs = [(worker, own) for worker in self._idle if (own := self._subjects.get(worker)) in self._waiting]
        pairs += [(self._idle[0], subject) for subject in oldest]
        return min(pairs, key=lambda pair: pair[1] in taken)

    def _ended(self, worker: Worker, done: Future[T], running: Future[T]) -> None:
        with self._lock:
            self._idle.insert(0, worker)
            self._deal()
        if error := running.exception():
            done.set_exception(error)
        else:
            done.set_result(running.result())

    def _close(self) -> None:
        with self._lock:
            self._waiting.clear()
        for worker in self._workers:
            worker.stop()
        for worker in self._workers:
            worker.close()
