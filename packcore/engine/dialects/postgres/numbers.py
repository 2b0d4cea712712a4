"""PostgreSQL's arithmetic: integers divide into integers, and `numeric` stays exact."""

from sqlglot import exp

from packcore.engine.dialects import arithmetic, calls, laziness, nodes
from packcore.engine.dialects.postgres.conversions import UNTYPED, argument, typed
from packcore.engine.dialects.postgres.types import held_as
from packcore.engine.dialects.refusals import invalid
from packcore.engine.dialects.rules import Function, Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import FLOAT, INTEGERS, NUMBERS, NUMERIC, REAL, Kind, Type, Value, widest

_SIGNS: dict[type[exp.Expr], str] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/", exp.Mod: "%"}
_AS_CALLS: dict[type[exp.Expr], str] = {
    exp.Pow: "power",
    exp.Sqrt: "sqrt",
    exp.Cbrt: "cbrt",
    exp.BitwiseAnd: "&",
    exp.BitwiseOr: "bitwise_or",
    exp.BitwiseXor: "bitwise_xor",
    exp.BitwiseNot: "~",
    exp.StartsWith: "starts_with",
}
_FLOATS = (Kind.REAL, Kind.FLOAT)


def _operator(node: exp.Expr, scope: Scope) -> Value:
    left, right = scope.values([node.this, node.expression])
    is_divisor = isinstance(node, exp.Div | exp.Mod) and right.kind in NUMBERS and not right.node.is_number
    if is_divisor and laziness.may_be_early(node):
        doubt = nodes.raising("a division by zero that the server may never come to", is_sure=False)
        right = Value(nodes.fill("CASE WHEN $1 = 0 THEN $2 ELSE $1 END", right.node, doubt), right.type)
    return _operate(type(node), [left, right], scope)


def _operate(operator: type[exp.Expr], operands: list[Value], scope: Scope) -> Value:
    """All but numbers are left to the catalog."""
    left, right = operands
    if left.kind in NUMBERS and right.kind in UNTYPED:
        right = typed(right, left.type)
    elif right.kind in NUMBERS and left.kind in UNTYPED:
        left = typed(left, right.type)
    elif left.kind in UNTYPED and right.kind in UNTYPED:
        raise invalid(f"PostgreSQL cannot tell what {_SIGNS[operator]} means between two quoted values. Cast one.")
    is_float = left.kind in _FLOATS or right.kind in _FLOATS
    if left.kind not in NUMBERS or right.kind not in NUMBERS or (is_float and operator is exp.Mod):
        return calls.from_catalog(_SIGNS[operator], [left, right], scope)
    if is_float:
        type = REAL if left.kind == right.kind == Kind.REAL else FLOAT
        return Value(nodes.binary(operator, _held(left, type), _held(right, type)), type)
    if left.kind in INTEGERS and right.kind in INTEGERS:
        type = widest([left.type, right.type], NUMBERS)
        return Value(nodes.binary(exp.IntDiv if operator is exp.Div else operator, _held(left, type), right.node), type)
    if operator is exp.Div:
        return Value(
            nodes.binary(exp.Div, left.node, nodes.settled(right) if _may_cancel(right) else right.node), NUMERIC
        )
    if operator is exp.Mod:
        left = left._replace(node=nodes.settled(left))
    return arithmetic.combined(operator, left, right)


def _may_cancel(divisor: Value) -> bool:
    """A difference that is exactly zero may be left as noise in a DOUBLE."""
    return isinstance(divisor.node, exp.Sub)


def _held(value: Value, type: Type) -> exp.Expr:
    """DuckDB would compute with the 16 bits of a `smallint`, or the 32 of a `real`, beside a constant."""
    is_ready = value.kind == type.kind and (type.kind != Kind.INT or isinstance(value.node, exp.Binary))
    return value.node if is_ready else nodes.cast(value.node, held_as(type))


def _negative(node: exp.Neg, scope: Scope) -> Value:
    value = scope.value(node.this)
    return arithmetic.minus(value) if value.kind in NUMBERS else calls.from_catalog("-", [value], scope)


def _as_call(node: exp.Expr, scope: Scope) -> Value:
    return calls.apply(_AS_CALLS[type(node)], scope.values(list(filter(None, [node.this, node.expression]))), scope)


def _mod(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2:
        raise invalid("mod takes two numbers.")
    return _operate(exp.Mod, arguments, scope)


def _exact_and_digits(arguments: list[Value]) -> tuple[Value, Value | None] | None:
    """For `round` and `trunc`. Alone, an integer goes to their float forms."""
    if len(arguments) == 1:
        return (arguments[0], None) if arguments[0].kind in (Kind.DECIMAL, Kind.NUMERIC) else None
    if len(arguments) != 2:
        return None
    if arguments[0].kind in _FLOATS:
        raise invalid("PostgreSQL cannot round a float to a number of digits. Cast it first: round(x::numeric, 2).")
    value, digits = argument(arguments[0], "numeric"), argument(arguments[1], "int")
    return (value, digits) if value and digits else None


def _round(arguments: list[Value], scope: Scope) -> Value:
    exact = _exact_and_digits(arguments)
    return arithmetic.round_to(*exact) if exact else calls.from_catalog("round", arguments, scope)


def _trunc(arguments: list[Value], scope: Scope) -> Value:
    if not (exact := _exact_and_digits(arguments)):
        return calls.from_catalog("trunc", arguments, scope)
    count = exact[1].node if exact[1] else nodes.number(0)
    cut = nodes.fill("trunc(round($1 * pow(10, $2), 7)) / pow(10, $2)", exact[0].node, count)
    return Value(cut, Type(Kind.NUMERIC, max(0, int(count.to_py()))) if count.is_int else NUMERIC)


HANDLERS: dict[type[exp.Expr], Handler] = {
    **dict.fromkeys(_SIGNS, _operator),
    **dict.fromkeys(_AS_CALLS, _as_call),
    exp.Neg: _negative,
}
FUNCTIONS: dict[str, Function] = {"mod": _mod, "round": _round, "trunc": _trunc}
