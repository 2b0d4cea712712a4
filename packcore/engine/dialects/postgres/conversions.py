"""What PostgreSQL converts unasked: a quoted constant to anything, and a value to a wider one of its kind."""

from sqlglot import exp

from packcore.engine.dialects import arithmetic, nodes
from packcore.engine.dialects.postgres import constants
from packcore.engine.dialects.postgres.types import MONEY, held_as
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import (
    BOOL,
    INTEGERS,
    MOMENTS,
    NULL,
    NUMBERS,
    TEXT,
    TEXTS,
    UUID,
    Kind,
    Type,
    Value,
    widest,
)
from packcore.verdict import Rejected

UNTYPED = (Kind.NULL, Kind.LITERAL)
_EXACT = (Kind.DECIMAL, Kind.NUMERIC)
_FAMILIES = (NUMBERS, MOMENTS, TEXTS, (Kind.TIME, Kind.INTERVAL))
# A parameter in the catalog: the kinds that it takes, and what an untyped constant becomes there.
_PARAMETERS: dict[str, tuple[tuple[Kind, ...], Kind | None]] = {
    "int": ((Kind.INT,), Kind.INT),
    "bigint": (INTEGERS, Kind.BIGINT),
    "numeric": ((*INTEGERS, *_EXACT), Kind.DECIMAL),
    "float": (NUMBERS, Kind.FLOAT),
    "text": (TEXTS, Kind.TEXT),
    "boolean": ((Kind.BOOL,), Kind.BOOL),
    "date": ((Kind.DATE,), Kind.DATE),
    "timestamp": ((Kind.DATE, Kind.TIMESTAMP), Kind.TIMESTAMP),
    "timestamptz": (MOMENTS, Kind.ZONED),
    "time": ((Kind.TIME,), Kind.TIME),
    "interval": ((Kind.INTERVAL, Kind.TIME), Kind.INTERVAL),
    "number": (NUMBERS, None),
    "array": ((Kind.ARRAY,), None),
}


def typed(value: Value, type: Type) -> Value:
    """Gives NULL or a quoted constant a type, and leaves any other value its own."""
    if value.kind == Kind.NULL:
        return Value(nodes.cast(value.node, held_as(type)), type)
    if value.kind == Kind.LITERAL:
        return Value(value.node, TEXT) if value.constant is None else constants.read(value.constant, type)
    return value


def trimmed(value: Value) -> exp.Expr:
    """A text, without the spaces that pad a `char(n)`."""
    return nodes.call("rtrim", value.node, nodes.string(" ")) if value.kind == Kind.CHAR else value.node


def padded(value: Value) -> exp.Expr:
    is_short = value.kind == Kind.CHAR and value.type.size
    return nodes.call("rpad", value.node, nodes.number(value.type.size), nodes.string(" ")) if is_short else value.node


def as_text(value: Value) -> Value:
    """As a cast to `text` spells it."""
    node = value.node
    if value.kind in TEXTS:
        return Value(trimmed(value), TEXT)
    if value.kind in _EXACT:
        return Value(arithmetic.exact_text(value), TEXT)
    if value.kind in (Kind.REAL, Kind.FLOAT):
        return Value(arithmetic.float_text(node), TEXT)
    if value.kind == Kind.ZONED:
        return Value(nodes.fill("CAST($1 AS TEXT) || '+00'", node), TEXT)
    if value.kind == Kind.INTERVAL:
        return Value(nodes.fill(_INTERVAL_TEXT, node), TEXT)
    if value.type.element and value.type.element.kind in INTEGERS:
        return Value(nodes.fill("translate(CAST($1 AS TEXT), '[] ', '{}')", node), TEXT)
    if value.kind in (Kind.ARRAY, Kind.OTHER) and value.type != UUID:
        raise unsupported(f"a value of type {value.kind} as a text")
    return Value(nodes.cast(node, "VARCHAR"), TEXT)


_INTERVAL_TEXT = (
    r"regexp_replace(regexp_replace(replace(CAST($1 AS TEXT), 'month', 'mon'), '(-1 [a-z]+)', '\1s', 'g'), "
    r"'(-\d+ [a-z]+ )(\d)', '\1+\2', 'g')"
)


def as_interval(value: Value) -> Value:
    if value.kind != Kind.TIME:
        return value
    return Value(nodes.fill("to_microseconds(epoch_us($1))", value.node), Type(Kind.INTERVAL))


def argument(value: Value, wanted: str) -> Value | None:
    """`=kind` takes that kind alone."""
    if wanted == "any":
        return value
    if wanted.startswith("="):
        return value if value.kind == wanted[1:] else None
    kinds, target = _PARAMETERS[wanted]
    if target is None:
        return value if value.kind in kinds else None
    value = typed(value, Type(target))
    if value.kind not in kinds:
        return None
    if target == Kind.TEXT:
        return as_text(value)
    if target == Kind.INTERVAL:
        return as_interval(value)
    if target == Kind.DECIMAL:
        return value if value.kind in _EXACT else Value(nodes.cast(value.node, "DECIMAL(38, 0)"), Type(target))
    # DuckDB gives many an integer more bits than its own functions then take.
    is_ready = value.node.is_int if target in INTEGERS else value.kind == target
    return Value(value.node if is_ready else nodes.cast(value.node, held_as(Type(target))), Type(target))


