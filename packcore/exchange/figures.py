"""Scores as people read them."""

from decimal import ROUND_HALF_UP, Decimal

from packcore.grading.scoring.scores import tidy


def hundredths(number: float) -> Decimal:
    """A half goes up, as a student would round it.

    >>> str(hundredths(2.675)), str(hundredths(7))
    ('2.68', '7.00')
    """
    return Decimal(str(tidy(number))).quantize(Decimal("0.01"), ROUND_HALF_UP)


def figure(number: float | None) -> str:
    """
    >>> figure(2 / 3), figure(10.0), figure(None)
    ('0.67', '10', '–')
    """
    return "–" if number is None else str(hundredths(number)).rstrip("0").rstrip(".")


def out_of(score: float | None, most: float) -> str:
    return f"{figure(score)}/{figure(most)}"
