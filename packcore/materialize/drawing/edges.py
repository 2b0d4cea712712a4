"""Values for tiny databases: few enough to collide, and crowded around the task's literals."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

from packcore.engine.schema import Column
from packcore.materialize.drawing.families import Family, family_of, is_id
from packcore.materialize.drawing.hints import Hints, Literal

Weights = dict[str, float]
"""Candidate values as text, each with how likely it is. Those that do not fit the column are dropped later."""

_WORDS = "Ash Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Willow Yew".split()  # noqa: SIM905
_IDS = ["1", "2", "3", "4", "1", "2", "3", "0", "5", "6", "7", "10", "25", "100", "1237", "9041"]
"""None is negative. DuckDB happens to sort groups whose keys lie close, so one lies far: ORDER BY must be asked for."""
_SPARE = 0.02
"""The share of values that are there so that a unique column never runs out."""
_LAST_RESORT = 1e-4


def edge_values(column: Column, hints: Hints, now: datetime, authored: list[str]) -> Weights:
    family = family_of(column)
    tested = hints.tested.get(column.name, [])
    is_read = column.name in hints.columns
    loose = hints.loose if is_read else []
    # Students may take the author's rows as a sign of what a column holds: a phone number is never "Ash".
    is_foreign = family == Family.TEXT and len(authored) > 1
    return mixed(
        (1, [] if is_foreign else _like(authored, _IDS if is_id(column) else _common(family, column, now))),
        (_LAST_RESORT if is_foreign else _SPARE, _spare(family, now)),
        (_SPARE, _days_around(tested) if family in (Family.DATE, Family.TIMESTAMP) else []),
        (1.5, authored),
        (1, _apart(family, hints, tested, now) if is_read else []),
        (0.7, _ragged(tested) if family == Family.TEXT and column.name in hints.reshaped else []),
        (1.5, _exactly(family, tested)),
        (1.5, _near(family, tested, column)),
        (0.3, _near(family, loose, column)),
        (0.3, _exactly(family, loose)),
    )


def literal_values(column: Column, hints: Hints) -> Iterator[str]:
    """What the task tests this column against, and for a threshold, values on both sides of it."""
    family, tested = family_of(column), hints.tested.get(column.name, [])
    yield from _exactly(family, tested)
    if family != Family.TEXT:
        yield from _near(family, tested, column)


def mixed(*shares: tuple[float, Iterable[str]]) -> Weights:
    """Each group of values gets its share of the weight, however many it has."""
    weights: Weights = {}
    for share, group in shares:
        values = list(group)
        for value in values:
            weights[value] = weights.get(value, 0) + share / len(values)
    return weights


def _like(authored: list[str], values: list[str]) -> list[str]:
    """No zero where the author has only positive numbers, and no negative one where the author has none."""
    if not (known := _numbers(list(authored))):
        return values
    least = min(known)
    return [value for value in values if all(n > 0 or least < 0 or n == least for n in _numbers([value]))]


def _apart(family: Family, hints: Hints, tested: list[Literal], now: datetime) -> Iterator[str]:
    """Moments that lie one of the task's periods apart, and just more or less."""
    if family not in (Family.DATE, Family.TIMESTAMP):
        return
    present = [
        datetime.combine(now.date(), time()),
        *([now.replace(tzinfo=None)] if family == Family.TIMESTAMP else []),
    ]
    for period in dict.fromkeys(hints.periods):
        anchors = [*_moments(tested)][:3] + (present if hints.reads_clock else [])
        for anchor in anchors or [datetime(now.year - 1, 3, 1)]:
            yield from [str(anchor)] * 2
            for sign in (-1, 1) if anchors else (1,):
                yield from (str(period.away_from(anchor, sign) + miss * period.step) for miss in (-1, 0, 0, 1))


def _days_around(tested: list[Literal]) -> Iterator[str]:
    """So that a streak of days can cross a literal."""
    for moment in [*_moments(tested)][:4]:
        yield from (str(moment.date() + timedelta(days=days)) for days in range(-8, 9))


def _ragged(tested: list[Literal]) -> Iterator[str]:
    yield from ("aSPEN", "teak", "Red oak", "sea Pine", " Yew")
    yield from (case(text) for text in tested if isinstance(text, str) for case in (str.lower, str.upper, str.title))


def _common(family: Family, column: Column, now: datetime) -> list[str]:
    year = now.year - 1
    days = [f"{year}-02-28", f"{year}-03-01", f"{year}-03-02", f"{year}-03-03", f"{year}-03-31", f"{year}-12-31"]
    days += [
        f"{year}-01-31",
        f"{year}-04-01",
        f"{year - 1}-03-01",
        f"{now.year}-01-01",
        str(now.date()),
        str(now.date() - timedelta(days=1)),
    ]
    if family == Family.TEXT and re.search(r"(^|_)date($|_)", column.name):
        return days
    return {
        Family.INTEGER: ["1", "2", "3", "4", "1", "2", "3", "0", "5", "6", "7", "10", "25", "100", "-1", "-4", "1237"],
        Family.FRACTION: [
            "1",
            "2",
            "3",
            "0",
            "0.5",
            "1.25",
            "2.333",
            "7.777",
            "10",
            "19.99",
            "100",
            "-1.5",
            "1234.567",
        ],
        Family.TEXT: [*_WORDS[:6], *(word[: column.length] for word in _WORDS[:6])],
        Family.DATE: days,
        Family.TIMESTAMP: [f"{day} {hour}" for day in days for hour in ("00:00:00", "09:30:00", "23:59:59")],
        Family.TIME: ["00:00:00", "09:00:00", "09:30:00", "12:00:00", "18:15:30", "23:59:59"],
        Family.INTERVAL: ["0 minutes", "30 minutes", "1 hour", "90 minutes", "1 day", "36 hours"],
        Family.BOOLEAN: ["true", "false"],
        Family.ENUM: [label.name for label in column.declared.expressions],
        Family.UUID: [str(UUID(int=number, version=4)) for number in range(1, 7)],
        Family.JSON: ["{}", '{"a": 1}', '{"a": 2, "b": "x"}', "[1, 2]"],
        Family.ARRAY: ["[]", "[1]", "[1, 2]", "[2, 1]", "[2, 3, 3]"],
    }[family]


