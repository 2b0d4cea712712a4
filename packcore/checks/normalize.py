"""The one normalization: for recording an expected result, for checking an answer, and for showing the difference."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import groupby
from typing import Any, NamedTuple

from packcore.digest import digest
from packcore.engine.result import Result

Cell = None | int | float | str | tuple["Cell", ...]
Row = tuple[Cell, ...]

_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
_TYPE_ORDER = {type(None): 0, int: 1, float: 1, str: 2, tuple: 3}
_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


@dataclass(frozen=True)
class Form:
    """What a task asks of its result."""

    ordered: bool = False
    precision: int = 6


class Normal(NamedTuple):
    columns: tuple[str, ...]
    rows: tuple[Row, ...]

    @property
    def hash(self) -> str:
        """Column names are the schema check's business, so only their number counts."""
        return digest([len(self.columns), self.rows])


def normalize(result: Result, form: Form, ranks: Sequence[int] | None = None) -> Normal:
    """Equal results give equal values. In an ordered one, rows at places of equal rank are put in canonical order.

    >>> result = Result(("Total", "day"), (), [(Decimal("40.00"), datetime(2024, 3, 1)), (None, "")])
    >>> normalize(result, Form())
    Normal(columns=('total', 'day'), rows=((None, ''), (40, '2024-03-01')))
    """
    rows = [normal_row(row, form.precision) for row in result.rows]
    if not form.ordered:
        rows.sort(key=sort_key)
    elif ranks is not None and len(ranks) == len(rows):
        rows = [row for tie in ties(rows, ranks) for row in sorted(tie, key=sort_key)]
    return Normal(tuple(name.casefold() for name in result.columns), tuple(rows))


def ties(rows: Iterable[Any], ranks: Iterable[int]) -> list[list[Any]]:
    return [[row for _, row in tie] for _, tie in groupby(zip(ranks, rows, strict=True), lambda pair: pair[0])]


def normal_row(row: Iterable[Any], precision: int) -> Row:
    return tuple([normal_cell(value, precision) for value in row])


def normal_cell(value: Any, precision: int) -> Cell:
    """Numbers meet whatever their type, booleans meet 1 and 0, and dates meet their ISO text. NULL meets only NULL.

    >>> [normal_cell(value, 2) for value in (0.285, Decimal("-0.004"), True, math.nan, [1.0, None])]
    [0.29, 0, 1, 'NaN', (1, None)]
    """
    match value:
        case None | str():
            return value
        case int():
            return int(value)
        case float() | Decimal():
            return _number(value, precision)
        case datetime() | date() | time() | timedelta():
            return _moment(value)
        case list() | tuple():
            return normal_row(value, precision)
        case dict():
            return normal_row(value.items(), precision)
        case bytes():
            return f"\\x{value.hex()}"
    return str(value)


def sort_key(row: Row) -> list[tuple[int, Any]]:
    return [(_TYPE_ORDER[type(cell)], sort_key(cell) if isinstance(cell, tuple) else cell) for cell in row]


def _number(value: float | Decimal, precision: int) -> Cell:
    if not math.isfinite(value):
        return _NOT_FINITE[str(float(value))]
    if value == int(value):
        return int(value)
    # Digits past the fifteenth are noise: without them, 0.285 rounds up as it would on paper.
    rounded = _WIDE.quantize(Decimal(f"{value:.15g}"), Decimal(1).scaleb(-precision))
    return int(rounded) if rounded == int(rounded) else float(rounded)


def _moment(value: datetime | date | time | timedelta) -> str:
    if isinstance(value, datetime):
        naive = value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
        return str(naive if naive.time() != time() else naive.date())
    if isinstance(value, timedelta):
        return f"-{_moment(-value)}" if value < timedelta() else str(value).zfill(8)
    return value.isoformat()
