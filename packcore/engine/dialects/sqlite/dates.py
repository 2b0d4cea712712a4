"""SQLite's date functions: each reads a moment from a text, moves it by modifiers, and writes it out again."""

import re
from functools import partial

from sqlglot import exp

from packcore.engine.dialects import formats, nodes
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.rules import Function
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.sqlite.conversions import as_real, as_text
from packcore.engine.dialects.sqlite.types import DIGITS
from packcore.engine.dialects.values import BIGINT, FLOAT, NUMBERS, TEXT, Kind, Type, Value

_CLOCK = r"\d\d:\d\d(:\d\d(\.\d{1,3})?)?"
_DOUBT = nodes.raising("a date that is spelt in an unusual way", is_sure=False).sql("duckdb")
# What is not a date gives NULL. Numbers, zones and days such as February 30 have meanings of their own.
_READ = rf"""CASE
    WHEN regexp_full_match(text, '\d{{4}}-\d\d-\d\d([ T]{_CLOCK}Z?)?')
        THEN coalesce(TRY_CAST(text AS TIMESTAMP), {_DOUBT})
    WHEN regexp_full_match(text, '{_CLOCK}') THEN CAST('2000-01-01 ' || text AS TIMESTAMP)
    WHEN regexp_matches(text, '(?i)^(-?\d{{4}}-\d\d-\d\d|\d\d:\d\d|now$|\s*[-+]?\d*\.?\d+\s*$)') THEN {_DOUBT}
END"""
_JULIAN_EPOCH_MS = 210866760000000
_MILLISECONDS = {"day": 86400000, "hour": 3600000, "minute": 60000, "second": 1000}
_SHIFT = re.compile(r"([-+]?\d+\.?\d*|) +(day|hour|minute|second|month|year)s?")
_NUMBERED = {code: f"%{code}" for code in "dHjmMSwWYIuUVG"}
_CODES = _NUMBERED | {
    "%": "%%",
    "f": "%S.%g",
    "F": "%Y-%m-%d",
    "R": "%H:%M",
    "T": "%H:%M:%S",
    "p": "%p",
    "s": "CAST(CAST(floor(epoch($1)) AS BIGINT) AS TEXT)",
}
_WRITTEN: dict[str, tuple[str, Type]] = {
    "date": ("strftime($1, '%Y-%m-%d')", TEXT),
    "time": ("strftime($1, '%H:%M:%S')", TEXT),
    "datetime": ("strftime($1, '%Y-%m-%d %H:%M:%S')", TEXT),
    "julianday": (f"(epoch_ms($1) + {_JULIAN_EPOCH_MS}) / 86400000e0", FLOAT),
    "unixepoch": ("CAST(floor(epoch($1)) AS BIGINT)", BIGINT),
}


def _moment(arguments: list[Value]) -> exp.Expr:
    start, *modifiers = arguments or [Value(nodes.string("now"), TEXT)]
    if start.kind in NUMBERS:
        is_unix = bool(modifiers) and (modifiers[0].constant or "").lower() == "unixepoch"
        count = "$1 * 1000" if is_unix else f"CASE WHEN $1 >= 0 THEN $1 * 86400000 - {_JULIAN_EPOCH_MS} END"
        moment, modifiers = nodes.fill(f"epoch_ms(CAST({count} AS BIGINT))", as_real(start).node), modifiers[is_unix:]
    elif start.kind in (Kind.DATE, Kind.TIMESTAMP):
        moment = nodes.cast(start.node, "TIMESTAMP")
    elif (start.constant or "").lower() == "now":
        moment = nodes.fill("CAST(now() AS TIMESTAMP)")
    else:
        moment = nodes.let("text", as_text(start).node, _READ)
    for modifier in modifiers:
        moment = _modified(moment, modifier)
    return moment


def _modified(moment: exp.Expr, modifier: Value) -> exp.Expr:
    """A computed modifier must end in its unit, as `n || ' days'` does."""
    last = modifier.node.expression if isinstance(modifier.node, exp.DPipe) else modifier.node
    text, is_constant = last.name.lower() if last.is_string else "", last is modifier.node
    if (shift := _SHIFT.fullmatch(text)) and bool(shift[1]) == is_constant:
        amount = nodes.fill("TRY_CAST(split_part($1, ' ', 1) AS DOUBLE)", modifier.node)
        return _shifted(moment, nodes.number(float(shift[1])) if is_constant else amount, shift[2])
    if is_constant and (start := re.fullmatch("start of (day|month|year)", text)):
        return nodes.call("date_trunc", nodes.string(start[1]), moment)
    if is_constant and (weekday := re.fullmatch("weekday ([0-6])", text)):
        return nodes.let(
            "moment", moment, f"moment + to_days(CAST(({weekday[1]} + 7 - dayofweek(moment)) % 7 AS INTEGER))"
        )
    if is_constant and text in ("localtime", "utc"):  # the time zone is UTC
        return moment
    raise unsupported(f"the date modifier {modifier.node.sql()[:40]}")


def _shifted(moment: exp.Expr, amount: exp.Expr, unit: str) -> exp.Expr:
    """A day that the new month lacks spills into the next: January 31 and a month is March 3."""
    if unit in _MILLISECONDS:
        span = f"to_milliseconds(CAST(CAST($2 AS DOUBLE) * {_MILLISECONDS[unit]} AS BIGINT))"
        return nodes.fill(f"$1 + {span}", moment, amount)
    whole = f"to_{unit}s(CAST(trunc($2) AS INTEGER))"
    rest = f"to_milliseconds(CAST(($2 - trunc($2)) * {30 if unit == 'month' else 365} * 86400000e0 AS BIGINT))"
    first = "date_trunc('month', $1)"
    return nodes.fill(f"{first} + {whole} + ($1 - {first}) + {rest}", moment, amount)


def _written(name: str, arguments: list[Value], scope: Scope) -> Value:
    template, type = _WRITTEN[name]
    return Value(nodes.fill(template, _moment(arguments)), type)


def _strftime(arguments: list[Value], scope: Scope) -> Value:
    if not arguments:
        raise unsupported("strftime without a format")
    format = formats.constant(arguments[0], "a date format")
    text = formats.formatted(_moment(arguments[1:]), formats.percent_codes(format, _CODES))
    return Value(text, DIGITS if re.fullmatch(f"(%[s{''.join(_NUMBERED)}])+", format) else TEXT)


FUNCTIONS: dict[str, Function] = {
    **{name: partial(_written, name) for name in _WRITTEN},
    "current_date": partial(_written, "date"),
    "current_time": partial(_written, "time"),
    "current_timestamp": partial(_written, "datetime"),
    "strftime": _strftime,
}
