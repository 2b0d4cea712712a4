"""What a check finds in an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from packcore.checks.diff import Diff
from packcore.checks.effects.changes import Difference, TableDiff
from packcore.checks.normalize import Row
from packcore.verdict import Verdict

_WORST_FIRST = (Verdict.INTERNAL, Verdict.ERROR, Verdict.LIMIT, Verdict.FAILED, Verdict.UNSUPPORTED, Verdict.PASSED)


class Table(NamedTuple):
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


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


class Finding(NamedTuple):
    """What one check found in one answer."""

    verdict: Verdict
    message: str = ""
    counterexample: Counterexample | None = None
    """Only when asked for."""


Findings = dict[str, Finding]
"""By the check's name."""


def overall(findings: Iterable[Finding]) -> Finding:
    """An answer's verdict, with the message of the first check that reached it."""
    return min(findings, key=lambda finding: _WORST_FIRST.index(finding.verdict))
