"""Turns a failure into the smallest case that we can find for it."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from packcore.checks.finding import Counterexample, Table
from packcore.checks.normalize import Form
from packcore.checks.selects.fairness import Question
from packcore.checks.selects.mismatch import Mismatch, mismatch
from packcore.checks.shrink import shrunk
from packcore.engine.batch import Batch
from packcore.engine.facts import table_named, with_facts
from packcore.engine.query import Query, query_of
from packcore.engine.result import Result
from packcore.engine.sandbox import Outcome
from packcore.pack.domain import Domain
from packcore.pack.sweep import Database, Row
from packcore.verdict import Rejected

_Frozen = tuple[tuple[str, tuple[Row, ...]], ...]


class Shrinker:
    """What it leaves is legal, has its fixed tables whole, and is a database on which the task has one answer."""

    def __init__(self, question: Question, domain: Domain) -> None:
        self.question = question
        self.schema = question.schema
        self.fixed = [table_named(name, self.schema).key for name in domain.fixed_tables]
        facts = with_facts(domain.model_copy(update={"columns": {}}), [], Path("domain.json"))
        self.invariants = [query_of(tree, self.schema) for tree in facts.invariants]
        # A class fails on the same few databases, so the same smaller ones come up again and again.
        self._expected: Callable[[_Frozen], Outcome] = lru_cache(2048)(self._run_reference)
        self._is_fair: Callable[[_Frozen], bool] = lru_cache(2048)(self._test_fairness)
        self._smallest: dict[Hashable, Database] = {}

    def shared(self, kind: Hashable, answer: Query, database: Database, found: Mismatch) -> tuple[Database, Mismatch]:
        """As `smallest`, but answers of one `kind` share a counterexample, once a plain run confirms it for each."""
        if kind in self._smallest:
            with suppress(Rejected):
                if (again := self.mismatch(answer, self._smallest[kind])) and bool(again.diff) == bool(found.diff):
                    return self._smallest[kind], again
        database, found = self.smallest(answer, database, found)
        self._smallest.setdefault(kind, database)
        return database, found

    def smallest(self, answer: Query, database: Database, found: Mismatch) -> tuple[Database, Mismatch]:
        def shows(smaller: Database) -> bool:
            nonlocal found
            try:
                again = self.mismatch(answer, smaller)
                # Wrong rows must not turn into an error, which would be another fault.
                if again is None or (found.diff and not again.diff) or not self._is_fair(_frozen(smaller)):
                    return False
                if again.shows_nothing and not found.shows_nothing:
                    return False
            except Rejected:
                return False
            found = again
            return True

        return shrunk(database, self.schema, self.fixed, shows), found

    def mismatch(self, answer: Query, database: Database) -> Mismatch | None:
        expected, batch = self._expected(_frozen(database)), self._alone(database)
        if isinstance(expected, Rejected):
            return None
        reference = self.question.reference
        return mismatch(expected, batch.plain(answer, 0), answer, reference, lambda query: batch.plain(query, 0))

    def _run_reference(self, frozen: _Frozen) -> Outcome:
        return self.question.reference.plain(self._alone(_thawed(frozen)), 0)

    def _test_fairness(self, frozen: _Frozen) -> bool:
        batch = self._alone(_thawed(frozen))
        breaches = (batch.plain(invariant, 0) for invariant in self.invariants)
        is_legal = all(isinstance(outcome, Result) and not outcome.rows for outcome in breaches)
        return is_legal and isinstance(self.question.answers(batch.databases)[0], Result)

    def _alone(self, database: Database) -> Batch:
        return Batch([database], self.schema, self.question.limits)


def counterexample(inserts: str, found: Mismatch, form: Form, hint: str = "") -> Counterexample:
    actual = Table.of(found.actual, form) if isinstance(found.actual, Result) else found.actual.message
    return Counterexample(inserts, Table.of(found.expected, form), actual, found.diff, hint, summary=str(found))


def _frozen(database: Database) -> _Frozen:
    return tuple((key, tuple(rows)) for key, rows in database.items())


def _thawed(frozen: _Frozen) -> Database:
    return {key: list(rows) for key, rows in frozen}
