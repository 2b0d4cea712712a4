"""MySQL's intervals, units and date formats."""

import re
from functools import partial

from sqlglot import exp

from packcore.engine.dialects import calls, formats, nodes
from packcore.engine.dialects.mysql import clock
from packcore.engine.dialects.mysql.conversions import as_moment, as_text, as_whole
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Function, Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import BIGINT, DATE, INTEGERS, INTERVAL, TEXT, TIMESTAMP, Kind, Value

_CALENDAR_UNITS = ("day", "week", "month", "quarter", "year")
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_CODES = {
    **{code: f"%{code}" for code in "abdfHIjmpSwYy%"},
    "c": "%-m",
    "e": "%-d",
    "h": "%I",
    "i": "%M",
    "k": "%-H",
    "l": "%-I",
    "M": "%B",
    "s": "%S",
    "W": "%A",
    "r": "%I:%M:%S %p",
    "T": "%H:%M:%S",
    "U": "%U",
    "v": "%V",
    "x": "%G",
    "D": "CAST(day($1) AS TEXT) || CASE WHEN day($1) IN (1, 21, 31) THEN 'st' WHEN day($1) IN (2, 22) THEN 'nd' "
    "WHEN day($1) IN (3, 23) THEN 'rd' ELSE 'th' END",
}


def _interval(node: exp.Interval, scope: Scope) -> Value:
    unit = node.text("unit").lower()
    if not unit or (unit.removesuffix("s") in (*_SECONDS, *_MONTHS) and unit.endswith("s")):
        raise invalid("In MySQL an interval is a number and a unit in the singular, such as INTERVAL 3 DAY.")
    amount = scope.value(node.this)
    if amount.constant is not None and amount.constant.lstrip("-").isdigit():
        amount = Value(nodes.number(amount.constant), BIGINT)
    if unit not in (*_SECONDS, *_MONTHS) or (amount.kind not in INTEGERS and (unit == "second" or amount.constant)):
        raise unsupported(f'"{node.sql("mysql")}"')
    return _span(amount, unit)


def _span(amount: Value, unit: str) -> Value:
    return Value(nodes.call(f"to_{unit}s", nodes.cast(as_whole(amount).node, "INTEGER")), INTERVAL)


def shifted(start: Value, span: Value, operator: type[exp.Expr]) -> Value:
    """Whole days added to a date give a date."""
    moment = as_moment(start)
    end = nodes.binary(operator, moment.node, span.node)
    if moment.type == DATE and span.node.name[len("to_") : -1] in _CALENDAR_UNITS:
        return Value(nodes.cast(end, "DATE"), DATE)
    return Value(end, TIMESTAMP)


def _shift(name: str, operator: type[exp.Expr], arguments: list[Value], scope: Scope) -> Value:
    takes_days = name in ("adddate", "subdate")
    if len(arguments) != 2 or (arguments[1].type != INTERVAL and not takes_days):
        raise invalid(f"{name.upper()} takes a date and an interval, such as INTERVAL 1 DAY.")
    start, span = arguments
    return shifted(start, span if span.type == INTERVAL else _span(span, "day"), operator)


def by_unit(node: exp.Anonymous, scope: Scope) -> Value:
    """TIMESTAMPDIFF and TIMESTAMPADD, whose first argument only looks like a column."""
    if len(node.expressions) != 3:
        raise invalid(f"{node.name.upper()} takes a unit and two more arguments.")
    unit = node.expressions[0].name.lower()
    if unit not in (*_SECONDS, *_MONTHS):
        raise unsupported(f'the unit "{unit}"')
    first, second = scope.values(node.expressions[1:])
    if node.name.lower() == "timestampadd":
        return shifted(second, _span(first, unit), exp.Add)
    start, end = (nodes.cast(as_moment(value).node, "TIMESTAMP") for value in (first, second))
    if unit in _SECONDS:
        return Value(nodes.fill(f"(epoch_us($2) - epoch_us($1)) // {_SECONDS[unit] * 10**6}", start, end), BIGINT)
    # A month is whole once its day and time come round again: from January 31, February has none.
    months = (
        "date_diff('month', $1, $2) + CASE"
        " WHEN $2 > $1 AND strftime($2, '%d%H%M%S%f') < strftime($1, '%d%H%M%S%f') THEN -1"
        " WHEN $2 < $1 AND strftime($2, '%d%H%M%S%f') > strftime($1, '%d%H%M%S%f') THEN 1 ELSE 0 END"
    )
    return Value(nodes.fill(f"({months}) // {_MONTHS[unit]}", start, end), BIGINT)


