"""What scoring needs to know of one version of an answer."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from packcore.checks.finding import Finding
from packcore.grading.checking.rating import Rated
from packcore.grading.terms import ROWS_PREFIX
from packcore.verdict import Verdict


class Mark(NamedTuple):
    """A CheckResult."""

    check: str
    verdict: Verdict
    rating: float
    """From 0 to 1. Only a checker gives anything between."""
    message: str

    @classmethod
    def of(cls, check: str, finding: Finding) -> Self:
        rating = finding.rating if isinstance(finding, Rated) else float(finding.verdict == Verdict.PASSED)
        silent = f"It does not pass {check}." if finding.verdict == Verdict.FAILED else ""
        return cls(check, finding.verdict, rating, finding.message or silent)


class Marked(NamedTuple):
    version: str
    hash: str
    """Of its text."""
    marks: tuple[Mark, ...]
    checked_at: int | None


def telling(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """Students' rows earn nothing, and may be hundreds: of those that did not pass, one of each verdict is kept."""
    kept: dict[str, Mark] = {}
    for mark in marks:
        if not mark.check.startswith(ROWS_PREFIX):
            kept[mark.check] = mark
        elif mark.verdict != Verdict.PASSED:
            kept.setdefault(ROWS_PREFIX + mark.verdict, mark)
    return tuple(kept.values())
