"""Sums and products of numbers, with the type that exact arithmetic gives them."""

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.values import NUMBERS, NUMERIC, Kind, Type, Value, widest

LEADING_NUMBER = r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
"""The start of a text that MySQL and SQLite read as its number."""
TEXT_OF = "text of"
"""The key in a node's `meta` for the expression that it spells out without containing it."""
_TYPE = "branch type"
_MOST_DIGITS = 20
"""After the point. DuckDB holds 38 in all."""


def combined(operator: type[exp.Expr], left: Value, right: Value) -> Value:
    """For +, -, * and %."""
    type = widest([left.type, right.type], NUMBERS)
    size = left.type.size + right.type.size if operator is exp.Mul else type.size
    type = Type(type.kind, size, prints_alike=left.type.prints_alike and right.type.prints_alike)
    if type.kind == Kind.DECIMAL and size > _MOST_DIGITS:
        left, type = left._replace(node=nodes.cast(left.node, "DOUBLE")), type._replace(kind=Kind.NUMERIC)
    return Value(nodes.binary(operator, left.node, right.node), type)


def widened(value: Value) -> Value:
    """For the dialects that compute with 64 bits, however small a column's type."""
    is_narrow = value.kind == Kind.INT
    return Value(nodes.cast(value.node, "BIGINT"), Type(Kind.BIGINT)) if is_narrow else value


def is_never_zero(node: exp.Expr) -> bool:
    return node.is_number and float(node.to_py()) != 0


def or_null(divisor: Value) -> Value:
    """For the dialects in which dividing by zero gives NULL."""
    if is_never_zero(divisor.node):
        return divisor
    return Value(nodes.call("nullif", nodes.settled(divisor), nodes.number(0)), divisor.type)


def minus(value: Value) -> Value:
    return Value(exp.Neg(this=nodes.operand(value.node)), value.type._replace(affinity=None))


def round_to(value: Value, digits: Value | None) -> Value:
    """An exact number, rounded. Given as a constant, the digits are also those that it prints with."""
    count = digits.node if digits else nodes.number(0)
    size = max(0, int(count.to_py())) if count.is_int else None
    if size is None or size > _MOST_DIGITS:
        inexact = Value(nodes.cast(value.node, "DOUBLE"), Type(Kind.NUMERIC))
        return Value(nodes.rounded(inexact, count), Type(Kind.NUMERIC, value.type.size, prints_alike=False))
    kind = Kind.NUMERIC if value.kind == Kind.NUMERIC or size > value.type.size else Kind.DECIMAL
    if kind != value.kind and kind == Kind.NUMERIC:
        return Value(nodes.cast(value.node, f"DECIMAL(38, {size})"), Type(Kind.DECIMAL, size))
    return Value(nodes.rounded(value, count), Type(kind, size))


def digits_text(value: Value) -> exp.Expr:
    """An exact number as text, with the digits of its type."""
    if value.kind == Kind.NUMERIC:
        exact = nodes.cast(nodes.rounded(value, nodes.number(value.type.size)), f"DECIMAL(38, {value.type.size})")
        return nodes.cast(exact, "VARCHAR")
    return nodes.cast(value.node, "VARCHAR")


def noted(value: Value) -> exp.Expr:
    """A branch of CASE or COALESCE, which remembers its own type for `exact_text`."""
    value.node.meta[_TYPE] = value.type
    return value.node


def exact_text(value: Value) -> exp.Expr:
    """For PostgreSQL, where each value has its own count of digits: `coalesce(price, 0)` prints as 9.50 or as 0."""
    node = value.node
    if value.type.prints_alike:
        return digits_text(value)
    if not isinstance(node, exp.Case | exp.Coalesce):
        raise unsupported("the text of a quotient, or of a numeric without declared digits, unless it is rounded")
    text = node.copy()
    text.meta[TEXT_OF] = node
    for result in nodes.results_of(text) if isinstance(text, exp.Case) else [text.this, *text.expressions]:
        result.replace(exact_text(Value(result.copy(), result.meta_get(_TYPE) or NUMERIC)))
    return text


def float_text(node: exp.Expr) -> exp.Expr:
    """As MySQL and PostgreSQL print it: the shortest digits, and no point in a whole number."""
    return nodes.fill(r"regexp_replace(CAST($1 AS TEXT), '\.0$', '')", node)
