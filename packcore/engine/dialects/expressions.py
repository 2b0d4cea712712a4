"""The expressions that mean the same in every dialect, once their operands have been brought to one type."""

from decimal import Decimal

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import (
    BIGINT,
    BOOL,
    FLOAT,
    INT,
    LITERAL,
    NULL,
    NUMERIC,
    OTHER,
    TEXT,
    Kind,
    Type,
    Value,
    copied,
)

COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.NullSafeEQ, exp.NullSafeNEQ)
_MOST_EXACT_DIGITS = 18


def column(node: exp.Column, scope: Scope) -> Value:
    if node.is_star:
        raise unsupported(f'"{node.sql()}" as a value')
    return scope.resolve(node)


def literal(node: exp.Expr, scope: Scope) -> Value:
    text = node.name
    if node.is_string or not isinstance(node, exp.Literal):
        return Value(nodes.string(text), LITERAL)
    return numeral(text, has_float_exponents=scope.rules.name != "postgres")


def numeral(text: str, has_float_exponents: bool = False) -> Value:
    if text.isdigit() and int(text) < 2**63:
        return Value(exp.Literal(this=text, is_string=False), INT if int(text) < 2**31 else BIGINT)
    if has_float_exponents and "e" in text.lower():
        return Value(exp.Literal(this=text, is_string=False), FLOAT)
    exact = Decimal(text)
    digits = max(0, -int(exact.as_tuple().exponent))
    if digits > _MOST_EXACT_DIGITS or exact.adjusted() > _MOST_EXACT_DIGITS:
        return Value(nodes.cast(nodes.string(text), "DOUBLE"), NUMERIC)
    return Value(nodes.number(f"{exact:f}"), Type(Kind.DECIMAL, digits))


def _connective(node: exp.And | exp.Or, scope: Scope) -> Value:
    """Flattened, so that a long chain does not exhaust the stack."""
    parts = [scope.condition(part) for part in node.flatten(unnest=False)]
    return Value(nodes.joined(type(node), parts), BOOL)


def is_test(node: exp.Is, scope: Scope) -> Value:
    tested = node.expression
    if len(row(node.this)) > 1:
        raise unsupported("IS on a row")
    if isinstance(tested, exp.Boolean):
        test = nodes.binary(exp.NullSafeEQ, scope.condition(node.this), exp.Boolean(this=tested.this))
    elif isinstance(tested, exp.Null):
        test = nodes.binary(exp.Is, scope.value(node.this).node, exp.Null())
    else:
        raise invalid("IS goes with NULL, TRUE or FALSE. To compare two values, use = or <>.")
    return Value(nodes.negated(test) if node.args.get("negate") else test, BOOL)


def row(node: exp.Expr) -> list[exp.Expr]:
    """The parts of a row such as (a, b). Any other expression is a row of one."""
    while isinstance(node, exp.Paren):
        node = node.this
    is_row = isinstance(node, exp.Tuple) or (isinstance(node, exp.Anonymous) and node.name.lower() == "row")
    return node.expressions if is_row else [node]


def compared(operator: type[exp.Expr], left: list[Value], right: list[Value], scope: Scope) -> exp.Expr:
    if len(left) != len(right) or not left:
        raise invalid(f"A row of {len(left)} values is compared with a row of {len(right)}. Make them alike.")
    pairs = [nodes.under_one_collation(scope.rules.comparable(list(pair))) for pair in zip(left, right, strict=True)]
    return part_by_part(operator, pairs)


def part_by_part(operator: type[exp.Expr], pairs: list[list[exp.Expr]]) -> exp.Expr:
    """DuckDB's own comparison of rows takes NULL for a value."""
    if operator in (exp.EQ, exp.NullSafeEQ, exp.NEQ, exp.NullSafeNEQ):
        connective = exp.And if operator in (exp.EQ, exp.NullSafeEQ) else exp.Or
        return nodes.joined(connective, [nodes.binary(operator, *_in_usual_order(pair)) for pair in pairs])
    test = nodes.binary(operator, *pairs[-1])
    for pair in reversed(pairs[:-1]):
        test = nodes.fill(f"$1 {'<' if operator in (exp.LT, exp.LTE) else '>'} $2 OR ($1 = $2 AND $3)", *pair, test)
    return test


