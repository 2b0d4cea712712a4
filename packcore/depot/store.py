"""The depot: objects and their passports, in one SQLite file."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from packcore.depot.passport import Passport, stamps
from packcore.digest import digest_bytes

FOLDER = ".depot"

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS objects (
    id TEXT PRIMARY KEY, timestamp INTEGER, hash TEXT, inputs TEXT, made_at INTEGER, body TEXT
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS clock (id INTEGER PRIMARY KEY, last INTEGER);
"""
_TICK = "INSERT INTO clock VALUES (0, ?1) ON CONFLICT DO UPDATE SET last = max(last + 1, ?1) RETURNING last"
_PUT = """
INSERT INTO objects VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    timestamp = CASE WHEN hash = excluded.hash THEN timestamp ELSE excluded.timestamp END,
    hash = excluded.hash, inputs = excluded.inputs, made_at = excluded.made_at, body = excluded.body
RETURNING id, timestamp, hash, inputs
"""
_UNDER = "FROM objects WHERE id >= ?1 || '/' AND id < ?1 || '0'"  # '0' is the character after '/'
_encode = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


class Entry(NamedTuple):
    """An object on its way into the depot."""

    id: str
    body: Any
    inputs: Sequence[Passport] = ()
    hash: str | None = None
    """By default, the body's."""


class Stored(NamedTuple):
    passport: Passport
    made_at: int
    """When it was last worked out, to the same content or not: microseconds since 1970."""
    json: str

    @property
    def body(self) -> Any:
        return json.loads(self.json)


class Depot:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def get(self, id: str) -> Stored | None:
        row = self._db.execute("SELECT * FROM objects WHERE id = ?", [id]).fetchone()
        return row and Stored(Passport._make(row[:4]), row[4], row[5])

    def under(self, prefix: str) -> dict[str, Stored]:
        rows = self._db.execute(f"SELECT * {_UNDER}", [prefix])
        return {row[0]: Stored(Passport._make(row[:4]), row[4], row[5]) for row in rows}

    def passports(self, prefix: str) -> dict[str, Passport]:
        rows = self._db.execute(f"SELECT id, timestamp, hash, inputs {_UNDER}", [prefix])
        return {row[0]: Passport._make(row) for row in rows}

    def ids(self) -> list[str]:
        return [id for (id,) in self._db.execute("SELECT id FROM objects")]

    def put(self, entries: Iterable[Entry]) -> list[Passport]:
        """Store all of these or, if interrupted, none."""
        passports = []
        with self.transaction():
            (now,) = self._db.execute(_TICK, [time.time_ns() // 1000]).fetchone()
            for entry in entries:
                body = _encode(entry.body)
                row = entry.id, now, entry.hash or digest_bytes(body.encode()), stamps(*entry.inputs), now, body
                passports.append(Passport._make(self._db.execute(_PUT, row).fetchone()))
        return passports

    def drop(self, ids: Iterable[str]) -> None:
        with self.transaction():
            self._db.executemany("DELETE FROM objects WHERE id = ?", ([id] for id in ids))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One inside another joins it."""
        if self._db.in_transaction:
            yield
            return
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield


@contextmanager
def open_depot(course: Path) -> Iterator[Depot]:
    (course / FOLDER).mkdir(exist_ok=True)
    with closing(sqlite3.connect(course / FOLDER / "depot.sqlite", timeout=600)) as connection:
        connection.executescript(_SCHEMA)
        yield Depot(connection)
