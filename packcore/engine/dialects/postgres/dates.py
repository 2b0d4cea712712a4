"""Parts of dates and intervals, periods, and time zones."""

import re
from functools import partial

from sqlglot import exp

from packcore.engine.dialects import calls, formats, nodes
from packcore.engine.dialects.expressions import row
from packcore.engine.dialects.postgres import intervals
from packcore.engine.dialects.postgres.conversions import argument, typed, unified
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Function, Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import BOOL, FLOAT, INTERVAL, MOMENTS, TIMESTAMP, Kind, Type, Value

_ZONED = Type(Kind.ZONED)
_CLOCK_FIELDS = {
    "hour": ("hour($1)", 0),
    "minute": ("minute($1)", 0),
    "second": ("microsecond($1) * 0.000001", 6),
    "millisecond": ("microsecond($1) * 0.001", 3),
    "microsecond": ("microsecond($1)", 0),
}
_SPAN_FIELDS = {name: (f"{name}($1)", 0) for name in ("day", "month", "year", "decade", "century", "millennium")}
_DAY_FIELDS = {
    **_SPAN_FIELDS,
    **{name: (f"{name}($1)", 0) for name in ("quarter", "week", "isodow", "isoyear")},
    "dow": ("dayofweek($1)", 0),
    "doy": ("dayofyear($1)", 0),
}
_EPOCH = {"epoch": ("CAST(epoch($1) AS DECIMAL(38, 6))", 6)}
# For each type, the fields that it has: a template, and the digits after the point.
_FIELDS = {
    Kind.DATE: _DAY_FIELDS | {"epoch": ("CAST(epoch($1) AS BIGINT)", 0)},
    Kind.TIMESTAMP: _DAY_FIELDS | _CLOCK_FIELDS | _EPOCH,
    Kind.ZONED: _DAY_FIELDS | _CLOCK_FIELDS | _EPOCH,
    Kind.TIME: _CLOCK_FIELDS | _EPOCH,
    Kind.INTERVAL: _SPAN_FIELDS | _CLOCK_FIELDS | _EPOCH,
}
_FOREIGN_FIELDS = {"dayofweek", "dayofyear", "dayofmonth", "weekday", "year_month", "date", "time", "yyyy", "dd"}
_TRUNCATIONS = {*_CLOCK_FIELDS, "day", "week", "month", "quarter", "year", "decade"}
_SPAN_PARTS = ("years", "months", "weeks", "days", "hours", "mins", "secs")
_NEGATIVE = nodes.raising("justifying an interval that has a negative part", is_sure=False).sql("duckdb")
# Periods are half open, and either end may come first. With an unknown end, one may still be known to overlap.
_OVERLAPS = """CASE
    WHEN least($1, $2) IS NULL OR least($3, $4) IS NULL THEN NULL
    WHEN least($1, $2) > least($3, $4) AND least($1, $2) < greatest($3, $4) THEN TRUE
    WHEN least($1, $2) < least($3, $4) AND least($3, $4) < greatest($1, $2) THEN TRUE
    WHEN $1 IS NOT NULL AND $2 IS NOT NULL AND $3 IS NOT NULL AND $4 IS NOT NULL THEN least($1, $2) = least($3, $4)
END"""


def _unit(written: str) -> str:
    unit = written.lower()
    if unit in _FOREIGN_FIELDS:
        raise invalid(f'PostgreSQL has no unit "{unit}". It has year, month, day, dow, doy, week, hour and the like.')
    return intervals.UNITS.get(unit, unit)


def _extract(node: exp.Extract, scope: Scope) -> Value:
    """EXTRACT gives an exact number, and date_part a float."""
    is_float = bool(node.args.get("date_part"))
    if not isinstance(node.this, exp.Var | exp.Literal):
        scope.value(node.this)  # most often a unit without its quotes, which is no column
        raise unsupported("a unit that is not a plain quoted text")
    unit, value = _unit(node.name), scope.value(node.expression)
    if value.kind == Kind.OTHER:
        raise unsupported("a part of a value of this type")
    if value.kind not in _FIELDS:
        raise invalid(f"PostgreSQL cannot extract a part from a value of type {value.kind}. Cast it to a date first.")
    if is_float and value.kind == Kind.DATE:
        value = Value(nodes.cast(value.node, "TIMESTAMP"), TIMESTAMP)
    if unit not in _FIELDS[value.kind]:
        raise unsupported(f'the unit "{unit}" of a value of type {value.kind}')
    template, digits = _FIELDS[value.kind][unit]
    part = nodes.fill(template, value.node)
    return Value(nodes.cast(part, "DOUBLE"), FLOAT) if is_float else Value(part, Type(Kind.DECIMAL, digits))


