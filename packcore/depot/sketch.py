"""A depot that only pretends to store, so that a plan is made by the very code that builds."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from packcore.depot.custody import is_damaged
from packcore.depot.passport import Passport
from packcore.depot.store import DEPOT_FILE, Depot, Entry, Stored, connected

_FUTURE = 2**62


class Sketch(Depot):
    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection)
        self.real = Depot(connection)
        self.drawn: dict[str, Stored | None] = {}
        """What was put, in order. None stands for what was dropped."""

    def get(self, id: str) -> Stored | None:
        return self.drawn[id] if id in self.drawn else self.real.get(id)

    def passport(self, id: str) -> Passport | None:
        if id not in self.drawn:
            return self.real.passport(id)
        stored = self.drawn[id]
        return stored.passport if stored else None

    def under(self, prefix: str) -> dict[str, Stored]:
        start = f"{prefix}/"
        both = self.real.under(prefix) | {id: stored for id, stored in self.drawn.items() if id.startswith(start)}
        return {id: stored for id, stored in both.items() if stored}

    def ids(self, prefix: str) -> list[str]:
        return list(self.under(prefix))

    def store(self, entries: Iterable[Entry]) -> list[Stored]:
        drawn = []
        for entry in entries:
            stored, before = entry.stored(_FUTURE), self.passport(entry.id)
            if before and before.hash == stored.passport.hash:
                stored = stored._replace(passport=stored.passport._replace(timestamp=before.timestamp))
            self.drawn[entry.id] = stored
            drawn.append(stored)
        return drawn

    def drop(self, ids: Iterable[str]) -> None:
        self.drawn |= dict.fromkeys(ids)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        yield


@contextmanager
def open_sketch(course: Path) -> Iterator[Sketch]:
    """Of the depot at one moment, whatever a build does meanwhile. One that is absent or damaged holds nothing."""
    is_there = (course / DEPOT_FILE).exists() and not is_damaged(course)
    with connected(course / DEPOT_FILE if is_there else ":memory:") as connection:
        connection.executescript("PRAGMA query_only = ON; BEGIN")
        yield Sketch(connection)
