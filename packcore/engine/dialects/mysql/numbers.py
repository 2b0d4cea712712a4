"""MySQL's arithmetic: a quotient has four more digits than its dividend, and dividing by zero gives NULL."""

from sqlglot import exp

from packcore.engine.dialects import arithmetic, calls, nodes
from packcore.engine.dialects.mysql.conversions import argument, as_number, as_whole
from packcore.engine.dialects.mysql.dates import shifted
from packcore.engine.dialects.refusals import invalid
from packcore.engine.dialects.rules import Function, Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import BIGINT, BOOL, FLOAT, INTEGERS, Kind, Type, Value

_SPARE_DIGITS = 4


def _operands(node: exp.Expr, scope: Scope) -> list[Value]:
    return [as_number(value) for value in scope.values([node.this, node.expression])]


def _sum_or_product(node: exp.Add | exp.Sub | exp.Mul, scope: Scope) -> Value:
    if isinstance(node.expression, exp.Interval) and not isinstance(node, exp.Mul):
        return shifted(scope.value(node.this), scope.value(node.expression), type(node))
    if isinstance(node.this, exp.Interval) and isinstance(node, exp.Add):
        return shifted(scope.value(node.expression), scope.value(node.this), exp.Add)
    left, right = _operands(node, scope)
    return arithmetic.combined(type(node), arithmetic.widened(left) if right.kind in INTEGERS else left, right)


def _negative(value: Value) -> Value:
    """An unsigned column has no room for its own negative."""
    return arithmetic.minus(value if value.node.is_number else arithmetic.widened(value))


def _quotient_type(dividend: Value) -> Type:
    return FLOAT if dividend.kind == Kind.FLOAT else Type(Kind.NUMERIC, dividend.type.size + _SPARE_DIGITS)


def _divide(node: exp.Div, scope: Scope) -> Value:
    left, right = _operands(node, scope)
    quotient = nodes.binary(exp.Div, left.node, arithmetic.or_null(right).node)
    return Value(quotient, FLOAT if right.kind == Kind.FLOAT else _quotient_type(left))


def _whole_quotient(node: exp.IntDiv, scope: Scope) -> Value:
    left, right = _operands(node, scope)
    if left.kind in INTEGERS and right.kind in INTEGERS:
        return Value(nodes.binary(exp.IntDiv, left.node, arithmetic.or_null(right).node), BIGINT)
    return Value(
        nodes.fill("CAST(trunc(round($1 / $2, 9)) AS BIGINT)", left.node, arithmetic.or_null(right).node), BIGINT
    )


def _remainder(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2:
        raise invalid("MOD takes two arguments.")
    left, right = map(as_number, arguments)
    return arithmetic.combined(exp.Mod, left._replace(node=nodes.settled(left)), arithmetic.or_null(right))


def _bits(node: exp.Expr, scope: Scope) -> Value:
    """The cast refuses a negative number, which MySQL would read as a huge one."""
    left, right = (nodes.cast(as_whole(value).node, "UBIGINT") for value in _operands(node, scope))
    bits = nodes.call("xor", left, right) if isinstance(node, exp.BitwiseXor) else nodes.binary(type(node), left, right)
    return Value(nodes.cast(bits, "BIGINT"), BIGINT)


def _xor(node: exp.Xor, scope: Scope) -> Value:
    return Value(nodes.binary(exp.NEQ, scope.condition(node.this), scope.condition(node.expression)), BOOL)


def _average(arguments: list[Value], scope: Scope) -> Value:
    numbers = list(map(as_number, arguments))
    return Value(calls.from_catalog("avg", numbers, scope).node, _quotient_type(numbers[0]))


def _round(arguments: list[Value], scope: Scope) -> Value:
    value = as_number(arguments[0])
    digits = argument(arguments[1], "int") if len(arguments) > 1 else None
    count = digits.node if digits else nodes.number(0)
    if value.kind == Kind.FLOAT:  # halves go to the even digit
        return Value(
            nodes.fill("CAST(CAST($1 * pow(10, $2) AS HUGEINT) AS DOUBLE) / pow(10, $2)", value.node, count), FLOAT
        )
    if value.kind in INTEGERS:
        return Value(nodes.rounded(value, count), value.type)
    return arithmetic.round_to(value, digits)


def _truncate(arguments: list[Value], scope: Scope) -> Value:
    cut = calls.from_catalog("truncate", arguments, scope)
    if cut.kind in (Kind.DECIMAL, Kind.NUMERIC) and arguments[1].node.is_int:
        return Value(cut.node, Type(Kind.NUMERIC, max(0, int(arguments[1].node.to_py()))))
    return cut


HANDLERS: dict[type[exp.Expr], Handler] = {
    **dict.fromkeys((exp.Add, exp.Sub, exp.Mul), _sum_or_product),
    **dict.fromkeys(
        (exp.BitwiseAnd, exp.BitwiseOr, exp.BitwiseXor, exp.BitwiseLeftShift, exp.BitwiseRightShift), _bits
    ),
    exp.Div: _divide,
    exp.IntDiv: _whole_quotient,
    exp.Mod: lambda node, scope: _remainder(_operands(node, scope), scope),
    exp.Neg: lambda node, scope: _negative(as_number(scope.value(node.this))),
    exp.Xor: _xor,
}
FUNCTIONS: dict[str, Function] = {"avg": _average, "mod": _remainder, "round": _round, "truncate": _truncate}
