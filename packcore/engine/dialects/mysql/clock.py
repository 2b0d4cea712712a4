"""MySQL's TIME is also a length of time, of up to 838 hours either way. DuckDB's is only a time of day."""

import re

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.values import Kind, Type, Value, copied

_LONGEST = 838 * 3600 + 59 * 60 + 59
_SECONDS = "seconds"
"""The key in a length's `meta` of its seconds."""


def length(seconds: exp.Expr) -> Value:
    """One that is no time of day can still be compared and taken apart. Used otherwise, it is unsupported.

    MySQL cuts a longer one short. Generated dates often lie months apart, and nobody should fail by that.
    """
    too_long = nodes.raising("a TIME of over 838 hours", is_sure=False)
    held = nodes.fill(f"CASE WHEN abs($1) > {_LONGEST} THEN $2 ELSE CAST($1 AS BIGINT) END", seconds, too_long)
    node = nodes.fill(
        "CASE WHEN $1 < 0 OR $1 >= 86400 THEN $2 ELSE CAST(make_timestamp($1 * 1000000) AS TIME) END",
        copied(held),
        nodes.raising("a TIME that is negative or over 24 hours", is_sure=False),
    )
    node.meta[_SECONDS] = held
    return Value(node, Type(Kind.TIME))


def is_length(value: Value) -> bool:
    return _SECONDS in value.node.meta


def is_time(value: Value) -> bool:
    return value.kind == Kind.TIME or _written(value) is not None


def seconds(value: Value) -> exp.Expr:
    """Of a moment, those since its midnight."""
    if is_length(value):
        own: exp.Expr = value.node.meta[_SECONDS]
        return copied(own)
    if (written := _written(value)) is not None:
        return nodes.number(written)
    if value.kind in (Kind.TIME, Kind.TIMESTAMP, Kind.NULL):
        return nodes.fill("CAST(epoch(CAST($1 AS TIME)) AS BIGINT)", value.node)
    raise unsupported(f"a value of type {value.kind} as a time")


def _written(value: Value) -> int | None:
    """The seconds in a constant such as '1:30' or '36:00:00'."""
    found = re.fullmatch(r"(-?)(\d{1,3}):([0-5]?\d)(?::([0-5]?\d))?", value.constant or "")
    if found is None:
        return None
    hours, minutes, rest = (int(part or 0) for part in found.groups()[1:])
    return (-1 if found[1] else 1) * min(_LONGEST, hours * 3600 + minutes * 60 + rest)
