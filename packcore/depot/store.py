"""The depot: objects and their passports, in one SQLite file."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from packcore.depot.passport import Passport, stamps
from packcore.digest import digest_bytes

FOLDER = ".depot"
DEPOT_FILE = Path(FOLDER, "depot.sqlite")

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS objects (
    id TEXT PRIMARY KEY, timestamp INTEGER, hash TEXT, inputs TEXT, made_at INTEGER, checksum INTEGER, body TEXT
);
CREATE TABLE IF NOT EXISTS clock (id INTEGER PRIMARY KEY, last INTEGER);
"""
_TICK = "INSERT INTO clock VALUES (0, ?1) ON CONFLICT DO UPDATE SET last = max(last + 1, ?1) RETURNING last"
_PUT = """
INSERT INTO objects (id, hash, inputs, made_at, body, checksum, timestamp) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?4)
ON CONFLICT DO UPDATE SET
    timestamp = CASE WHEN hash = ?2 THEN timestamp ELSE ?4 END,
    hash = ?2, inputs = ?3, made_at = ?4, body = ?5, checksum = ?6
RETURNING timestamp
"""
_PASSPORT = "id, timestamp, hash, inputs"
_UNDER = "FROM objects WHERE id >= ?1 || '/' AND id < ?1 || '0'"  # '0' is the character after '/'
_encode = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


class Entry(NamedTuple):
    """An object on its way into the depot."""

    id: str
    body: Any
    inputs: Sequence[Passport] = ()
    hash: str | None = None
    """By default, the body's."""

    def stored(self, now: int) -> "Stored":
        text = _encode(self.body)
        return Stored(Passport(self.id, now, self.hash or digest_bytes(text.encode()), stamps(*self.inputs)), now, text)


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
        row = self._db.execute(f"SELECT {_PASSPORT}, made_at, body FROM objects WHERE id = ?", [id]).fetchone()
        return row and Stored(Passport._make(row[:4]), row[4], row[5])

    def passport(self, id: str) -> Passport | None:
        row = self._db.execute(f"SELECT {_PASSPORT} FROM objects WHERE id = ?", [id]).fetchone()
        return row and Passport._make(row)

    def holds(self, id: str, hash: str) -> bool:
        passport = self.passport(id)
        return passport is not None and passport.hash == hash

    def under(self, prefix: str) -> dict[str, Stored]:
        rows = self._db.execute(f"SELECT {_PASSPORT}, made_at, body {_UNDER}", [prefix])
        return {row[0]: Stored(Passport._make(row[:4]), row[4], row[5]) for row in rows}

    def ids(self, prefix: str) -> list[str]:
        return [id for (id,) in self._db.execute(f"SELECT id {_UNDER}", [prefix])]

    def put(self, entries: Iterable[Entry]) -> list[Passport]:
        return [stored.passport for stored in self.store(entries)]

    def store(self, entries: Iterable[Entry]) -> list[Stored]:
        """All of these or, if interrupted, none."""
        stored = []
        with self.transaction():
            (now,) = self._db.execute(_TICK, [time.time_ns() // 1000]).fetchone()
            for entry in entries:
                (id, _, hash, inputs), _, body = entry.stored(now)
                row = id, hash, inputs, now, body
                (timestamp,) = self._db.execute(_PUT, (*row, _checksum(*row))).fetchone()
                stored.append(Stored(Passport(id, timestamp, hash, inputs), now, body))
        return stored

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

    def is_intact(self) -> bool:
        """Reads every byte. SQLite checks its own structure, but would not notice a verdict that was written over."""
        if self._db.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            return False
        self._db.text_factory = lambda data: data.decode(errors="replace")
        rows = self._db.execute("SELECT checksum, id, hash, inputs, made_at, body FROM objects")
        return all(row[0] == _checksum(*row[1:]) for row in rows)


def _checksum(id: str, hash: str, inputs: str, made_at: int, body: str) -> int:
    return crc32(f"{id} {hash} {inputs} {made_at} {body}".encode())


@contextmanager
def connected(database: Path | str) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(database, timeout=600)) as connection:
        connection.executescript(_SCHEMA)
        yield connection


@contextmanager
def open_depot(course: Path) -> Iterator[Depot]:
    (course / FOLDER).mkdir(exist_ok=True)
    with connected(course / DEPOT_FILE) as connection:
        yield Depot(connection)
