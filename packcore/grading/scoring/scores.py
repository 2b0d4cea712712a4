"""The three levels of score. None stands for one that is not known, and makes blank every total that rests on it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from packcore.grading.checking.marks import Mark
from packcore.verdict import Verdict


class Attempt(NamedTuple):
    """One version of an answer, as `scoring.py` sees it."""

    pack: str
    student: str
    task: str
    verdict: Verdict
    marks: tuple[Mark, ...]
    max_score: float
    credit: float
    """From 0 to 1, before any penalty."""
    submitted_at: datetime | None
    lateness: timedelta
    penalty_percent: float


class TaskScore(NamedTuple):
    pack: str
    student: str
    task: str
    verdict: Verdict
    score: float | None
    max_score: float
    checked_at: int | None
    """Microseconds since 1970."""
    message: str
    version: str | None = None
    """The one that counts."""


class UserScore(NamedTuple):
    """One student's, for one pack."""

    pack: str
    student: str
    score: float | None
    max_score: float
    dropped: tuple[str, ...] = ()


class FinalScore(NamedTuple):
    student: str
    score: float | None
    max_score: float
    percent: float | None
    grade: str | None
    dropped: tuple[str, ...] = ()


def tidy(number: float) -> float:
    """Without float noise, and without a fraction if it has none.

    >>> tidy(0.1 + 0.2), tidy(3.0)
    (0.3, 3)
    """
    rounded = round(number, 6)
    return int(rounded) if rounded == int(rounded) else rounded
