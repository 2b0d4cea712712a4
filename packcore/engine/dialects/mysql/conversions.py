"""MySQL converts anything to anything: booleans and dates to numbers, texts to numbers and to dates."""

import re
from datetime import datetime

from sqlglot import exp

from packcore.engine.dialects import arithmetic, nodes
from packcore.engine.dialects.mysql import clock
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.values import (
    BIGINT,
    DATE,
    FLOAT,
    INT,
    INTEGERS,
    MOMENTS,
    NULL,
    NUMBERS,
    TEXT,
    TEXTS,
    TIMESTAMP,
    Kind,
    Type,
    Value,
    widest,
)

_PUNCTUATED = re.compile(
    r"\s*(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T]+(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d{1,6}))?)?)?)?\s*"
)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)())?")
_WORDS = (*TEXTS, Kind.ENUM)


def as_number(value: Value) -> Value:
    if value.kind in NUMBERS:
        return value
    if value.kind in (Kind.BOOL, Kind.NULL):
        return Value(nodes.cast(value.node, "INTEGER"), INT)
    if value.constant is not None:
        leading = re.match(arithmetic.LEADING_NUMBER, value.constant)
        return Value(nodes.cast(nodes.number(float(leading[0]) if leading else 0), "DOUBLE"), FLOAT)
    if value.kind in TEXTS:
        template = f"CAST(regexp_replace(regexp_extract($1, '^{arithmetic.LEADING_NUMBER}'), '^$', '0') AS DOUBLE)"
        return Value(nodes.fill(template, value.node), FLOAT)
    if value.kind in MOMENTS:
        format = "%Y%m%d" if value.kind == Kind.DATE else "%Y%m%d%H%M%S"
        return Value(nodes.cast(nodes.call("strftime", value.node, nodes.string(format)), "BIGINT"), BIGINT)
    if value.kind == Kind.ENUM and value.type.labels:
        labels = nodes.call("list_value", *map(nodes.string, value.type.labels))
        return Value(nodes.call("list_position", labels, as_text(value).node), INT)
    raise unsupported(f"a value of type {value.kind} as a number")


def as_text(value: Value) -> Value:
    if value.kind in TEXTS:
        return value
    if value.kind == Kind.FLOAT:
        return Value(arithmetic.float_text(value.node), TEXT)
    if value.kind == Kind.BOOL or value.kind in NUMBERS:
        return Value(arithmetic.digits_text(as_number(value)), TEXT)
    if value.kind in (Kind.OTHER, Kind.INTERVAL):
        raise unsupported(f"a value of type {value.kind} as a text")
    return Value(nodes.cast(value.node, "VARCHAR"), TEXT)


def as_moment(value: Value) -> Value:
    """A constant that is no date is an error in some versions and places, and NULL in others."""
    if value.kind in MOMENTS:
        return value
    if isinstance(value.node, exp.Literal):
        moment = _moment_in(value.node.name)
        if moment is None:
            raise unsupported(f"{value.node.sql()} as a date")
        has_time = len(value.node.name.strip()) > len("2000-01-01")
        text, type = (str(moment), TIMESTAMP) if has_time else (str(moment.date()), DATE)
        return Value(nodes.cast(nodes.string(text), type.kind.name), type)
    if value.kind in INTEGERS:
        return Value(nodes.fill("CAST(try_strptime(CAST($1 AS TEXT), '%Y%m%d') AS DATE)", value.node), DATE)
    if value.kind in (*TEXTS, Kind.NULL):
        return Value(nodes.fill("TRY_CAST($1 AS TIMESTAMP)", value.node), TIMESTAMP)
    raise unsupported(f"a value of type {value.kind} as a date")


def _moment_in(text: str) -> datetime | None:
    match = _PUNCTUATED.fullmatch(text) or _COMPACT.fullmatch(text)
    if match is None:
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    try:
        return datetime(year, month, day, hour, minute, second, int((match[7] or "").ljust(6, "0")))
    except ValueError:
        return None


def as_whole(value: Value) -> Value:
    number = as_number(value)
    if number.kind in INTEGERS:
        return number
    if value.kind in TEXTS:
        return Value(nodes.fill("CAST(trunc($1) AS BIGINT)", number.node), BIGINT)
    is_exact = number.kind != Kind.FLOAT
    return Value(nodes.cast(nodes.rounded(number, nodes.number(0)) if is_exact else number.node, "BIGINT"), BIGINT)