def _spare(family: Family, now: datetime) -> list[str]:
    numbers = range(1, 131)
    match family:
        case Family.INTEGER | Family.FRACTION:
            return [str(number) for number in numbers]
        case Family.DATE | Family.TIMESTAMP:
            return [str(date(now.year - 2, 12, 1) + timedelta(days=number)) for number in numbers]
        case Family.UUID:
            return [str(UUID(int=number, version=4)) for number in numbers]
        case Family.TEXT:
            return [f"{word[0]}{number}" for word in _WORDS for number in range(10)] + _WORDS + list("BDGJKNQSTUVXZ")
    return []


def _exactly(family: Family, literals: list[Literal]) -> list[str]:
    if family in (Family.INTEGER, Family.FRACTION):
        return [f"{number:f}" for number in _numbers(literals)]
    if family in (Family.DATE, Family.TIMESTAMP):
        return [str(moment) for moment in _moments(literals)]
    return [literal for literal in literals if isinstance(literal, str)]


def _near(family: Family, literals: list[Literal], column: Column) -> Iterator[str]:
    if family in (Family.INTEGER, Family.FRACTION):
        steps = [Decimal(1)] if family == Family.INTEGER else [Decimal(1), Decimal(10) ** -min(column.scale, 2)]
        for number in _numbers(literals):
            yield from (f"{number + sign * step:f}" for step in steps for sign in (-1, 1))
            yield from (f"{value:f}" for value in (number / 2, number * 2) if abs(number) > 5)
    elif family in (Family.DATE, Family.TIMESTAMP):
        shifts = [timedelta(days=days) for days in (-1, 1, -2, 2, -30, 31, -365, 365)]
        if family == Family.TIMESTAMP:
            shifts += [timedelta(seconds=-1), timedelta(hours=12), timedelta(days=1, seconds=-1)]
        yield from (str(moment + shift) for moment in _moments(literals) for shift in shifts)
    elif family == Family.TIME:
        yield from _times_around(literals)
    elif family == Family.ARRAY:
        items = [json.dumps(str(literal), ensure_ascii=False) for literal in literals[:6]]
        yield from (f"[{item}{more}]" for item in items for more in ("", f", {items[0]}", ", 1"))
        yield from (f"[1, {item}]" for item in items)
    elif family == Family.TEXT:
        # A number beside a text column is a length: `length(code) = 3`.
        lengths = [int(n) + step for n in _numbers(literals) if 1 < n < 40 for step in (-1, 0, 1)]
        yield from ((word * 20)[:length] for length in lengths for word in (*_WORDS, "0123456789"))
        yield from (f"{literal}s" for literal in literals if isinstance(literal, str))
        yield from (str(moment.date() + timedelta(days=days)) for moment in _moments(literals) for days in (-1, 0, 1))


def _times_around(literals: list[Literal]) -> Iterator[str]:
    """
    >>> list(_times_around(["9:00"]))
    ['08:30:00', '08:59:00', '09:01:00', '09:30:00']
    """
    for literal in literals:
        if found := re.fullmatch(r"(\d\d?):(\d\d)(?::\d\d)?", str(literal)):
            around = (60 * int(found[1]) + int(found[2]) + shift for shift in (-30, -1, 1, 30))
            yield from (str(time(*divmod(minutes, 60))) for minutes in around if 0 <= minutes < 24 * 60)


def _numbers(literals: list[Literal]) -> list[Decimal]:
    texts = [str(literal) for literal in literals]
    return [round(Decimal(text), 6).normalize() for text in texts if re.fullmatch(r"-?\d{1,15}(\.\d+)?", text)]


def _moments(literals: list[Literal]) -> Iterator[datetime]:
    """A year or a month stands for its first and its last day."""
    for text in map(str, literals):
        with suppress(ValueError):
            if period := re.fullmatch(r"(19\d\d|20\d\d)(?:-(\d\d))?-?", text):
                first = datetime(int(period[1]), int(period[2] or 1), 1)
                yield first
                yield (first + timedelta(days=32 if period[2] else 366)).replace(day=1) - timedelta(days=1)
            elif parts := re.fullmatch(r"([12]\d{3})[-/](\d\d?)[-/](\d\d?)(?:[ T](\d\d?):(\d\d)(?::(\d\d))?.*)?", text):
                year, month, day, hour, minute, second = (int(part or 0) for part in parts.groups())
                yield datetime(year, month, day, hour, minute, second)