def _extract(node: exp.Extract, scope: Scope) -> Value:
    unit = node.name.lower()
    if unit not in (*_SECONDS, *_MONTHS, "year_month"):
        raise unsupported(f'the unit "{unit}"')
    moment = scope.value(node.expression)
    if unit == "year_month":
        return Value(nodes.fill("year($1) * 100 + month($1)", as_moment(moment).node), BIGINT)
    return calls.apply(unit, [moment], scope)


def _date_format(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2:
        raise invalid("DATE_FORMAT takes a date and a format.")
    pieces = formats.percent_codes(formats.constant(arguments[1], "a date format"), _CODES)
    return Value(formats.formatted(as_moment(arguments[0]).node, pieces), TEXT)


def _time_format(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2:
        raise invalid("TIME_FORMAT takes a time and a format.")
    time, format = arguments
    if re.search("%[^fHhIiklprSsT]", formats.constant(format, "a time format")):
        raise unsupported("TIME_FORMAT with a part of a date")
    if clock.is_time(time):
        of_day = time.node if time.kind == Kind.TIME else clock.length(clock.seconds(time)).node
        time = Value(nodes.fill("CAST('2000-01-01' AS DATE) + $1", of_day), TIMESTAMP)
    return _date_format([time, format], scope)


def _str_to_date(arguments: list[Value], scope: Scope) -> Value:
    """Where DuckDB reads nothing, MySQL may still read a part."""
    if len(arguments) != 2:
        raise invalid("STR_TO_DATE takes a text and a format.")
    format = "".join(formats.percent_codes(formats.constant(arguments[1], "a date format"), _CODES))
    if "$1" in format or not all(re.search(part, format) for part in ("%Y", "%-?[mbB]", "%-?d")):
        raise unsupported("STR_TO_DATE with a format that lacks the year, the month or the day")
    moment = nodes.call("strptime", as_text(arguments[0]).node, nodes.string(format))
    return Value(moment, TIMESTAMP) if re.search("%-?[HIMS]", format) else Value(nodes.cast(moment, "DATE"), DATE)


def _week(arguments: list[Value], scope: Scope) -> Value:
    weeks = {
        "0": "CAST(strftime($1, '%U') AS INTEGER)",
        "1": "CASE WHEN isoyear($1) < year($1) THEN 0 WHEN isoyear($1) > year($1) THEN 53 ELSE week($1) END",
        "3": "week($1)",
        "5": "CAST(strftime($1, '%W') AS INTEGER)",
    }
    mode = arguments[1].node.name if len(arguments) == 2 else "0"
    if mode not in weeks or len(arguments) not in (1, 2):
        raise unsupported("this mode of WEEK")
    return Value(nodes.fill(weeks[mode], as_moment(arguments[0]).node), BIGINT)


def _datediff(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2:
        raise invalid("In MySQL, DATEDIFF takes two dates and no unit.")
    end, start = (nodes.cast(as_moment(value).node, "DATE") for value in arguments)
    return Value(nodes.binary(exp.Sub, end, start), BIGINT)


HANDLERS: dict[type[exp.Expr], Handler] = {exp.Interval: _interval, exp.Extract: _extract}
FUNCTIONS: dict[str, Function] = {
    **{name: partial(_shift, name, exp.Add) for name in ("date_add", "adddate")},
    **{name: partial(_shift, name, exp.Sub) for name in ("date_sub", "subdate")},
    "date_format": _date_format,
    "datediff": _datediff,
    "str_to_date": _str_to_date,
    "time_format": _time_format,
    "week": _week,
}
