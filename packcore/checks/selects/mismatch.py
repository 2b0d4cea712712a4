"""The last word on one database: a plain run of the answer beside a plain run of the reference."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from packcore.checks.diff import Diff, diff
from packcore.checks.selects.ranked import Ranked
from packcore.checks.selects.rounding import UP, nudged
from packcore.engine.query import Query
from packcore.engine.result import Result
from packcore.engine.sandbox import Outcome
from packcore.verdict import Rejected, Verdict


class Mismatch(NamedTuple):
    """What plain runs gave on one database. `diff` is None when the answer raised an error there."""

    expected: Result
    actual: Outcome
    diff: Diff | None

    @property
    def shows_nothing(self) -> bool:
        """Two results without a row, which differ only in their columns."""
        return isinstance(self.actual, Result) and not (self.expected.rows or self.actual.rows)

    def message(self, where: str) -> str:
        return f"On {where}, {self}".rstrip(".") + "."

    def __str__(self) -> str:
        return str(self.diff) if self.diff else f"it raises an error: {self.actual}"


def mismatch(
    expected: Result, actual: Outcome, answer: Query, reference: Ranked, run: Callable[[Query], Outcome]
) -> Mismatch | None:
    """Compare two plain runs on one database. `run` runs any other query there."""
    if isinstance(actual, Rejected):
        if actual.verdict != Verdict.FAILED:
            raise Rejected(*actual.args)
        return Mismatch(expected, actual, None)
    found = diff(expected, actual, reference.form)
    if found is None or _is_rounding_noise(expected, actual, answer, reference, run):
        return None
    return Mismatch(expected, actual, found)


def _is_rounding_noise(
    expected: Result, actual: Result, answer: Query, reference: Ranked, run: Callable[[Query], Outcome]
) -> bool:
    if len(expected.rows) != len(actual.rows):
        return False
    settled_answer, settled_reference = nudged(answer, UP), reference.settled
    if settled_answer or settled_reference:
        with suppress(Rejected):
            given = run(settled_answer) if settled_answer else actual
            wanted = run(settled_reference) if settled_reference else expected
            if isinstance(given, Result) and isinstance(wanted, Result) and len(wanted.rows) == len(expected.rows):
                return diff(wanted._replace(ranks=expected.ranks), given, reference.form) is None
    return False