def _in_usual_order(sides: list[exp.Expr]) -> list[exp.Expr]:
    """So that `a.x = b.y` and `b.y = a.x` become one query."""
    are_columns = all(isinstance(side, exp.Column) for side in sides)
    return sorted(sides, key=lambda side: (side.text("table"), side.name)) if are_columns else sides


def _between(node: exp.Between, scope: Scope) -> Value:
    tested, low, high = scope.values([node.this, node.args["low"], node.args["high"]])
    if scope.rules.name == "mysql":  # it alone brings all three to one type
        this, start, end = scope.rules.comparable([tested, low, high])
        return Value(exp.Between(this=nodes.operand(this), low=nodes.operand(start), high=nodes.operand(end)), BOOL)
    ranges = [(low.copy(), high.copy()), (high, low)] if node.args.get("symmetric") else [(low, high)]
    tests = [
        nodes.binary(
            exp.And,
            compared(exp.GTE, [tested.copy()], [start], scope),
            compared(exp.LTE, [tested.copy()], [end], scope),
        )
        for start, end in ranges
    ]
    return Value(nodes.joined(exp.Or, tests), BOOL)


def in_list(node: exp.In, scope: Scope) -> Value:
    if not node.expressions and scope.rules.name != "sqlite":
        raise invalid("IN needs a list of values or a subquery, in brackets.")
    nodes.require_only(node, "this", "expressions")
    tested = scope.values(row(node.this))
    # In SQLite, a listed value has no affinity.
    listed = [
        [v._replace(type=v.type._replace(affinity=None)) for v in scope.values(row(item))] for item in node.expressions
    ]
    if scope.rules.listed and all(len(item) == 1 for item in (tested, *listed)):
        tested, *listed = ([value] for value in scope.rules.listed([item[0] for item in (tested, *listed)], scope))
    tests = [compared(exp.EQ, [part.copy() for part in tested], item, scope) for item in listed]
    if not tests:
        return Value(exp.false(), BOOL)
    if len(tested) == 1 and all(test.this == tests[0].this for test in tests):
        return Value(exp.In(this=tests[0].this, expressions=[test.expression for test in tests]), BOOL)
    return Value(nodes.joined(exp.Or, tests), BOOL)


def _case(node: exp.Case, scope: Scope) -> Value:
    branches, default = node.args["ifs"], node.args.get("default")
    if node.this:
        subject = scope.values(row(node.this))
        tests = [
            compared(exp.EQ, [part.copy() for part in subject], scope.values(row(branch.this)), scope)
            for branch in branches
        ]
    else:
        tests = [scope.condition(branch.this) for branch in branches]
    return _choice(tests, [*(branch.args["true"] for branch in branches), default or exp.Null()], scope)


def _if(node: exp.If, scope: Scope) -> Value:
    if not node.args.get("false") and scope.rules.name == "mysql":
        raise invalid("IF takes three arguments: a condition and two results.")
    return _choice([scope.condition(node.this)], [node.args["true"], node.args.get("false") or exp.Null()], scope)


def _choice(tests: list[exp.Expr], results: list[exp.Expr], scope: Scope) -> Value:
    (*chosen, default), type = scope.rules.unified(scope.values(results))
    branches = [exp.If(this=test, true=result) for test, result in zip(tests, chosen, strict=True)]
    return Value(exp.Case(ifs=branches, default=default), type)


def _coalesce(node: exp.Coalesce, scope: Scope) -> Value:
    (first, *rest), type = scope.rules.unified(scope.values([node.this, *node.expressions]))
    return Value(exp.Coalesce(this=first, expressions=rest), type)


