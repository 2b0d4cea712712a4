"""Makes drawn databases legal: by computing what an invariant equates, and by dropping the rows that break a rule."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from packcore.checks.shrink import without_orphans
from packcore.engine.batch import Batch
from packcore.engine.legality import Rule
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.result import Result
from packcore.materialize.drawing.remedies import Remedy, remedy_for
from packcore.materialize.ground import Ground
from packcore.pack.sweep import Database

_ROUNDS = 8
_Rows = Sequence[tuple[Any, ...]]


def legal_ones(databases: Sequence[Database], ground: Ground, rng: Random) -> list[Database]:
    """Those that are legal or could be made so, in their order."""
    legal: dict[int, Database] = {}
    pending, rules = dict(enumerate(databases)), ground.rules
    mended = {remedy.table for remedy in _remedies(ground).values() if remedy and remedy.target is not None}
    for _ in range(_ROUNDS):
        numbers = list(pending)
        step = repair_step(Batch(list(pending.values()), ground.schema, AUTHOR_LIMITS), rules, ground, rng)
        legal |= {number: pending[number] for place, number in enumerate(numbers) if place not in step.repaired}
        pending = {numbers[p]: new for p, new in sorted(step.repaired.items()) if new != pending[numbers[p]]}
        if len(pending) <= len(legal) // 20:  # another round is not worth so few
            break
        # Dropping rows breaks no constraint that held.
        rules = [rule for rule in rules if rule.is_invariant or rule in step.broken or mended & set(rule.tables)]
    return [database for _, database in sorted(legal.items())]


class RepairStep(NamedTuple):
    repaired: dict[int, Database]
    """By their place in the batch, those that break a rule: each nearer to legal, if we know how."""
    broken: list[Rule]


def repair_step(batch: Batch, rules: list[Rule], ground: Ground, rng: Random) -> RepairStep:
    step, filled = RepairStep({}, []), {key for database in batch.databases for key in database}
    for rule in rules:
        if (rule.is_invariant or filled & set(rule.tables)) and (breaches := _breaches(rule, batch)):
            step.broken.append(rule)
            remedy = _remedies(ground).get(rule)
            faults = dict(enumerate(batch.outcomes(remedy.query))) if remedy else {}
            for place, rows in breaches.items():
                database, found = step.repaired.get(place, batch.databases[place]), faults.get(place)
                if remedy and isinstance(found, Result):
                    step.repaired[place] = _remedied(database, remedy, found.rows, rng)
                else:
                    step.repaired[place] = _without_culprits(database, rule, rows, ground, rng)
    return RepairStep(
        {place: without_orphans(rows, ground.schema) for place, rows in step.repaired.items()}, step.broken
    )


def _breaches(rule: Rule, batch: Batch) -> dict[int, _Rows]:
    """A rule that cannot be evaluated on a database counts as broken there."""
    reports = (outcome.rows if isinstance(outcome, Result) else [()] for outcome in batch.outcomes(rule.query))
    return {place: rows for place, rows in enumerate(reports) if rows}


@lru_cache(maxsize=2)
def _remedies(ground: Ground) -> dict[Rule, Remedy | None]:
    invariants = (rule for rule in ground.rules if rule.is_invariant)
    return {rule: remedy_for(rule.query.written[0], ground.schema, ground.fixed) for rule in invariants}


def _remedied(database: Database, remedy: Remedy, faults: _Rows, rng: Random) -> Database:
    rows, width = list(database.get(remedy.table, ())), len(remedy.positions)
    for key, fault in {fault[:width]: fault for fault in sorted(faults, key=repr)}.items():
        places = [n for n, row in enumerate(rows) if tuple([row[position] for position in remedy.positions]) == key]
        at, value = remedy.target, fault[-1]
        if at is not None and value is not None and any(rows[place][at] != value for place in places):
            for place in places:
                rows[place] = (*rows[place][:at], value, *rows[place][at + 1 :])
        else:
            doomed = rng.sample(places, (len(places) + 1) // 2)
            rows = [row for place, row in enumerate(rows) if place not in doomed]
    return database | {remedy.table: rows}


def _without_culprits(database: Database, rule: Rule, breaches: _Rows, ground: Ground, rng: Random) -> Database:
    """With no remedy, we blame the row that shares the most values with the rule's report."""
    database = dict(database)
    for breach in sorted({tuple(sorted(_spelt(cell) for cell in breach)) for breach in breaches}):
        suspects = [(key, row) for key in rule.tables if key not in ground.fixed for row in database.get(key, ())]
        if suspects:
            key, culprit = max(suspects, key=lambda suspect: len(set(breach) & set(suspect[1])) + rng.random())
            database[key] = [row for row in database[key] if row is not culprit]
    return database


def _spelt(cell: Any) -> str:
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
