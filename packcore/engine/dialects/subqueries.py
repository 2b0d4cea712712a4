"""Queries inside expressions, and the comparisons that may hold them."""

from sqlglot import exp

from packcore.engine.dialects import calls, laziness, nodes
from packcore.engine.dialects.expressions import COMPARISONS, compared, in_list, part_by_part, row
from packcore.engine.dialects.queries import query
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rows import Place, Rows
from packcore.engine.dialects.rules import Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import BOOL, TEXTS, Value

_QUANTIFIERS = ("ANY", "SOME", "ALL")
_NEGATIONS: dict[type[exp.Expr], type[exp.Expr]] = {
    exp.EQ: exp.NEQ,
    exp.LT: exp.GTE,
    exp.LTE: exp.GT,
    exp.GT: exp.LTE,
    exp.GTE: exp.LT,
}
_ANY_MATCH = "CASE max(CASE WHEN $1 THEN 2 WHEN $1 IS NULL THEN 1 END) WHEN 2 THEN TRUE WHEN 1 THEN NULL ELSE FALSE END"


def subquery(node: exp.Expr, scope: Scope, width: int = 1) -> Rows:
    rows = query(node, scope.child(), Place.EXPRESSION)
    if len(rows.fields) != width:
        raise invalid(f"A subquery gives {len(rows.fields)} columns where {width} can stand. Change its select list.")
    return rows


def _scalar(node: exp.Expr, scope: Scope) -> Value:
    rows = subquery(node, scope)
    may_raise = scope.rules.name != "sqlite" and not _is_one_row(rows.node) and not rows.node.args.get("limit")
    if may_raise and laziness.is_conditional(node):
        return Value(laziness.one_value(rows.node, rows.fields[0].label), rows.fields[0].type)
    return Value(_one_row(rows.node, scope), rows.fields[0].type)


def _one_row(node: exp.Expr, scope: Scope) -> exp.Expr:
    """Where the others raise an error, SQLite takes the first row."""
    if scope.rules.name == "sqlite" and not _is_one_row(node):
        limit = node.args.get("limit")
        if not limit or limit.expression.name != "0":
            node.set("limit", exp.Limit(expression=nodes.number(1)))
    return exp.Subquery(this=node)


def _is_one_row(node: exp.Expr) -> bool:
    is_ungrouped = isinstance(node, exp.Select) and not node.args.get("group")
    return is_ungrouped and isinstance(node.expressions[0].this, exp.Count | exp.Sum | exp.Avg | exp.Min | exp.Max)


def _exists(node: exp.Exists, scope: Scope) -> Value:
    inner = node.this
    if isinstance(inner, exp.Select) and not inner.expressions and scope.rules.name == "postgres":
        inner = inner.select(nodes.number(1))
    return Value(exp.Exists(this=query(inner, scope.child(), Place.EXPRESSION).node), BOOL)


def _in(node: exp.In, scope: Scope) -> Value:
    rows = node.args.get("query") or next((item for item in node.expressions if isinstance(item, exp.Values)), None)
    return Value(_among(*_against_rows(node.this, rows, scope), scope), BOOL) if rows else in_list(node, scope)


def _among(tested: list[exp.Expr], candidates: exp.Expr, scope: Scope) -> exp.Expr:
    """DuckDB cannot look for a row in a correlated subquery, so that is spelt out, with its NULL logic."""
    if len(tested) == 1:
        return exp.In(this=nodes.operand(tested[0]), query=exp.Subquery(this=candidates))
    if not any(block.owns(column) for column in candidates.find_all(exp.Column) for block in scope.outwards()):
        return exp.In(this=exp.Tuple(expressions=tested), query=exp.Subquery(this=candidates))
    return _any_row(exp.EQ, tested, candidates, scope)


def _any_row(operator: type[exp.Expr], tested: list[exp.Expr], candidates: exp.Expr, scope: Scope) -> exp.Expr:
    label, names = nodes.name(scope.new_label("candidates")), [nodes.name(f"c{n}") for n in range(len(tested))]
    columns = [exp.Column(this=name.copy(), table=label.copy()) for name in names]
    matches = part_by_part(operator, [list(pair) for pair in zip(tested, columns, strict=True)])
    source = exp.Subquery(this=candidates, alias=exp.TableAlias(this=label, columns=names))
    return exp.Subquery(this=exp.Select(expressions=[nodes.fill(_ANY_MATCH, matches)], from_=exp.From(this=source)))


