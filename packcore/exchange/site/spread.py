"""How a class's scores are spread."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean, median
from typing import NamedTuple

from packcore.exchange.releases.record import Line

BANDS = 10


class Spread(NamedTuple):
    """In percent. An unscored line is in none of the figures, since it is no zero."""

    bands: list[int]
    mean: float | None
    median: float | None
    unscored: int


def spread_of(lines: Iterable[Line]) -> Spread:
    """
    >>> spread_of(Line("ann", "", score, 4, score) for score in (0, 2, 4, 4, None))
    Spread(bands=[1, 0, 0, 0, 0, 1, 0, 0, 0, 2], mean=62.5, median=75.0, unscored=1)
    """
    shares = [None if line.score is None else line.share for line in lines]
    percents = [round(100 * share, 4) for share in shares if share is not None]
    counts = Counter(min(max(int(percent * BANDS // 100), 0), BANDS - 1) for percent in percents)
    mean, middle = (fmean(percents), median(percents)) if percents else (None, None)
    return Spread([counts[band] for band in range(BANDS)], mean, middle, len(shares) - len(percents))
