"""Counterexamples for dml and ddl answers: a few rows, what should become of them, and what does."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from packcore.checks.effects.contents import Standard
from packcore.checks.effects.exercise import Exercise, Goal, Shortfall, Venue
from packcore.checks.exam import Exam
from packcore.checks.finding import Counterexample, Table
from packcore.checks.grids import surplus
from packcore.checks.shrink import shrunk
from packcore.engine.batch import scratch
from packcore.engine.facts import table_named
from packcore.engine.inserts import inserts_of
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.query import prepare
from packcore.engine.session import Script
from packcore.pack.mistakes import hint_of
from packcore.pack.sweep import Database
from packcore.verdict import Rejected


class Explainer:
    def __init__(self, exam: Exam, exercise: Exercise, reference: Script | None, venues: Sequence[Venue]) -> None:
        self.exam, self.exercise, self.reference, self.venues = exam, exercise, reference, venues
        self.materialization, self.schema = exam.generated.materialization, exercise.schema

    def counterexample(self, answer: Script, venue: Venue, shortfall: Shortfall) -> Counterexample:
        database, goal = venue.database, venue.goal
        if self.reference and not shortfall.schema:
            fixed = [table_named(name, self.schema).key for name in self.exam.domain.fixed_tables]
            database = shrunk(database, self.schema, fixed, lambda fewer: bool(self._shown(answer, fewer, venue)))
            goal, shortfall = self._shown(answer, database, venue) or (goal, shortfall)
        return shown(inserts_of(database, self.schema), goal.standard, shortfall, self._hint(answer))

    def _shown(self, answer: Script, database: Database, venue: Venue) -> tuple[Goal, Shortfall] | None:
        """What the answer gets wrong on a database, if that is legal and the task has one answer on it."""
        sandbox = scratch(self.schema, AUTHOR_LIMITS)
        with suppress(Rejected):
            for text in self.exam.domain.invariants:
                sandbox.fill(database)
                if sandbox.run(prepare(text, self.schema)).rows:
                    return None
            goal = self.reference and self.exercise.fair_goal(self.reference, self._alts, database, venue.bench)
            if isinstance(goal, Goal) and (shortfall := self.exercise.shortfall(answer, goal, venue.bench)):
                return goal, shortfall
        return None

    def _hint(self, answer: Script) -> str:
        """That of the first negative that goes wrong in the same way on every variant."""
        behaviour = self._behaviour(answer)
        return next((hint for hint, own in self._negatives if behaviour and own == behaviour), "")

    @cached_property
    def _negatives(self) -> list[tuple[str, list[Shortfall | None]]]:
        scripts = [(one, Script(one.sql, self.schema.dialect)) for one in self.materialization.negatives]
        behaviours = [(hint_of(negative), self._behaviour(script)) for negative, script in scripts]
        return [(hint, behaviour) for hint, behaviour in behaviours if any(behaviour)]

    def _behaviour(self, script: Script) -> list[Shortfall | None]:
        with suppress(Rejected):
            return [self.exercise.shortfall(script, venue.goal, venue.bench) for venue in self.venues]
        return []

    @cached_property
    def _alts(self) -> dict[str, Script]:
        return {label: Script(sql, self.schema.dialect) for label, sql in self.materialization.alts.items()}


def shown(inserts: str, standard: Standard, shortfall: Shortfall, hint: str = "") -> Counterexample:
    if first := next(iter(shortfall.tables), None):
        expected, actual = Table(first.columns, first.expected_rows), Table(first.columns, first.actual_rows)
        wrong = surplus(expected.rows, actual.rows)
        return Counterexample(inserts, expected, actual, wrong, hint, tuple(shortfall.tables), summary=str(shortfall))
    key = next(iter(standard.columns), "")
    expected = Table(tuple(standard.columns.get(key, ())), tuple(standard.rows.get(key, ())))
    return Counterexample(
        inserts, expected, str(shortfall), None, hint, schema=tuple(shortfall.schema), summary=str(shortfall)
    )