def _date_trunc(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2 or arguments[1].kind not in (*MOMENTS, Kind.INTERVAL) or arguments[0].kind != Kind.LITERAL:
        return calls.from_catalog("date_trunc", arguments, scope)
    unit, value = _unit(formats.constant(arguments[0], "a unit")), arguments[1]
    if unit not in _TRUNCATIONS or (value.type == INTERVAL and unit == "week"):
        raise unsupported(f'date_trunc to the unit "{unit}"')
    cut = nodes.call("date_trunc", nodes.string(unit), value.node)
    return Value(cut, _ZONED if value.kind == Kind.DATE else value.type)


def make_interval(node: exp.Anonymous, scope: Scope) -> Value:
    """Its arguments are nearly always given by name."""
    spans = [intervals.constant("0").node]
    for name, written in zip(_SPAN_PARTS, node.expressions, strict=False):
        if isinstance(written, exp.Kwarg | exp.PropertyEQ):
            name, written = written.name.lower(), written.expression
        amount = argument(scope.value(written), "float" if name == "secs" else "int")
        if amount is None or name not in _SPAN_PARTS:
            raise unsupported("make_interval with these arguments")
        spans.append(nodes.call(f"to_{intervals.UNITS[name]}s", amount.node))
    return Value(nodes.joined(exp.Add, spans), INTERVAL)


def _justified(names: tuple[str, ...], arguments: list[Value], scope: Scope) -> Value:
    """Carries hours into days, and days into months."""
    if len(arguments) != 1 or not (span := argument(arguments[0], "interval")):
        raise invalid("The justify functions take one interval.")
    node = nodes.let("span", span.node, f"CASE WHEN contains(CAST(span AS TEXT), '-') THEN {_NEGATIVE} ELSE span END")
    for name in names:
        size, bigger = {"hour": (24, "day"), "day": (30, "month")}[name]
        carried = f"CAST({name}(span) // {size} AS INTEGER)"
        node = nodes.let("span", node, f"span + to_{bigger}s({carried}) - to_{name}s({carried} * {size})")
    return Value(node, INTERVAL)


def _overlaps(node: exp.Overlaps, scope: Scope) -> Value:
    ends: list[Value] = []
    for period in (row(node.this), row(node.expression)):
        if len(period) != 2:
            raise invalid("OVERLAPS takes a start and an end on each side, in brackets.")
        start, end = scope.values(period)
        ends += [start, calls.apply("+", [start.copy(), end], scope) if end.type == INTERVAL else end]
    moments, type = unified(ends)
    if type.kind not in (*MOMENTS, Kind.TIME):
        raise unsupported(f"OVERLAPS on values of type {type.kind}")
    return Value(nodes.fill(_OVERLAPS, *moments), BOOL)


def _timezone(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2 or not re.fullmatch(r"(?i)UTC|GMT|[a-z]+/[a-z_/]+", arguments[0].constant or ""):
        raise unsupported("a time zone that is neither UTC nor a name such as 'Europe/Moscow'")
    zone, moment = arguments[0].node, typed(arguments[1], _ZONED)
    if moment.kind not in MOMENTS:
        raise unsupported(f"a time zone on a value of type {moment.kind}")
    if moment.kind == Kind.TIMESTAMP:
        return Value(nodes.fill("timezone('UTC', timezone($1, $2))", zone, moment.node), _ZONED)
    return Value(nodes.fill("timezone($1, timezone('UTC', CAST($2 AS TIMESTAMP)))", zone, moment.node), TIMESTAMP)


HANDLERS: dict[type[exp.Expr], Handler] = {
    exp.Extract: _extract,
    exp.Interval: intervals.literal,
    exp.Overlaps: _overlaps,
    exp.AtTimeZone: lambda node, scope: _timezone(scope.values([node.args["zone"], node.this]), scope),
}
FUNCTIONS: dict[str, Function] = {
    "date_trunc": _date_trunc,
    "timezone": _timezone,
    "justify_hours": partial(_justified, ("hour",)),
    "justify_days": partial(_justified, ("day",)),
    "justify_interval": partial(_justified, ("hour", "day")),
}
