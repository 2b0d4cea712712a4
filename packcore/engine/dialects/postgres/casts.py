"""Casts that are asked for, and those that storing a value in a column implies."""

from functools import partial

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.postgres import constants
from packcore.engine.dialects.postgres.conversions import as_interval, as_text, trimmed, typed
from packcore.engine.dialects.postgres.types import MONEY, held_as, storage, type_of
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Function, Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import (
    BIGINT,
    DATE,
    FLOAT,
    FREE_DECIMAL,
    INT,
    INTEGERS,
    MOMENTS,
    NUMBERS,
    NUMERIC,
    TEXT,
    TEXTS,
    UUID,
    Kind,
    Type,
    Value,
    sizes_of,
)
from packcore.engine.schema import sequence_key

_FOREIGN_TYPES = {"datetime", "tinyint", "signed", "unsigned", "number", "varchar2"}
_ISO_MOMENT = r"\s*\d{4}-\d\d?-\d\d?([ T]\d\d?:\d\d(:\d\d(\.\d{1,6})?)?)?\s*"
_SPELLINGS = {
    **dict.fromkeys(MOMENTS, _ISO_MOMENT),
    Kind.TIME: r"\s*\d\d?:\d\d(:\d\d(\.\d{1,6})?)?\s*",
    Kind.INTERVAL: r"(?i)(\s*-?\d+\s*(year|month|mon|week|day|hour|minute|min|second|sec)s?)*\s*(\d+:\d\d:\d\d)?",
    Kind.BOOL: "(?i)t|f|true|false|1|0",
}


def _cast(node: exp.Cast, scope: Scope) -> Value:
    nodes.require_only(node, "this", "to")
    declared = _declared(node.to, scope)
    type, sizes = type_of(declared), sizes_of(declared)
    value = converted(scope.value(node.this), type)
    if type.kind in TEXTS and (length := sizes[0] if sizes else type.size):
        return Value(nodes.call("left", value.node, nodes.number(length)), type)
    if type.kind == Kind.DECIMAL and sizes:
        return Value(nodes.cast(value.node, storage(declared)), type)
    if type.kind in (Kind.TIMESTAMP, Kind.ZONED) and sizes == [0]:
        return Value(nodes.fill("date_trunc('second', $1 + to_milliseconds(500))", value.node), type)
    if (sizes and type.kind in (*MOMENTS, Kind.TIME, Kind.INTERVAL)) or isinstance(declared.this, exp.Interval):
        raise unsupported(f"a cast to {declared.sql('postgres')}")
    return value


def _declared(written: exp.DataType, scope: Scope) -> exp.DataType:
    if not isinstance(written, exp.DataType):
        raise unsupported(f"a cast to {written.sql('postgres')}")
    name = sequence_key(written.sql()) if written.this == exp.DType.USERDEFINED else written.sql().lower()
    if name in scope.schema.enums:
        return scope.schema.enums[name]
    if name in _FOREIGN_TYPES and name not in scope.schema.domains:
        raise invalid(f"PostgreSQL has no type {name}.")
    if written.this == exp.DType.USERDEFINED:
        raise unsupported(f"a cast to {name}")
    return written


def converted(value: Value, type: Type) -> Value:
    """A cast, apart from the length or the precision that it may enforce."""
    value = typed(value, type)
    if type.kind in TEXTS:
        return Value(as_text(value).node, type)
    if value.kind in TEXTS:
        return _parsed(trimmed(value), type)
    if value.type == MONEY and type.kind == Kind.DECIMAL:
        value = Value(value.node, Type(Kind.DECIMAL, 2))
    if value.kind in NUMBERS and type.kind in NUMBERS:
        return _number(value, type)
    if value.type == type:
        return value
    if (value.kind, type.kind) == (Kind.TIME, Kind.INTERVAL):
        return as_interval(value)
    if (value.kind, type.kind) == (Kind.INTERVAL, Kind.TIME):
        return Value(nodes.fill("CAST('00:00:00' AS TIME) + $1", value.node), type)
    if _is_plain_cast(value.type, type):
        return Value(nodes.cast(value.node, held_as(type)), type)
    if {value.kind, type.kind} & {Kind.OTHER, Kind.ARRAY}:
        raise unsupported(f"this cast from {value.kind} to {type.kind}")
    raise invalid(f"PostgreSQL cannot cast {value.kind} to {type.kind}.")


