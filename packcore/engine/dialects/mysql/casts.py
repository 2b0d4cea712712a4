"""CAST and CONVERT, which take only a few types, and cut a value to fit."""

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.mysql.conversions import as_moment, as_number, as_text, as_whole
from packcore.engine.dialects.mysql.types import storage, type_of
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import (
    BIGINT,
    INTEGERS,
    MOMENTS,
    TEXT,
    Kind,
    Type,
    Value,
    sizes_of,
)


def _cast(node: exp.Cast, scope: Scope) -> Value:
    value, type = scope.value(node.this), type_of(node.to)
    if node.to.this == exp.DType.BINARY and not node.to.expressions:
        return Value(nodes.binary(exp.Collate, as_text(value).node, exp.var("C")), TEXT)
    if node.to.this in (exp.DType.TEXT, exp.DType.BOOLEAN):
        raise invalid(f"MySQL cannot cast to {node.to.sql()}. Use CHAR, SIGNED, DECIMAL, DATE or DATETIME.")
    if node.to.this == exp.DType.UBIGINT:
        whole = as_whole(value).node
        return Value(nodes.cast(nodes.cast(whole, "UBIGINT"), "BIGINT"), BIGINT)
    if type.kind in INTEGERS and node.to.this != exp.DType.YEAR:
        return as_whole(value)
    if type.kind == Kind.TEXT:
        text = as_text(value).node
        return Value(
            nodes.call("left", text, *map(nodes.number, sizes_of(node.to))) if node.to.expressions else text, TEXT
        )
    if type.kind == Kind.DECIMAL:
        return Value(_clamped(as_number(value), node.to, type), type)
    if type.kind in (*MOMENTS, Kind.FLOAT):
        converted = as_number(value) if type.kind == Kind.FLOAT else as_moment(value)
        return Value(nodes.cast(converted.node, storage(node.to)), type)
    if type.kind == Kind.TIME and value.kind in (Kind.TIMESTAMP, Kind.TIME, Kind.LITERAL):
        return Value(nodes.cast(value.node, "TIME"), type)
    raise unsupported(f"a cast from {value.kind} to {node.to.sql('mysql')}")


def _clamped(value: Value, declared: exp.DataType, type: Type) -> exp.Expr:
    """A number that is too big for the decimal becomes the biggest that fits."""
    whole_digits = min(38, [*sizes_of(declared), 10][0]) - type.size
    most = nodes.number(f"{'9' * whole_digits or 0}.{'9' * type.size}".rstrip("."))
    exact = nodes.cast(nodes.rounded(value, nodes.number(type.size)), f"DECIMAL(38, {type.size})")
    return nodes.fill("CASE WHEN $1 > $2 THEN $2 WHEN $1 < -$2 THEN -$2 ELSE $1 END", exact, most)


HANDLERS: dict[type[exp.Expr], Handler] = {exp.Cast: _cast}
