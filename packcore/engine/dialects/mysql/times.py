"""MySQL's functions of times."""

from functools import partial

from sqlglot import exp

from packcore.engine.dialects import calls, nodes
from packcore.engine.dialects.mysql import clock
from packcore.engine.dialects.mysql.conversions import as_moment, as_number
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.rules import Function
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import BIGINT, INTEGERS, TIMESTAMP, Kind, Value

_PARTS = {"hour": "abs($1) // 3600", "minute": "abs($1) // 60 % 60", "second": "abs($1) % 60", "time_to_sec": "$1"}


def _part(name: str, arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) == 1 and (clock.is_time(arguments[0]) or name == "time_to_sec"):
        return Value(nodes.fill(_PARTS[name], clock.seconds(arguments[0])), BIGINT)
    return calls.from_catalog(name, arguments, scope)


def _time(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) == 1 and arguments[0].kind != Kind.TIME and clock.is_time(arguments[0]):
        return clock.length(clock.seconds(arguments[0]))
    return calls.from_catalog("time", arguments, scope)


def _timestamp(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2:
        return calls.from_catalog("timestamp", arguments, scope)
    return _later(exp.Add, *arguments)


def _later(operator: type[exp.Expr], moment: Value, time: Value) -> Value:
    start = nodes.cast(as_moment(moment).node, "TIMESTAMP")
    return Value(nodes.binary(operator, start, nodes.call("to_seconds", clock.seconds(time))), TIMESTAMP)


def _addtime(name: str, operator: type[exp.Expr], arguments: list[Value], scope: Scope) -> Value:
    match arguments:
        case [start, time] if clock.is_time(start) and clock.is_time(time):
            return clock.length(nodes.binary(operator, clock.seconds(start), clock.seconds(time)))
        case [start, time] if as_moment(start).kind == Kind.TIMESTAMP and clock.is_time(time):
            return _later(operator, start, time)
    raise unsupported(calls.signature(name, arguments))


def _timediff(arguments: list[Value], scope: Scope) -> Value:
    match arguments:
        case [end, start] if clock.is_time(end) and clock.is_time(start):
            return clock.length(nodes.binary(exp.Sub, clock.seconds(end), clock.seconds(start)))
        case [end, start] if as_moment(end).kind == as_moment(start).kind == Kind.TIMESTAMP:
            return clock.length(nodes.fill("epoch($1) - epoch($2)", as_moment(end).node, as_moment(start).node))
    raise unsupported(calls.signature("timediff", arguments))


def _made(name: str, arguments: list[Value], scope: Scope) -> Value:
    numbers = list(map(as_number, arguments))
    parts = [number.node for number in numbers]
    if all(number.kind in INTEGERS for number in numbers):
        if (name, len(parts)) == ("sec_to_time", 1):
            return clock.length(parts[0])
        if (name, len(parts)) == ("maketime", 3):
            total = "$1 * 3600 + CASE WHEN $1 < 0 THEN -1 ELSE 1 END * ($2 * 60 + $3)"
            return clock.length(
                nodes.fill(f"CASE WHEN $2 BETWEEN 0 AND 59 AND $3 BETWEEN 0 AND 59 THEN {total} END", *parts)
            )
    raise unsupported(calls.signature(name, arguments))


FUNCTIONS: dict[str, Function] = {
    **{name: partial(_part, name) for name in _PARTS},
    **{name: partial(_made, name) for name in ("sec_to_time", "maketime")},
    "addtime": partial(_addtime, "addtime", exp.Add),
    "subtime": partial(_addtime, "subtime", exp.Sub),
    "time": _time,
    "timediff": _timediff,
    "timestamp": _timestamp,
}