def _is_plain_cast(source: Type, target: Type) -> bool:
    if source.element and target.element:
        kinds = {source.element.kind, target.element.kind}
        return len(kinds) == 1 or Kind.NULL in kinds or kinds <= {*INTEGERS, Kind.TEXT, Kind.DATE}
    return (
        {source.kind, target.kind} <= {*MOMENTS}
        or {source.kind, target.kind} == {Kind.BOOL, Kind.INT}
        or (source.kind in (Kind.TIMESTAMP, Kind.ZONED) and target.kind == Kind.TIME)
        or (source.kind in (*INTEGERS, Kind.DECIMAL) and target == MONEY)
    )


def _number(value: Value, type: Type) -> Value:
    """An exact number's half rounds away from zero, and a float's to the even integer, as in DuckDB."""
    if type.kind == Kind.DECIMAL and value.kind == Kind.REAL:
        value = Value(nodes.fill("CAST(printf('%.6g', $1) AS DOUBLE)", value.node), NUMERIC)
    elif type.kind == Kind.DECIMAL and value.kind == Kind.FLOAT:
        value = Value(value.node, NUMERIC)
    if type == FREE_DECIMAL:
        is_whole = value.kind in INTEGERS
        return Value(nodes.cast(value.node, "DECIMAL(38, 0)"), Type(Kind.DECIMAL)) if is_whole else value
    is_rounded = value.kind == Kind.NUMERIC and type.kind in (*INTEGERS, Kind.DECIMAL)
    node = nodes.rounded(value, nodes.number(type.size)) if is_rounded else value.node
    return Value(nodes.cast(node, held_as(type)), type)


def _parsed(text: exp.Expr, type: Type) -> Value:
    """A text that varies by row. DuckDB would read more spellings than PostgreSQL, and some of them otherwise."""
    if type.kind in NUMBERS:
        spelling = constants.WHOLE if type.kind in INTEGERS else constants.NUMBER
    elif type.kind == Kind.ENUM or type == UUID:
        return Value(nodes.cast(text, held_as(type)), type)
    elif type.kind not in _SPELLINGS:
        raise unsupported(f"a cast from text to {type.kind}")
    else:
        spelling = _SPELLINGS[type.kind]
    problem = nodes.raising(f"a cast to {type.kind} of a text that is no plain {type.kind}", type.kind in INTEGERS)
    checked = nodes.fill(
        "CASE WHEN NOT regexp_full_match($1, $2) THEN $3 ELSE $1 END", text, nodes.string(spelling), problem
    )
    return Value(nodes.cast(checked, held_as(type)), type)


def assigned(value: Value, type: Type) -> exp.Expr:
    if value.kind == Kind.NULL or (value.node.is_int and type.kind in NUMBERS):
        return value.node
    value = typed(value, type)
    needs_cast = value.kind in TEXTS or Kind.BOOL in (value.kind, type.kind)
    if needs_cast and type.kind not in (*TEXTS, value.kind, Kind.OTHER):
        raise invalid(f"A column of type {type.kind} cannot take a value of type {value.kind}. Cast it.")
    if type.kind == Kind.CHAR:
        return nodes.string(value.constant.rstrip(" ")) if value.constant else trimmed(converted(value, type))
    return value.node if value.kind in NUMBERS and type == MONEY else converted(value, type).node


def _called(type: Type, arguments: list[Value], scope: Scope) -> Value:
    """A type's name also works as a function."""
    if len(arguments) != 1:
        raise invalid(f"A conversion to {type.kind} takes one value.")
    return converted(arguments[0], type)


HANDLERS: dict[type[exp.Expr], Handler] = {exp.Cast: _cast}
FUNCTIONS: dict[str, Function] = {
    name: partial(_called, type)
    for name, type in {"date": DATE, "text": TEXT, "int4": INT, "int8": BIGINT, "float8": FLOAT}.items()
}
