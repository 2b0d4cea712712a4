"""Where a command sends its SQL."""

import os
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import ParamSpec, TypeVar

from packcore.engine.crew import Crew
from packcore.engine.worker import Worker, outcome

P = ParamSpec("P")
T = TypeVar("T")

_MOST_BY_DEFAULT = 8

_crews: dict[int, Crew] = {}
_hiring = threading.Lock()


@dataclass(frozen=True)
class Workers:
    """A handle on this process's workers, which start as they are needed and stay warm until the process ends."""

    wanted: int | None = None
    scheduler: str | None = None
    """A Dask cluster that takes the answers. All other jobs stay on this machine."""

    @property
    def count(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.wanted or min(cores or 1, _MOST_BY_DEFAULT)

    @property
    def crew(self) -> Crew:
        with _hiring:
            if self.count not in _crews:
                _crews[self.count] = Crew(self.count)
            return _crews[self.count]

    def submit_on(self, subject: Hashable, job: Callable[[], T]) -> Future[T]:
        """Jobs on one subject go to one worker, as long as the others have something else to do."""
        return self.crew.submit(subject, job)

    def submit(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self.submit_on(object(), partial(job, *args, **kwargs))

    def call(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return outcome(self.submit(job, *args, **kwargs))

    def alone(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a job in a fresh process, where nothing that ran before can weigh on it."""
        with closing(Worker()) as fresh:
            return outcome(fresh.submit(partial(job, *args, **kwargs)))
