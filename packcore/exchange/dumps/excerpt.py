"""A part of a large database that is legal by itself: each row comes with all that it refers to."""

from collections.abc import Iterable

from packcore.engine.schema import ForeignKey, Schema
from packcore.exchange.dumps.links import Link
from packcore.materialize.drawing.slices import Slicer
from packcore.pack.sweep import Database

MOST_ROWS = 5000
"""Every answer runs on the sample, and every task keeps a copy of it."""
_SMALL = 50


def excerpt_of(database: Database, schema: Schema, undeclared: Iterable[Link]) -> Database:
    """Small tables stay whole. The rows of others are taken at even steps."""
    if sum(map(len, database.values())) <= MOST_ROWS:
        return database
    linked = schema.copy()
    for link in undeclared:
        linked.tables[link.table].foreign_keys.append(ForeignKey((link.column,), link.parent, (link.target,)))
    parents, quota = Slicer(database, linked, {}).parents, MOST_ROWS
    while True:
        waiting = [(key, at) for key, rows in database.items() for at in _spread(len(rows), quota)]
        kept = set(waiting)
        while waiting:
            new = set(parents.get(waiting.pop(), ())) - kept
            kept |= new
            waiting += new
        if len(kept) <= MOST_ROWS or quota <= _SMALL:
            return {key: [row for at, row in enumerate(rows) if (key, at) in kept] for key, rows in database.items()}
        quota = max(quota * 3 // 4, _SMALL)


def _spread(count: int, quota: int) -> list[int]:
    return [step * count // min(count, quota) for step in range(min(count, quota))]
