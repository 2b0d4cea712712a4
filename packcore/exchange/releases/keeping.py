"""Which score goes out where one was released before."""

from collections.abc import Mapping

from packcore.exchange.releases.record import Line
from packcore.grading.scoring.scores import tidy


def settled(today: Line, released: Line | None, never_lower: bool) -> Line:
    """A score that was kept at a release stays kept, until the answer, its override or what it earns changes.

    >>> was, now = Line("ann", "t1", 2, 2, 2), Line("ann", "t1", 0, 4, 0)
    >>> settled(now, was, never_lower=False).score, settled(now, was, never_lower=True).score
    (0, 4)
    >>> settled(now, settled(now, was, never_lower=True), never_lower=False).score
    4
    """
    if released is None or released.score is None or today.score is None or today.share >= released.share:
        return today
    if not never_lower and _footing(today) != _footing(released):
        return today
    return today._replace(score=tidy(released.score * (today.max_score or 1) / (released.max_score or 1)))


def settled_final(today: Line, released: Line | None, never_lower: bool, scale: Mapping[str, float]) -> Line:
    """The letter is kept as the percent is, even where it is the scale that has become stricter."""
    line = settled(today, released, never_lower)
    if released is None or line.score is None or line.outcome == released.outcome:
        return line
    is_lower = line.is_kept or scale.get(line.outcome, 0) < scale.get(released.outcome, 0)
    is_held = never_lower or (_footing(today), today.terms) == (_footing(released), released.terms)
    return line._replace(outcome=released.outcome) if is_lower and is_held else line


def _footing(line: Line) -> tuple[object, ...]:
    return line.earned, line.max_score, line.answer, line.override
