"""What a check finds in an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from packcore.checks.diff import Diff
from packcore.checks.effects.changes import Difference, TableDiff
from packcore.checks.normalize import Form, Row, normal_row
from packcore.engine.result import Result
from packcore.verdict import Verdict

_WORST_FIRST = (Verdict.INTERNAL, Verdict.ERROR, Verdict.LIMIT, Verdict.FAILED, Verdict.UNSUPPORTED, Verdict.PASSED)


class Table(NamedTuple):
    columns: tuple[str, ...]
    rows: tuple[Row, ...]

    @classmethod
    def of(cls, result: Result, form: Form) -> Self:
        return cls(result.columns, tuple(normal_row(row, form.precision) for row in result.rows))


@dataclass(frozen=True)
class Counterexample:
    """A legal database on which a plain run of the answer differs from the reference. Sealed."""

    inserts: str
    expected: Table
    actual: Table | str
    """The result, or the error."""
    diff: Diff | None
    hint: str = ""
    """The typical mistake that the answer behaves like, if any."""
    tables: tuple[TableDiff, ...] = ()
    """For dml and ddl: each table or view that ends with wrong rows. `expected` and `actual` are the first's."""
    schema: tuple[Difference, ...] = ()
    summary: str = ""
    """What goes wrong on these rows. The finding's message tells of the database that they were cut from."""


class Finding(NamedTuple):
    """What one check found in one answer."""

    verdict: Verdict
    message: str = ""
    counterexample: Counterexample | None = None
    """Only when asked for."""

    @property
    def caption(self) -> str:
        """The message, to stand above the counterexample."""
        summary = self.counterexample.summary.rstrip(".") if self.counterexample else ""
        if not summary or self.message.endswith((f", {summary}.", f": {summary}.")) or self.message == f"{summary}.":
            return self.message
        return f"{self.message} Cut down to the rows below, {summary}."


Findings = dict[str, Finding]
"""By the check's name."""


def overall(findings: Iterable[Finding]) -> Finding:
    """An answer's verdict, with the message of the first check that reached it."""
    return min(findings, key=lambda finding: _WORST_FIRST.index(finding.verdict))


def most_telling(findings: Findings) -> tuple[str, Finding]:
    """The check to show: of those that gave the answer its verdict, the one with the shortest counterexample."""
    verdict = overall(findings.values()).verdict
    deciding = [(name, finding) for name, finding in findings.items() if finding.verdict == verdict]
    return min(deciding, key=lambda pair: len(shown.inserts) if (shown := pair[1].counterexample) else float("inf"))
