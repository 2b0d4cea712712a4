"""SQLite's arithmetic: two integers give an integer, and dividing by zero gives NULL."""

from sqlglot import exp

from packcore.engine.dialects import arithmetic, calls, nodes
from packcore.engine.dialects.rules import Function, Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.sqlite import integers
from packcore.engine.dialects.sqlite.conversions import argument, as_number, as_real, as_whole
from packcore.engine.dialects.sqlite.types import CALENDAR, DIGITS
from packcore.engine.dialects.values import BIGINT, EITHER, FLOAT, INTEGERS, TEXTS, Kind, Type, Value, copied

_UNDECIDED = "CASE WHEN $1 = trunc($1) AND $2 = trunc($2) AND $1 % $2 <> 0 THEN $3 ELSE $1 / $2 END"


def _operands(node: exp.Expr, scope: Scope) -> tuple[Value, Value, Type]:
    left, right = map(as_number, scope.values([node.this, node.expression]))
    kinds = {left.kind, right.kind}
    return left, right, FLOAT if Kind.FLOAT in kinds else BIGINT if kinds <= {*INTEGERS} else EITHER


def _sum_or_product(node: exp.Expr, scope: Scope) -> Value:
    left, right, result = _operands(node, scope)
    if result == BIGINT and not isinstance(left.node, exp.Column | exp.Binary):  # a constant has only 32 bits
        left = Value(nodes.cast(left.node, "BIGINT"), BIGINT)
    return Value(nodes.binary(type(node), integers.noted(left), integers.noted(right)), result)


def _divide(node: exp.Div, scope: Scope) -> Value:
    left, right, result = _operands(node, scope)
    tests = [test for side in (left, right) if result == EITHER and (test := integers.is_integer(side))]
    divisor = arithmetic.or_null(right).node
    if result != EITHER:
        return Value(nodes.binary(exp.IntDiv if result == BIGINT else exp.Div, left.node, divisor), result)
    if len(tests) < 2:
        doubt = nodes.raising("a division of whole numbers that may be integers or reals", is_sure=False)
        return Value(nodes.fill(_UNDECIDED, left.node, divisor, doubt), EITHER)
    return Value(_either(nodes.joined(exp.And, tests), "trunc($1 / $2)", "$1 / $2", left.node, divisor), EITHER)


def _either(is_integer: exp.Expr, whole: str, real: str, *operands: exp.Expr) -> exp.Expr:
    integer = integers.noted(Value(nodes.fill(whole, *(copied(operand) for operand in operands)), BIGINT))
    default = integers.noted(Value(nodes.fill(real, *operands), FLOAT))
    return exp.Case(ifs=[exp.If(this=is_integer, true=integer)], default=default)


def _remainder(node: exp.Mod, scope: Scope) -> Value:
    """Both sides are cut to integers first."""
    left, right, result = _operands(node, scope)
    remainder = nodes.binary(exp.Mod, as_whole(left).node, arithmetic.or_null(as_whole(right)).node)
    return Value(remainder if result == BIGINT else nodes.cast(remainder, "DOUBLE"), result)


def _bits(node: exp.Expr, scope: Scope) -> Value:
    left, right = map(as_whole, scope.values([node.this, node.expression]))
    return Value(nodes.binary(type(node), left.node, right.node), BIGINT)


def _sum(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 1:
        return calls.from_catalog("sum", arguments, scope)
    number = as_number(arguments[0])
    if arguments[0].kind in (*TEXTS, *CALENDAR) and arguments[0].type != DIGITS:  # an integer only if all spell one
        return Value(exp.Sum(this=as_real(number).node), EITHER)
    return Value(
        exp.Sum(this=integers.noted(number)),
        EITHER if number.kind == Kind.DECIMAL else number.type._replace(affinity=None),
    )


def _round(arguments: list[Value], scope: Scope) -> Value:
    """It always gives a real, and takes no digits before the point."""
    digits = argument(arguments[1], "int") if len(arguments) == 2 else Value(nodes.number(0), BIGINT)
    if digits is None or len(arguments) > 2:
        return calls.from_catalog("round", arguments, scope)
    count = (
        digits.node
        if isinstance(digits.node, exp.Literal)
        else nodes.fill("CASE WHEN $1 < 0 THEN 0 ELSE $1 END", digits.node)
    )
    return Value(nodes.rounded(Value(as_real(arguments[0]).node, Type(Kind.NUMERIC)), count), FLOAT)


HANDLERS: dict[type[exp.Expr], Handler] = {
    **dict.fromkeys((exp.Add, exp.Sub, exp.Mul), _sum_or_product),
    **dict.fromkeys((exp.BitwiseAnd, exp.BitwiseOr), _bits),
    exp.Div: _divide,
    exp.Mod: _remainder,
    exp.Neg: lambda node, scope: arithmetic.minus(as_number(scope.value(node.this))),
}
FUNCTIONS: dict[str, Function] = {"sum": _sum, "round": _round}
