"""Makes drawn databases legal, by dropping the rows that break a rule."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from packcore.checks.shrink import without_orphans
from packcore.engine.batch import Batch
from packcore.engine.legality import Rule
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.materialize.ground import Ground
from packcore.pack.sweep import Database
from packcore.verdict import Rejected

_ROUNDS = 6


def legal_ones(databases: Sequence[Database], ground: Ground, rng: Random) -> list[Database]:
    """Those that are legal or could be made so, in their order."""
    legal: dict[int, Database] = {}
    pending = dict(enumerate(databases))
    for _ in range(_ROUNDS):
        if not pending:
            break
        numbers = list(pending)
        broken: dict[int, Database] = {}
        for index, rule, rows in _breaches(list(pending.values()), ground):
            number = numbers[index]
            broken[number] = _without_culprits(broken.get(number, pending[number]), rule, rows, ground, rng)
        legal |= {number: database for number, database in pending.items() if number not in broken}
        pending = {number: database for number, database in sorted(broken.items()) if database != pending[number]}
    return [database for _, database in sorted(legal.items())]


def _breaches(databases: list[Database], ground: Ground) -> Iterator[tuple[int, Rule, Sequence[tuple[Any, ...]]]]:
    batch = Batch(databases, ground.schema, AUTHOR_LIMITS)
    filled = {key for database in databases for key in database}
    for rule in ground.rules:
        if rule.is_invariant or not filled.isdisjoint(rule.tables):
            for index, outcome in enumerate(batch.outcomes(rule.query)):
                if isinstance(outcome, Rejected) or outcome.rows:
                    yield index, rule, [()] if isinstance(outcome, Rejected) else outcome.rows


def _without_culprits(
    database: Database, rule: Rule, breaches: Sequence[tuple[Any, ...]], ground: Ground, rng: Random
) -> Database:
    """An invariant does not say which row is at fault: we blame the one that shares the most values with its report."""
    database = dict(database)
    for breach in sorted({tuple(sorted(_spelt(cell) for cell in breach)) for breach in breaches}):
        suspects = [(key, row) for key in rule.tables if key not in ground.fixed for row in database.get(key, ())]
        if suspects:
            key, culprit = max(suspects, key=lambda suspect: len(set(breach) & set(suspect[1])) + rng.random())
            database[key] = [row for row in database[key] if row is not culprit]
    return without_orphans(database, ground.schema)


def _spelt(cell: Any) -> str:
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
