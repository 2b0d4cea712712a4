"""A database is kept for a task only if the task has one answer on it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from packcore.checks.diff import may_differ
from packcore.checks.normalize import Form
from packcore.checks.selects.cardinality import wrong_count
from packcore.checks.selects.ranked import Ranked
from packcore.checks.selects.rounding import DOWN, UP, nudged
from packcore.checks.selects.ties import tie_twins
from packcore.engine.batch import Batch, scratch
from packcore.engine.limits import AUTHOR_LIMITS, Limits
from packcore.engine.query import Query
from packcore.engine.result import Result
from packcore.engine.sandbox import Outcome
from packcore.engine.schema import Schema
from packcore.pack.sweep import Database
from packcore.pack.tasks import Cardinality
from packcore.verdict import Rejected

ON_A_TIE = "the reference depends on the order of rows"


@dataclass(frozen=True)
class Question:
    """What a task asks: its reference, and whatever else is known to be right."""

    schema: Schema
    reference: Ranked
    alts: dict[str, Ranked]
    cardinality: Cardinality | None
    limits: Limits = AUTHOR_LIMITS

    def answers(self, databases: Sequence[Database], generated: bool = True) -> list[Result | str]:
        """For each database, the one right result, or why there is none.

        A generated database is also given up when the reference rounds a half or divides by zero on it.
        """
        return self.settled(databases, self.likely_answers(Batch(databases, self.schema, self.limits), generated))

    def likely_answers(self, batch: Batch, generated: bool = True) -> list[Result | str]:
        """All that the batch itself can tell. They count only once they are `settled`."""
        answers = [self._usable(outcome, generated) for outcome in self.reference.outcomes(batch)]
        for reason, rival in self._rivals(generated):
            answers = _agreed(answers, rival, batch, reason)
        return answers

    def settled(self, databases: Sequence[Database], answers: Sequence[Result | str]) -> list[Result | str]:
        """Gives up the answers that change when the rows are stored the other way round."""
        backwards = [{key: rows[::-1] for key, rows in database.items()} for database in databases]
        return _agreed(answers, self.reference, Batch(backwards, self.schema, self.limits), ON_A_TIE)

    def _usable(self, outcome: Outcome, generated: bool) -> Result | str:
        if isinstance(outcome, Rejected):
            return f"the reference raises an error ({outcome})"
        if wrong_count(len(outcome.rows), self.cardinality):
            return f'the reference\'s cardinality is not "{self.cardinality}"'
        cells = (cell for row in outcome.rows for cell in row)
        if generated and any(isinstance(cell, float) and not math.isfinite(cell) for cell in cells):
            return "the reference divides by zero"
        return outcome

    def _rivals(self, generated: bool) -> Iterator[tuple[str, Ranked]]:
        for twin in self._tie_twins:
            yield ON_A_TIE, twin
        for twin in self._rounding_twins if generated else ():
            yield "the reference rounds a half", twin
        for label, alt in self.alts.items():
            yield f'the alt "{label}" disagrees with the reference', alt

    @cached_property
    def _tie_twins(self) -> list[Ranked]:
        return self._that_run(tie_twins(self.reference.query))

    @cached_property
    def _rounding_twins(self) -> list[Ranked]:
        return self._that_run([twin for factor in (UP, DOWN) if (twin := nudged(self.reference.query, factor))])

    def _that_run(self, twins: list[Query]) -> list[Ranked]:
        try:
            return [
                replace(self.reference, query=twin, shape=scratch(self.schema, self.limits).shape(twin.sql))
                for twin in twins
            ]
        except Rejected:
            return []


def _agreed(answers: Sequence[Result | str], rival: Ranked, batch: Batch, reason: str) -> list[Result | str]:
    return [
        reason if isinstance(answer, Result) and tells_apart(answer, other, rival.form) else answer
        for answer, other in zip(answers, rival.outcomes(batch), strict=True)
    ]


def tells_apart(expected: Result, outcome: Outcome, form: Form) -> bool:
    """As `may_differ`, but quick on the results that are plainly equal or plainly not, as most in a search are."""
    if not isinstance(outcome, Result) or len(outcome.rows) != len(expected.rows):
        return True
    if outcome.ranks == expected.ranks and (
        outcome.rows == expected.rows
        or (not form.ordered and sorted(map(repr, outcome.rows)) == sorted(map(repr, expected.rows)))
    ):
        return False
    return may_differ(expected, outcome, form)
