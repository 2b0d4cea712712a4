"""Makes a query say where each row stands under its ORDER BY.

That shows which rows tie, and it carries the order through the batched query, which would lose it.
"""

from collections.abc import Sequence

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.query import Query
from packcore.engine.result import Result

_OF_ANY_TYPE = (
    "CASE WHEN typeof({key}) = 'DOUBLE' THEN round(TRY_CAST({key} AS DOUBLE), 9) END {direction}, "
    "CASE WHEN typeof({key}) <> 'DOUBLE' THEN {key} END {direction}"
)
_RANK = "sort rank"


def outermost(tree: exp.Expr) -> exp.Expr:
    """The query itself, without brackets that add nothing."""
    clauses = ("order", "limit", "offset", "with_")
    while isinstance(tree, exp.Subquery) and not any(map(tree.args.get, clauses)):
        tree = tree.this
    return tree


def is_ordered(query: Query) -> bool:
    return bool(outermost(query.tree).args.get("order"))


def ranked(query: Query, columns: Sequence[str], types: Sequence[str] = ()) -> Query | None:
    """The query with each row's rank as one more column, or None if its order cannot be told from its text."""
    inner = outermost(query.tree).copy()
    order = inner.args.get("order")
    if order is None:
        return _ranked_through(inner)
    keys, hidden = [], list[exp.Expr]()
    for ordered in order.expressions:
        positions = _positions(ordered.this, inner, columns)
        if positions is None:
            positions = [len(columns) + len(hidden)]
            hidden.append(ordered.this.copy())
        direction = "DESC" if ordered.args.get("desc") else "ASC"
        direction += " NULLS FIRST" if ordered.args.get("nulls_first") else " NULLS LAST"
        keys += [_key(position, types).format(key=f"c{position}", direction=direction) for position in positions]
    if hidden and not _select_too(inner, hidden, len(columns)):
        return None
    shown = ", ".join(f"c{position}" for position in range(len(columns)))
    aliases = ", ".join(f"c{position}" for position in range(len(columns) + len(hidden)))
    outer = f"SELECT {shown}, rank() OVER (ORDER BY {', '.join(keys)}) FROM (SELECT 1) AS ranked({aliases})"
    tree = exp.maybe_parse(outer, into=exp.Select, dialect=dialects.NATIVE)
    tree.args["from_"].this.set("this", inner)
    return Query(tree)


def unranked(result: Result, columns: tuple[str, ...]) -> Result:
    """A ranked query's result, in order and with the ranks set apart."""
    rows = sorted(result.rows, key=lambda row: row[-1])
    return Result(columns, result.types[:-1], [row[:-1] for row in rows], [row[-1] for row in rows])


def _key(position: int, types: Sequence[str]) -> str:
    """Floats that differ only by noise tie."""
    if position >= len(types):
        return _OF_ANY_TYPE
    return "round({key}, 9) {direction}" if types[position] == "DOUBLE" else "{key} {direction}"


def _ranked_through(outer: exp.Expr) -> Query | None:
    """A query that only picks rows and columns of one sorted subquery gives them in that subquery's order."""
    holder = _only_source(outer)
    if holder is None or not isinstance(outer, exp.Select) or not isinstance(holder.this, exp.Select):
        return None
    names, alias = holder.this.named_selects, holder.args.get("alias")
    is_named = not holder.this.is_star and len(set(names)) == len(holder.this.selects) and all(names)
    source = ranked(Query(holder.this), names) if is_named and alias and not alias.columns else None
    if source is None or alias is None:
        return None
    holder.set("this", source.tree)
    alias.set("columns", [exp.to_identifier(name, quoted=True) for name in (*names, _RANK)])
    if len(outer.selects) == 1 and outer.selects[0] == exp.Star():
        return Query(outer)
    return None if outer.is_star else Query(outer.select(exp.column(_RANK, quoted=True), copy=False))


def _only_source(outer: exp.Expr) -> exp.Expr | None:
    """The subquery or WITH query that it reads, if it has no other clause than WHERE, and works a row at a time."""
    clauses = {key for key, value in outer.args.items() if value}
    if "from_" not in clauses or not clauses <= {"with_", "expressions", "from_", "where"}:
        return None
    parts = [*outer.expressions, *filter(None, [outer.args.get("where")])]
    if any(part.find(exp.AggFunc, exp.Window, exp.Query, exp.Explode, exp.Columns) for part in parts):
        return None
    source = outer.args["from_"].this
    if isinstance(source, exp.Subquery):
        return source
    name = source.name.lower()
    is_read_once = [table.name.lower() for table in outer.find_all(exp.Table)].count(name) == 1
    ctes = (cte for cte in (outer.args.get("with_") or exp.With()).expressions if cte.alias.lower() == name)
    return next(ctes, None) if is_read_once and not source.db and not source.alias_column_names else None


def _positions(key: exp.Expr, query: exp.Expr, columns: Sequence[str]) -> list[int] | None:
    """The output columns that a sort key stands for."""
    if key.is_int:
        return [int(key.name) - 1]
    if isinstance(key, exp.Column | exp.Var) and not key.text("table"):
        if key.sql().upper() == "ALL":
            return list(range(len(columns)))
        named = [position for position, name in enumerate(columns) if name.lower() == key.name.lower()]
        if len(named) == 1:
            return named
    selects = query.selects if isinstance(query, exp.Query) else []
    same = [position for position, select in enumerate(selects) if select.unalias() == key]
    return same[:1] if same and len(selects) == len(columns) else None


def _select_too(query: exp.Expr, hidden: list[exp.Expr], width: int) -> bool:
    if not isinstance(query, exp.Select) or (query.args.get("group") and query.args["group"].args.get("all")):
        return False
    distinct = query.args.get("distinct")
    if distinct and not distinct.args.get("on"):
        distinct.set("on", exp.Tuple(expressions=[exp.Literal.number(position + 1) for position in range(width)]))
    query.select(*(exp.alias_(key, f"sort key {number}", quoted=True) for number, key in enumerate(hidden)), copy=False)
    return True
