"""Tasks run in threads, so that the workers always have SQL to run. Between jobs, the threads take turns.

Left to themselves they would trade Python's lock at every row of the depot, and sleep on each other's transactions.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

turn = threading.Lock()


@contextmanager
def standing_aside() -> Iterator[None]:
    """For a thread whose turn it is, while it waits for workers."""
    turn.release()
    try:
        yield
    finally:
        turn.acquire()


def awaited(findings: Iterator[T]) -> Iterator[T]:
    """Stands aside until each comes."""
    while True:
        with standing_aside():
            some = next(findings, None)
        if some is None:
            return
        yield some