def _nullif(node: exp.Nullif, scope: Scope) -> Value:
    kept, other = scope.values([node.this, node.expression])
    test = compared(exp.EQ, [kept.copy()], [other.copy()], scope)
    if kept.kind == Kind.LITERAL and scope.rules.name == "postgres":  # it takes the other's type
        (literal, _), type = scope.rules.unified([kept, other])
        kept = Value(literal, type)
    (result,), type = scope.rules.unified([kept])
    return Value(nodes.fill("CASE WHEN $1 THEN NULL ELSE $2 END", test, result), type)


def _extreme(node: exp.Greatest | exp.Least, scope: Scope) -> Value:
    """DuckDB skips NULLs as PostgreSQL does, and ignores collations here."""
    parts, type = scope.rules.unified(scope.values([node.this, *node.expressions]))
    if type.kind == Kind.TEXT and scope.rules.default_collation(scope.schema):
        order = "DESC" if isinstance(node, exp.Greatest) else "ASC"
        listed = nodes.call("list_value", *map(copied, parts))
        extreme = nodes.fill(f"list_extract(list_sort($1, '{order}', 'NULLS LAST'), 1)", listed)
    else:
        extreme = nodes.call(node.key, *map(copied, parts))
    if scope.rules.name == "postgres":
        return Value(extreme, type)
    has_null = nodes.joined(exp.Or, [nodes.binary(exp.Is, part, exp.Null()) for part in parts])
    return Value(nodes.fill("CASE WHEN $1 THEN NULL ELSE $2 END", has_null, extreme), type)


def _collate(node: exp.Collate, scope: Scope) -> Value:
    value = scope.value(node.this)
    collation = scope.rules.collation(node.expression.name) or "C"
    return Value(nodes.binary(exp.Collate, value.node, exp.var(collation)), value.type)


def _try_cast(node: exp.TryCast, scope: Scope) -> Value:
    """No dialect has it, but our own queries do."""
    attempt = nodes.cast(scope.value(node.this).node, scope.rules.storage(node.to))
    return Value(exp.TryCast(**attempt.args), scope.rules.type_of(node.to))


def _assignment(node: exp.ColumnDef, scope: Scope) -> Value:
    """Made by `dialects.assignment`. The result is a column's content, which nothing may pad or round again."""
    value, type = scope.value(node.this), scope.rules.type_of(node.args["kind"])
    return Value(scope.rules.assigned(value, type), TEXT if type.kind == Kind.CHAR else type)


def _row_as_value(node: exp.Tuple, scope: Scope) -> Value:
    if scope.rules.name == "postgres":
        parts = [scope.rules.unified([part])[0][0] for part in scope.values(node.expressions)]
        return Value(nodes.call("row", *parts), OTHER)
    raise invalid("Several values stand in brackets where one is expected. Remove the brackets.")


def _alias_as_value(node: exp.Alias, scope: Scope) -> Value:
    raise invalid(f'Syntax error near "{node.alias}": an alias cannot stand here. Is a comma or an operator missing?')


HANDLERS: dict[type[exp.Expr], Handler] = {
    exp.Column: column,
    exp.Literal: literal,
    exp.National: literal,
    exp.Null: lambda node, scope: Value(exp.Null(), NULL),
    exp.Boolean: lambda node, scope: Value(exp.Boolean(this=node.this), BOOL),
    exp.Paren: lambda node, scope: scope.value(node.this),
    exp.Not: lambda node, scope: Value(nodes.negated(scope.condition(node.this)), BOOL),
    exp.And: _connective,
    exp.Or: _connective,
    exp.Is: is_test,
    exp.Between: _between,
    exp.Case: _case,
    exp.If: _if,
    exp.Coalesce: _coalesce,
    exp.Nullif: _nullif,
    exp.Greatest: _extreme,
    exp.Least: _extreme,
    exp.Collate: _collate,
    exp.TryCast: _try_cast,
    exp.ColumnDef: _assignment,
    exp.Tuple: _row_as_value,
    exp.Alias: _alias_as_value,
}
