"""The `sql_constraints` check. It reads the syntax tree, so words in comments and strings count for nothing."""

from collections.abc import Callable, Iterator, Sequence

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from packcore.engine.schema import Schema, Table
from packcore.engine.writes.upsert import has_conflict_clause
from packcore.pack.constructs import FUNCTION_PREFIX, meaning
from packcore.pack.materialization import Params


def breaches(statements: Sequence[exp.Expr], params: Params, schema: Schema) -> Iterator[str]:
    for construct in params.require or ():
        if not any(uses(tree, construct, schema) for tree in statements):
            yield f"It must use {meaning(construct)}."
    for construct in params.forbid or ():
        if any(uses(tree, construct, schema) for tree in statements):
            yield f"It must not use {meaning(construct)}."


def uses(tree: exp.Expr, construct: str, schema: Schema) -> bool:
    if construct.startswith(FUNCTION_PREFIX):
        return _calls(tree, construct.removeprefix(FUNCTION_PREFIX), schema.dialect)
    if construct == "correlated_subquery":
        return any(_is_correlated(scope, schema) for scope in traverse_scope(tree))
    kinds, holds = _PATTERNS[construct]
    return any(holds is None or holds(node) for node in tree.find_all(*kinds))


def _calls(tree: exp.Expr, name: str, dialect: str) -> bool:
    """sqlglot gives a function's synonyms one class, so IFNULL counts as COALESCE."""
    for call in tree.find_all(exp.Func):
        if isinstance(call, exp.If) and isinstance(call.parent, exp.Case) and call.arg_key == "ifs":
            continue
        names = (
            [call.name] if isinstance(call, exp.Anonymous) else [*call.sql_names(), call.sql(dialect).partition("(")[0]]
        )
        if name in map(str.lower, names):
            return True
    return False


def _has_condition(join: exp.Join) -> bool:
    return bool(join.args.get("on") or join.args.get("using") or join.method)


def _joins_itself(select: exp.Select) -> bool:
    clauses = [select.args.get("from_"), *(select.args.get("joins") or ())]
    names = [clause.this.name.lower() for clause in clauses if clause and isinstance(clause.this, exp.Table)]
    return len(set(names)) < len(names)


def _is_subquery(select: exp.Select) -> bool:
    """Not the body of a WITH query or a statement, nor a side of UNION or the like."""
    node: exp.Expr = select
    while isinstance(node.parent, exp.SetOperation | exp.Subquery):
        node = node.parent
    return node.parent is not None and not isinstance(node.parent, exp.CTE | exp.Create | exp.Insert)


def _is_correlated(scope: Scope, schema: Schema) -> bool:
    if scope.parent is None or not (scope.is_subquery or scope.can_be_correlated):
        return False
    sources = {name.lower(): source for name, (_, source) in scope.selected_sources.items()}
    own = {select.alias.lower() for select in scope.expression.expressions}
    for source in sources.values():
        table = schema.find(source) if isinstance(source, exp.Table) else None
        own |= set(table.columns) if isinstance(table, Table) else {"*"}
    return any(
        column.table.lower() not in sources if column.table else not {column.name.lower(), "*"} & own
        for column in scope.find_all(exp.Column)
    )


def _reads_itself(cte: exp.CTE) -> bool:
    reads = any(table.name.lower() == cte.alias.lower() and not table.db for table in cte.this.find_all(exp.Table))
    return reads and isinstance(cte.this.unnest(), exp.Union)


def _is_grouped(call: exp.AggFunc) -> bool:
    node: exp.Expr = call
    while isinstance(node.parent, exp.Filter | exp.IgnoreNulls | exp.RespectNulls | exp.WithinGroup):
        node = node.parent
    return not (isinstance(node.parent, exp.Window) and node.arg_key == "this")


def _selects_star(select: exp.Select) -> bool:
    return not isinstance(select.parent, exp.Exists) and any(
        isinstance(item, exp.Star | exp.Column) and item.is_star for item in select.expressions
    )


_PATTERNS: dict[str, tuple[tuple[type[exp.Expr], ...], Callable[..., object] | None]] = {
    "join": ((exp.Join,), None),
    "inner_join": ((exp.Join,), lambda join: not join.side and join.kind in ("", "INNER") and _has_condition(join)),
    "left_join": ((exp.Join,), lambda join: join.side == "LEFT"),
    "right_join": ((exp.Join,), lambda join: join.side == "RIGHT"),
    "full_join": ((exp.Join,), lambda join: join.side == "FULL"),
    "outer_join": ((exp.Join,), lambda join: join.side),
    "cross_join": ((exp.Join,), lambda join: not join.side and not _has_condition(join)),
    "self_join": ((exp.Select,), _joins_itself),
    "lateral": ((exp.Lateral,), None),
    "subquery": ((exp.Select,), _is_subquery),
    "exists": ((exp.Exists,), None),
    "in": ((exp.In,), None),
    "cte": ((exp.CTE,), None),
    "recursive_cte": ((exp.CTE,), _reads_itself),
    "where": ((exp.Where,), lambda where: not isinstance(where.parent, exp.Filter)),
    "group_by": ((exp.Group,), None),
    "having": ((exp.Having,), None),
    "aggregate": ((exp.AggFunc,), _is_grouped),
    "window": ((exp.Window,), None),
    "distinct": ((exp.Distinct,), None),
    "order_by": ((exp.Order,), lambda order: isinstance(order.parent, exp.Query)),
    "limit": ((exp.Limit, exp.Fetch), None),
    "set_operation": ((exp.SetOperation,), None),
    "union": ((exp.Union,), None),
    "union_all": ((exp.Union,), lambda union: not union.args.get("distinct")),
    "intersect": ((exp.Intersect,), None),
    "except": ((exp.Except,), None),
    "case": ((exp.Case,), None),
    "like": ((exp.Like, exp.ILike), None),
    "between": ((exp.Between,), None),
    "is_null": ((exp.Is,), lambda test: isinstance(test.expression, exp.Null)),
    "select_star": ((exp.Select,), _selects_star),
    "insert": ((exp.Insert,), None),
    "update": ((exp.Update,), None),
    "delete": ((exp.Delete,), None),
    "merge": ((exp.Merge,), None),
    "truncate": ((exp.TruncateTable,), None),
    "upsert": ((exp.Insert,), has_conflict_clause),
    "returning": ((exp.Returning,), None),
    "transaction": ((exp.Transaction,), None),
    "create_table": ((exp.Create,), lambda create: create.kind == "TABLE"),
    "create_view": ((exp.Create,), lambda create: create.kind == "VIEW"),
    "create_index": ((exp.Create,), lambda create: create.kind == "INDEX"),
    "alter_table": ((exp.Alter,), lambda alter: alter.kind == "TABLE"),
    "drop_table": ((exp.Drop,), lambda drop: drop.kind == "TABLE"),
}
