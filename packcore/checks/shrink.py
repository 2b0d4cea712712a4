"""Cuts a database down to the few rows that show a fault."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from operator import itemgetter

from packcore.engine.schema import Schema
from packcore.pack.sweep import Database, Row

_MOST_TRIES = 250
"""Some faults need hundreds of rows, such as a sum past a threshold. Those are cut down only so far."""


def shrunk(database: Database, schema: Schema, fixed: Collection[str], shows: Callable[[Database], bool]) -> Database:
    """Drops ever smaller runs of rows for as long as what is left `shows` the fault.

    Rows are only dropped, and children go with their parents. So keys, CHECKs and the facts about columns still hold;
    invariants are for `shows` to test.
    """
    tries, run = 0, _longest(database, fixed)
    while run:
        before = database
        for key in [key for key in database if key not in fixed]:
            for start in reversed(range(0, len(database.get(key, ())), run)):
                rows = database.get(key, [])
                if start < len(rows) and (tries := tries + 1) <= _MOST_TRIES:
                    smaller = without_orphans(database | {key: rows[:start] + rows[start + run :]}, schema)
                    database = smaller if shows(smaller) else database
        # Single rows are tried until none can go, since dropping one may free another.
        run = (min(run, _longest(database, fixed)) + 1) // 2 if run > 1 else int(database is not before)
    return database


def _longest(database: Database, fixed: Collection[str]) -> int:
    return max((len(rows) for key, rows in database.items() if key not in fixed), default=0)


def without_orphans(database: Database, schema: Schema) -> Database:
    """Without the rows whose parents are gone, and without empty tables."""
    while orphaned := dict(_orphaned(database, schema)):
        database = database | orphaned
    return {key: rows for key, rows in database.items() if rows}


def _orphaned(database: Database, schema: Schema) -> Iterator[tuple[str, list[Row]]]:
    """Tables that have orphans, each with its other rows."""
    for key, own, parent, targets in _links(schema):
        if rows := database.get(key):
            link, parents = itemgetter(*own), set(map(itemgetter(*targets), database.get(parent, ())))
            kept = [row for row in rows if link(row) in parents or any(row[position] is None for position in own)]
            if len(kept) < len(rows):
                yield key, kept


@lru_cache(maxsize=4)
def _links(schema: Schema) -> list[tuple[str, list[int], str, list[int]]]:
    return [
        (key, table.positions(foreign.columns), foreign.parent, parent.positions(foreign.targets))
        for key, table in schema.tables.items()
        for foreign in table.foreign_keys
        for parent in [schema.tables[foreign.parent]]
    ]
