"""Holds a worker to its CPU and memory limits. Wall time is never consulted, so a busy machine changes no verdict.

Some queries outlive an interrupt, and only ending the process stops them. Outside a worker nothing is watched.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import psutil

OVER_CPU, OVER_MEMORY = 91, 92
"""Exit codes of a worker that the watchdog ended."""
STUCK = OVER_CPU if sys.platform == "win32" else -signal.SIGPROF
"""The exit code of one that the kernel's CPU timer ended."""

_TICK_SECONDS = 0.02
_GRACE_CPU_SECONDS = 0.5
_SLACK_MB = 64  # so that DuckDB's own limit, which costs no worker, is usually reached first

_STUCK_CPU_SECONDS = 2

_watches: list[Callable[[], None]] = []
_in_worker = threading.Event()


def start() -> None:
    _in_worker.set()
    threading.Thread(target=_watch, daemon=True).start()


@contextmanager
def cpu_limit(seconds: float, interrupt: Callable[[], None] | None = None) -> Iterator[None]:
    deadline = time.process_time() + seconds

    def watch() -> None:
        overrun = time.process_time() - deadline
        if overrun > _GRACE_CPU_SECONDS:
            os._exit(OVER_CPU)
        if overrun > 0 and interrupt:
            interrupt()

    with _watching(watch), _last_resort(seconds + _STUCK_CPU_SECONDS):
        yield


@contextmanager
def memory_limit(megabytes: int) -> Iterator[None]:
    ceiling = _process().memory_info().rss + (megabytes + _SLACK_MB) * 2**20

    def watch() -> None:
        if _process().memory_info().rss > ceiling:
            os._exit(OVER_MEMORY)

    with _watching(watch):
        yield


@contextmanager
def _last_resort(cpu_seconds: float) -> Iterator[None]:
    """Compiled code that keeps Python's lock starves the watching thread. The kernel's timer needs no thread."""
    if sys.platform == "win32" or not _in_worker.is_set():
        yield
        return
    outer, _ = signal.getitimer(signal.ITIMER_PROF)
    if 0 < outer <= cpu_seconds:
        yield
        return
    began = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, outer and max(outer - (time.process_time() - began), _TICK_SECONDS))


@contextmanager
def _watching(watch: Callable[[], None]) -> Iterator[None]:
    _watches.append(watch)
    try:
        yield
    finally:
        _watches.remove(watch)


@cache
def _process() -> psutil.Process:
    return psutil.Process()


def _watch() -> None:
    parent = multiprocessing.parent_process()
    while parent is None or parent.is_alive():
        for watch in tuple(_watches):
            watch()
        time.sleep(_TICK_SECONDS)
    os._exit(1)