def condition(value: Value) -> exp.Expr:
    value = typed(value, BOOL)
    if value.kind != Kind.BOOL:
        raise invalid(f"A condition must be true or false, not of type {value.kind}. Compare the value with something.")
    return value.node


def comparable(values: list[Value]) -> list[exp.Expr]:
    values = _of_one_family(values, "cannot be compared")
    kinds = {value.kind for value in values}
    if Kind.CHAR in kinds:
        return [trimmed(value) for value in values]
    if Kind.REAL in kinds and len(kinds) > 1:
        return [nodes.cast(value.node, "DOUBLE") for value in values]
    if Kind.NUMERIC in kinds:  # a decimal takes the same way, so that it meets the same noise
        return [_settled(value) for value in values]
    if Kind.OTHER in kinds and values[0].type not in (UUID, MONEY):
        raise unsupported("a comparison of values of this type")
    return [(as_interval(value) if Kind.INTERVAL in kinds else value).node for value in values]


def _settled(value: Value) -> exp.Expr:
    if value.kind == Kind.DECIMAL and not value.node.is_number:
        value = Value(nodes.cast(value.node, "DOUBLE"), Type(Kind.NUMERIC))
    return nodes.settled(value)


def listed(values: list[Value], scope: Scope) -> list[Value]:
    """The items that read no column take one type with the tested value, if there are several of them.

    That shows in what a quoted constant is read as, and in the digits that a number keeps beside a `real`.
    """
    if not any(value.kind in (Kind.LITERAL, Kind.REAL) for value in values):
        return values
    fixed = [n for n, item in enumerate(values) if n and not any(map(scope.owns, item.node.find_all(exp.Column)))]
    types = [values[place].type for place in (0, *fixed) if values[place].kind not in UNTYPED]
    family = next((kinds for kinds in (NUMBERS, MOMENTS) if all(type.kind in kinds for type in types)), None)
    if len(fixed) < 2 or not types or family is None:
        return values
    common, converted = widest(types, family), list(values)
    for place in (0, *fixed):
        converted[place] = typed(values[place], common)
        if place and common.kind == Kind.REAL:
            converted[place] = Value(nodes.cast(converted[place].node, held_as(common)), common)
    return converted


def unified(values: list[Value]) -> tuple[list[exp.Expr], Type]:
    if all(value.kind == Kind.NULL for value in values):
        return [value.node for value in values], NULL
    values = _of_one_family(values, "cannot stand in one column")
    types = [value.type for value in values if value.kind != Kind.NULL]
    kinds = {type.kind for type in types}
    if kinds == {Kind.CHAR}:
        return [padded(value) for value in values], Type(Kind.CHAR)
    if kinds <= {*TEXTS}:
        return [trimmed(value) for value in values], TEXT
    if kinds <= {*NUMBERS} or kinds <= {*MOMENTS}:
        type = widest(types, NUMBERS if kinds <= {*NUMBERS} else MOMENTS)
        return [arithmetic.noted(value) for value in values], type
    if Kind.INTERVAL in kinds:
        return [as_interval(value).node for value in values], Type(Kind.INTERVAL)
    if kinds == {Kind.ARRAY}:
        element = unified([Value(exp.Null(), type.element or NULL) for type in types])[1]
        return [value.node for value in values], Type(Kind.ARRAY, element=element)
    return [value.node for value in values], types[0]


def _of_one_family(values: list[Value], problem: str) -> list[Value]:
    types = [value.type for value in values if value.kind not in UNTYPED] or [TEXT]
    first = types[0]
    family = next((kinds for kinds in _FAMILIES if first.kind in kinds), (first.kind,))
    for other in types[1:]:
        if other.kind not in family or other.storage != first.storage:
            raise _mismatch(first, other, problem)
    target = widest(types, family) if family in (NUMBERS, MOMENTS) else first
    return [value if value.kind == Kind.NULL else typed(value, target) for value in values]


def _mismatch(one: Type, other: Type, problem: str) -> Rejected:
    if Kind.OTHER in (one.kind, other.kind):
        return unsupported(f"a value of type {one.kind} beside one of type {other.kind}")
    hint = (
        "Put a date in single quotes."
        if {one.kind, other.kind} & {*MOMENTS} and Kind.INT in (one.kind, other.kind)
        else ""
    )
    return invalid(f"In PostgreSQL, {one.kind} and {other.kind} {problem}. {hint or 'Cast one of them.'}")


def shown(value: Value) -> Value:
    """A `real` shows its shortest digits, as the server sends them."""
    if value.kind == Kind.REAL:
        return Value(nodes.fill("CAST(CAST(CAST($1 AS FLOAT) AS TEXT) AS DOUBLE)", value.node), value.type)
    return Value(padded(value), value.type) if value.kind == Kind.CHAR else value