def argument(value: Value, wanted: str) -> Value | None:
    match wanted:
        case "any":
            return value
        case "text":
            return as_text(value)
        case "number":
            return as_number(value)
        case "float":
            return Value(nodes.cast(as_number(value).node, "DOUBLE"), FLOAT)
        case "int":
            return value if value.node.is_int else Value(nodes.cast(as_whole(value).node, "INTEGER"), INT)
        case "moment":
            return as_moment(value)
    return value if value.kind == wanted.removeprefix("varying ") else None


def condition(value: Value) -> exp.Expr:
    if value.kind == Kind.BOOL:
        return value.node
    return nodes.binary(exp.NEQ, nodes.settled(as_number(value)), nodes.number(0))


def comparable(values: list[Value]) -> list[exp.Expr]:
    kinds = {value.kind for value in values} - {Kind.NULL}
    if Kind.TIME in kinds and all(map(clock.is_time, values)):
        return list(map(clock.seconds, values))
    if Kind.ENUM not in kinds and Kind.NUMERIC not in kinds and len(kinds) <= 1:
        return [value.node for value in values]
    if kinds <= {*_WORDS}:
        return [as_text(value).node for value in values]
    if kinds <= {Kind.TIME, Kind.LITERAL}:
        return [nodes.cast(value.node, "TIME") for value in values]
    if kinds & {*MOMENTS} and all(
        value.kind not in (*NUMBERS, Kind.BOOL) or _is_date_number(value) for value in values
    ):
        return [_surely_moment(value) for value in values]
    numbers = [as_number(as_moment(value) if kinds & {*MOMENTS} and value.kind in TEXTS else value) for value in values]
    if Kind.NUMERIC in kinds:
        return [nodes.settled(value) if value.kind != Kind.FLOAT else value.node for value in numbers]
    return [value.node for value in numbers]


def _surely_moment(value: Value) -> exp.Expr:
    """Compared with a date, a text that is none is an error in some versions, and the earliest date in others."""
    if value.kind not in TEXTS or value.constant is not None:
        return as_moment(value).node
    doubt = nodes.raising("a comparison of a date with a text that is no date", is_sure=False)
    return nodes.fill("CASE WHEN $1 IS NOT NULL THEN coalesce(TRY_CAST($1 AS TIMESTAMP), $2) END", value.node, doubt)


def _is_date_number(value: Value) -> bool:
    return value.node.is_int and _moment_in(value.node.name) is not None


def unified(values: list[Value]) -> tuple[list[exp.Expr], Type]:
    types = [value.type for value in values if value.kind != Kind.NULL] or [NULL]
    kinds = {type.kind for type in types}
    if kinds <= {*NUMBERS, Kind.BOOL} and kinds != {Kind.BOOL}:
        numbers = [value if value.kind == Kind.NULL else as_number(value) for value in values]
        return [value.node for value in numbers], widest([v.type for v in numbers if v.kind != Kind.NULL], NUMBERS)
    if kinds <= {*MOMENTS}:
        return [value.node for value in values], widest(types, MOMENTS)
    if len(kinds) == 1 and not kinds & {*_WORDS}:
        return [value.node for value in values], types[0]
    return [as_text(value).node for value in values], TEXT


def assigned(value: Value, type: Type) -> exp.Expr:
    if value.kind == Kind.NULL:
        return value.node
    if type.kind in MOMENTS:
        return as_moment(value).node if isinstance(value.node, exp.Literal) or value.kind in NUMBERS else value.node
    if type.kind == Kind.ENUM:
        return _label(value, type.labels)
    if type.kind in _WORDS:
        return as_text(value).node
    if value.kind == Kind.NUMERIC and type.kind in (*INTEGERS, Kind.DECIMAL):
        return nodes.rounded(value, nodes.number(type.size))
    return value.node


def _label(value: Value, labels: tuple[str, ...]) -> exp.Expr:
    """An enum takes a label in any case, or its number."""
    text = as_text(value)
    if text.constant in labels:
        return text.node
    spellings = {str(place): label for place, label in enumerate(labels, 1)}
    spellings |= {} if value.kind in NUMBERS else {label.lower(): label for label in labels}
    branches = [exp.If(this=nodes.string(spelling), true=nodes.string(label)) for spelling, label in spellings.items()]
    misfit = nodes.fill(
        "CASE WHEN $1 IS NOT NULL THEN $2 END",
        text.node.copy(),
        nodes.raising("a value that its ENUM does not list", is_sure=True),
    )
    return exp.Case(this=nodes.fill("lower(rtrim($1, ' '))", text.node), ifs=branches, default=misfit)


def shown(value: Value) -> Value:
    """A quotient keeps spare digits while it is computed with, and loses them here."""
    if value.kind != Kind.NUMERIC or isinstance(value.node, exp.Round):
        return value
    return Value(nodes.rounded(value, nodes.number(value.type.size)), value.type)
