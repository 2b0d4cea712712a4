"""The distances in time that a statement speaks of, however its dialect spells them."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlglot import exp

_LONGEST = 400
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_UNITS = {*_MONTHS, *_SECONDS}
_CLOCKS = {"now", "today", "curdate", "sysdate", "utc_date", "utc_timestamp", "transaction_timestamp"}
_DIFFERENCES = {"age", "timestampdiff"}


class Period(NamedTuple):
    """Months differ in length, so they are counted apart."""

    months: int = 0
    span: timedelta = timedelta()

    @property
    def step(self) -> timedelta:
        """The least by which it is worth missing."""
        return timedelta(days=1) if self.months or self.span.days else timedelta(minutes=1)

    def away_from(self, moment: datetime, sign: int) -> datetime:
        """
        >>> str(Period(months=13).away_from(datetime(2026, 3, 31), -1))
        '2025-02-28 00:00:00'
        """
        year, month = divmod(12 * moment.year + moment.month - 1 + sign * self.months, 12)
        day = min(moment.day, monthrange(year, month + 1)[1])
        return moment.replace(year, month + 1, day) + sign * (self.span // self.step * self.step)


def reads_clock(tree: exp.Expr) -> bool:
    """PostgreSQL's `age` of one date does, and so does SQLite's `date('now')`."""
    calls = [(call.name.lower(), len(call.expressions)) for call in tree.find_all(exp.Anonymous)]
    return (
        tree.find(exp.CurrentDate, exp.CurrentTimestamp, exp.Localtimestamp) is not None
        or any(name in _CLOCKS or (name, count) == ("age", 1) for name, count in calls)
        or any(text.name.lower() in ("now", "today") for text in tree.find_all(exp.Literal))
    )


def periods_of(tree: exp.Expr) -> Iterator[Period]:
    """A bare number may count days, as in `shipped - placed > 30`, or the units in which a difference is taken."""
    measures = _measures(tree)
    for literal in tree.find_all(exp.Literal):
        holder = literal.parent
        found = re.fullmatch(r"[-+]?(\d{1,3})(?: ([a-z]+))?", literal.name.lower())
        if not holder or not found or not 0 < int(found[1]) <= _LONGEST:
            continue
        count = int(found[1])
        if unit := _unit(found[2] or holder.text("unit")):
            yield _period(count, unit)
        elif literal.is_int and isinstance(holder, exp.Predicate | exp.Add | exp.Sub):
            yield _period(count, "day")
            # A difference is in whole units, so it is over 18 only from 19 on.
            yield from (_period(count + more, unit) for unit in measures for more in (0, 1))


def _measures(tree: exp.Expr) -> list[str]:
    """The units of its differences, as in TIMESTAMPDIFF(YEAR, born, NOW()) or EXTRACT(YEAR FROM age(born))."""
    calls = (call for call in tree.find_all(exp.Anonymous) if call.name.lower() in _DIFFERENCES)
    holders = [call.parent or call for call in calls]
    words = (word.name for holder in holders for word in holder.find_all(exp.Var, exp.Column, exp.Literal))
    return sorted({unit for word in words if (unit := _unit(word))} - {"day"})


def _unit(word: str) -> str:
    unit = word.lower().removesuffix("s")
    return unit if unit in _UNITS else ""


def _period(count: int, unit: str) -> Period:
    return Period(count * _MONTHS.get(unit, 0), timedelta(seconds=count * _SECONDS.get(unit, 0)))
