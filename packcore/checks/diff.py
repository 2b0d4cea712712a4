"""How a result differs from the expected one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from packcore.checks.normalize import Form, Row, normal_cell, normal_row, normalize, sort_key, ties
from packcore.engine.result import Result
from packcore.faults import counted

_NOISE = 1e-13
"""The relative error that honest floating-point arithmetic stays within."""


@dataclass(frozen=True)
class Diff:
    missing: tuple[Row, ...] = ()
    extra: tuple[Row, ...] = ()
    widths: tuple[int, int] | None = None
    """The expected and the actual number of columns, if they differ."""
    misplaced: int | None = None
    """The first place where the right rows come in a wrong order, from 0."""

    def __str__(self) -> str:
        if self.widths:
            return f"it returns {counted(self.widths[1], 'column')} instead of {self.widths[0]}"
        if self.misplaced is not None:
            return f"the rows are right, but their order is wrong from row {self.misplaced + 1}"
        parts = [(self.missing, "missing"), (self.extra, "extra")]
        return " and ".join(f"{counted(len(rows), 'row')} {word}" for rows, word in parts if rows)


def diff(expected: Result, actual: Result, form: Form) -> Diff | None:
    """None if the answer's result is right. Rows that tie in the expected one may come in any order."""
    if len(expected.columns) != len(actual.columns):
        return Diff(widths=(len(expected.columns), len(actual.columns)))
    if expected.rows == actual.rows:
        return None
    if normalize(expected, form, expected.ranks).rows == normalize(actual, form, expected.ranks).rows:
        return None
    missing, extra = _unmatched(expected.rows, actual.rows, form.precision)
    if missing or extra:
        return Diff(tuple(missing), tuple(extra))
    if form.ordered:
        ranks = expected.ranks or range(len(expected.rows))
        place = 0
        for wanted, given in zip(ties(expected.rows, ranks), ties(actual.rows, ranks), strict=True):
            if any(_unmatched(wanted, given, form.precision)):
                return Diff(misplaced=place)
            place += len(wanted)
    return None


def may_differ(expected: Result, actual: Result, form: Form) -> bool:
    """Whether a result with ties of its own is wrong in any order that those allow."""
    if not form.ordered or actual.ranks is None or len(set(actual.ranks)) == len(actual.ranks):
        return diff(expected, actual, form) is not None
    if expected.ranks == actual.ranks and expected.rows == actual.rows:
        return False
    groups = [
        sorted(tie, key=lambda row: sort_key(normal_row(row, form.precision)))
        for tie in ties(actual.rows, actual.ranks)
    ]
    extremes = ([row for tie in groups for row in tie[::step]] for step in (1, -1))
    return any(diff(expected, actual._replace(rows=rows), form) for rows in extremes)


def _unmatched(expected: Sequence[Any], actual: Sequence[Any], precision: int) -> tuple[list[Row], list[Row]]:
    """The rows that only one side has, once rows that differ by float noise alone are paired off."""
    missing, extra = _surplus(expected, actual, precision), _surplus(actual, expected, precision)
    if any(isinstance(cell, float) for row in (*missing, *extra) for cell in row):
        missing, extra = _without_noise(missing, extra, precision)
    return [normal_row(row, precision) for row in missing], [normal_row(row, precision) for row in extra]


def _surplus(rows: Sequence[Any], others: Sequence[Any], precision: int) -> list[Any]:
    available = Counter(normal_row(row, precision) for row in others)
    surplus = []
    for row in rows:
        normal = normal_row(row, precision)
        available[normal] -= 1
        if available[normal] < 0:
            surplus.append(row)
    return surplus


def _without_noise(missing: list[Any], extra: list[Any], precision: int) -> tuple[list[Any], list[Any]]:
    floats = {position for row in (*missing, *extra) for position, cell in enumerate(row) if isinstance(cell, float)}

    def rough(row: Any) -> Row:
        """What noise cannot change, or hardly: it brings candidates together without comparing every pair."""
        return normal_row((None if position in floats else cell for position, cell in enumerate(row)), precision)

    def in_order(rows: list[Any]) -> list[Any]:
        return sorted(rows, key=lambda row: sort_key(normal_row(row, precision)))

    candidates = defaultdict(list)
    for row in in_order(extra):
        candidates[rough(row)].append(row)
    left = []
    for row in in_order(missing):
        near = candidates[rough(row)]
        twin = next(
            (i for i, other in enumerate(near[:50]) if all(_meet(row[p], other[p], precision) for p in floats)), None
        )
        if twin is None:
            left.append(row)
        else:
            del near[twin]
    return left, [row for rows in candidates.values() for row in rows]


def _meet(one: Any, other: Any, precision: int) -> bool:
    ones, others = list(_roundings(one, precision)), list(_roundings(other, precision))
    if all(isinstance(value, int | float) for value in ones + others):
        return bool(min(ones) <= max(others) and min(others) <= max(ones))
    return bool(ones[0] == others[0])


def _roundings(value: Any, precision: int) -> Iterator[Any]:
    yield normal_cell(value, precision)
    if isinstance(value, float):
        yield from (normal_cell(value * (1 + error), precision) for error in (-_NOISE, _NOISE))