def _against_rows(
    left: exp.Expr, right: exp.Expr, scope: Scope, is_sorting: bool = False
) -> tuple[list[exp.Expr], exp.Expr]:
    """A row and a query, with each pair of columns in a type in which they compare."""
    if scope.rules.name == "mysql" and isinstance(right.unnest(), exp.Select) and right.unnest().args.get("limit"):
        raise invalid("MySQL allows no LIMIT in a subquery of IN, ANY or ALL. Wrap it in one more SELECT.")
    tested = scope.values(row(left))
    rows = subquery(right, scope, len(tested))
    own = [exp.Column(this=nodes.name(field.label)) for field in rows.fields]
    pairs = [
        _comparable(value, Value(column, field.type), scope, is_sorting)
        for value, column, field in zip(tested, own, rows.fields, strict=True)
    ]
    candidates = rows.node
    if any(pair[1] is not column for pair, column in zip(pairs, own, strict=True)):
        source = exp.From(this=exp.Subquery(this=candidates))
        candidates = exp.Select(expressions=[pair[1] for pair in pairs], from_=source)
    return [pair[0] for pair in pairs], candidates


def _comparable(value: Value, candidate: Value, scope: Scope, is_sorting: bool) -> list[exp.Expr]:
    """DuckDB misapplies collations in `> ALL` and its like, so there texts are compared by their sort keys."""
    pair = scope.rules.comparable([value, candidate])
    collation = scope.rules.default_collation(scope.schema)
    if is_sorting and value.kind in TEXTS and candidate.kind in TEXTS and collation:
        return [nodes.sort_key(text, collation) for text in pair]
    return pair


def _comparison(node: exp.Binary, scope: Scope) -> Value:
    left, right, operator = node.this, node.expression, type(node)
    if isinstance(left, COMPARISONS) and scope.rules.name == "postgres":
        raise invalid("Comparisons cannot be chained. Join them with AND, or use BETWEEN.")
    if isinstance(right, exp.Any | exp.All) or (
        isinstance(right, exp.Anonymous) and right.name.upper() in _QUANTIFIERS
    ):
        return Value(_quantified(operator, left, right, scope), BOOL)
    if len(row(left)) > 1 and isinstance(right, exp.Subquery):
        return Value(compared(operator, scope.values(row(left)), _row_of(right, len(row(left)), scope), scope), BOOL)
    return Value(compared(operator, scope.values(row(left)), scope.values(row(right)), scope), BOOL)


def _row_of(node: exp.Expr, width: int, scope: Scope) -> list[Value]:
    rows = subquery(node, scope, width)
    return [Value(_one_row(_column_of(rows, place), scope), field.type) for place, field in enumerate(rows.fields)]


def _column_of(rows: Rows, position: int) -> exp.Expr:
    column = exp.Alias(this=exp.Column(this=nodes.name(rows.fields[position].label)), alias=nodes.name("value"))
    return exp.Select(expressions=[column], from_=exp.From(this=exp.Subquery(this=rows.node.copy())))


def _quantified(operator: type[exp.Expr], left: exp.Expr, right: exp.Expr, scope: Scope) -> exp.Expr:
    if scope.rules.name == "sqlite":
        raise invalid("SQLite has no ANY or ALL. Use IN, EXISTS, MIN or MAX.")
    is_all = isinstance(right, exp.All) or right.name.upper() == "ALL"
    inner = right.expressions[0] if isinstance(right, exp.Anonymous) and right.expressions else right.this
    if operator in (exp.NullSafeEQ, exp.NullSafeNEQ) or not isinstance(inner, exp.Expr):
        raise unsupported("this operator with ANY or ALL")
    is_membership = (operator, is_all) in ((exp.EQ, False), (exp.NEQ, True))
    if isinstance(inner.unnest(), exp.Query | exp.Values):
        tested, candidates = _against_rows(left, inner, scope, is_sorting=not is_membership)
    elif scope.rules.name == "postgres" and len(row(inner)) == 1:
        value = scope.value(left)
        element = calls.apply("array elements like", [scope.value(inner), value], scope)
        this, candidate = _comparable(value, element, scope, is_sorting=not is_membership)
        tested, candidates = [this], exp.Select(expressions=[candidate])
    else:
        raise invalid("ANY and ALL take a subquery. For a list of values, use IN.")
    if is_membership:
        test = _among(tested, candidates, scope)
        return nodes.negated(test) if is_all else test
    if len(tested) > 1:
        if scope.rules.name == "mysql":
            raise unsupported("a row with this operator and ANY or ALL")
        test = _any_row(_NEGATIONS[operator] if is_all else operator, tested, candidates, scope)
        return nodes.negated(test) if is_all else test
    quantifier = exp.All(this=candidates) if is_all else exp.Any(this=exp.Subquery(this=candidates))
    return operator(this=nodes.operand(tested[0]), expression=quantifier)


HANDLERS: dict[type[exp.Expr], Handler] = {
    exp.Subquery: _scalar,
    exp.Exists: _exists,
    exp.In: _in,
    **dict.fromkeys(COMPARISONS, _comparison),
}
