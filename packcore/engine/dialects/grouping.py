"""Columns that are neither grouped nor aggregated, all of which DuckDB refuses.

A column that depends on a grouped key just joins the grouping. For any other, PostgreSQL gives an error, while MySQL
and SQLite take its value from one row of the group. That is the first row they meet, so we take the first by the
tables' keys: the same on every run, and most often the very row that the server takes.
"""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.aggregates import BLOCK
from packcore.engine.dialects.arithmetic import TEXT_OF
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.scope import LABEL, Scope, Source

SETS = (exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple)
_ROW_ORDER = "row order"


def settle_ungrouped(select: exp.Select, keys: list[exp.Expr], scope: Scope) -> None:
    """`keys` are the translated expressions that the query groups by, in any of its grouping sets."""
    group = select.args.get("group")
    clauses = [*select.expressions, *filter(None, map(select.args.get, ("having", "qualify", "order", "distinct")))]
    for call in scope.aggregates if scope.rules.name == "mysql" else ():
        if isinstance(call, exp.GroupConcat) and not isinstance(call.this, exp.Order) and scope.sources:
            call.meta[_ROW_ORDER] = _row_order(scope)
    known = set(keys)
    loose = [column for clause in clauses for column in _ungrouped(clause, known, scope)]
    if not loose:
        return
    always = [key for key in group.expressions if not isinstance(key, SETS)] if group else []
    if group and group.args.get("rollup"):
        always = []
    determined = {source.label for source in scope.sources if _is_keyed(source, always)}
    for column in loose:
        if group and column.table in determined:
            if column not in known:
                known.add(column.copy())
                group.append("expressions", column.copy())
        elif scope.rules.name == "postgres" and not _is_in_repeated_key(column, keys, always):
            name = f"{scope.written_name(column.table)}.{scope.written_name(column.name)}".lstrip(".")
            raise invalid(f'The column "{name}" must appear in GROUP BY or be used in an aggregate function.')
        else:
            column.replace(exp.First(this=column.copy(), expression=_row_order(scope)))


def lower_picks(tree: exp.Expr) -> None:
    """Applies the order of rows. That waits until now, so that the search for ties still sees what is undetermined."""
    for call in reversed(list(tree.find_all(exp.First, exp.GroupConcat))):
        if isinstance(call, exp.First) and call.expression:
            call.replace(nodes.call("arg_min_null", call.this, call.expression))
        elif call.meta_get(_ROW_ORDER) and not isinstance(call.this, exp.Order):
            call.set("this", exp.Order(this=call.this, expressions=[exp.Ordered(this=call.meta[_ROW_ORDER])]))


def _ungrouped(clause: exp.Expr, keys: set[exp.Expr], scope: Scope) -> Iterator[exp.Column]:
    classes = {type(key) for key in keys}
    stack = [clause]
    while stack:
        node = stack.pop()
        if (type(node) in classes and node in keys) or node.meta_get(BLOCK) == id(scope):
            continue
        if node.meta_get(TEXT_OF) in keys:
            raise unsupported("the text of a grouped number whose digits vary by row")
        if not isinstance(node, exp.Column):
            stack.extend(node.iter_expressions())
        elif scope.owns(node):
            yield node


def _is_in_repeated_key(column: exp.Column, keys: list[exp.Expr], always: list[exp.Expr]) -> bool:
    """A key with a subquery has other labels each time that it is written. Any row of the group gives its value."""
    spelt = {_unlabelled(key) for key in keys if key.find(exp.Select)}
    holder: exp.Expr | None = column if spelt else None
    while holder and _unlabelled(holder) not in spelt:
        holder = holder.parent
    if holder and len(always) < len(keys):
        raise unsupported("a subquery in a key of ROLLUP, CUBE or GROUPING SETS")
    return holder is not None


def _unlabelled(node: exp.Expr) -> str:
    return LABEL.sub("", (node.unnest() if isinstance(node, exp.Paren) else node).sql())


def _is_keyed(source: Source, keys: list[exp.Expr]) -> bool:
    grouped = {key.name.lower() for key in keys if isinstance(key, exp.Column) and key.table == source.label}
    return bool(source.table and source.table.primary_key and grouped.issuperset(source.table.primary_key))


def _row_order(scope: Scope) -> exp.Expr:
    keys = [*_extreme_first(scope)]
    for source in scope.sources:
        columns = [column.value().node for column in source.columns]
        keys += [(columns[position].copy(), descends) for position, descends in source.order]
        if source.table and source.table.primary_key:
            names = list(source.table.columns)
            columns = [columns[names.index(name)] for name in source.table.primary_key]
        keys += [(column, False) for column in columns]
    arguments = [
        part for key, descends in keys for part in (key, nodes.string(f"{'DESC' if descends else 'ASC'} NULLS LAST"))
    ]
    return nodes.call("create_sort_key", *arguments)


def _extreme_first(scope: Scope) -> Iterator[tuple[exp.Expr, bool]]:
    """Beside a lone MIN or MAX, SQLite promises the row that holds it."""
    extremes = {call for call in scope.aggregates if isinstance(call, exp.Min | exp.Max)}
    if scope.rules.name == "sqlite" and extremes:
        if len(extremes) > 1:
            raise unsupported("an ungrouped column beside more than one MIN or MAX")
        extreme = extremes.pop()
        yield extreme.this.copy(), isinstance(extreme, exp.Max)
