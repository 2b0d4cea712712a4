"""Two twins of a query that break every tie in opposite ways. Where they differ, the task has no one answer."""

from sqlglot import exp

from packcore.engine.query import Query
from packcore.engine.ranking import outermost

_BY_POSITION = (exp.RowNumber, exp.Ntile, exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue, exp.NthValue)
_COLLECTING = (exp.GroupConcat, exp.ArrayAgg, exp.List)
_PICKING = (exp.AnyValue, exp.First, exp.Last)


def tie_twins(query: Query) -> list[Query]:
    """None at all if nothing in the query can depend on a tie."""
    twins = [_broken(outermost(query.tree).copy(), descending) for descending in (False, True)]
    return [] if twins[0] == twins[1] else [Query(twin) for twin in twins]


def _broken(tree: exp.Expr, descending: bool) -> exp.Expr:
    for node in reversed(list(tree.walk())):
        if isinstance(node, exp.Query) and _keeps_first_rows(node):
            _sort_further(node, _output_keys(node), descending)
        elif isinstance(node, exp.Window) and _depends_on_position(node) and (select := node.parent_select):
            named = (window for window in select.args.get("windows") or () if window.name == node.alias)
            has_own_order = node.args.get("order") or not node.alias
            _sort_further(node if has_own_order else next(named, node), _row_keys(select), descending)
        elif isinstance(node, _COLLECTING) and node.this and not isinstance(node.parent, exp.Window):
            _sort_collected(node, descending)
        elif isinstance(node, _PICKING) and not isinstance(node.this, exp.Order) and not node.find_ancestor(exp.Window):
            node.replace((exp.Max if descending else exp.Min)(this=node.this))
    return tree


def _keeps_first_rows(query: exp.Query) -> bool:
    distinct = query.args.get("distinct")
    is_distinct_on = isinstance(distinct, exp.Distinct) and distinct.args.get("on")
    return bool(query.args.get("limit") or query.args.get("offset") or is_distinct_on)


def _depends_on_position(window: exp.Window) -> bool:
    frame = window.args.get("spec")
    counts_rows = frame is not None and frame.text("kind").upper() == "ROWS"
    return window.arg_key != "windows" and (counts_rows or window.this.find(*_BY_POSITION, *_COLLECTING) is not None)


def _output_keys(query: exp.Query) -> list[exp.Expr]:
    if query.is_star and isinstance(query, exp.Select):
        return _row_keys(query)
    return [exp.Literal.number(position + 1) for position in range(len(query.selects))]


def _row_keys(select: exp.Select) -> list[exp.Expr]:
    """What tells a select's rows apart. In DuckDB, a table's name stands for its whole row."""
    if group := select.args.get("group"):
        return [select.selects[int(key.name) - 1].unalias() if key.is_int else key for key in group.expressions]
    clauses = filter(None, [select.args.get("from_"), *(select.args.get("joins") or ())])
    keys: list[exp.Expr] = []
    for number, clause in enumerate(clauses):
        if not clause.this.alias_or_name:
            clause.this.set("alias", exp.TableAlias(this=exp.to_identifier(f"source {number}")))
        keys.append(exp.column(clause.this.alias_or_name, quoted=True))
    return keys


def _sort_further(node: exp.Expr, keys: list[exp.Expr], descending: bool) -> None:
    if keys:
        order = node.args.get("order") or exp.Order(expressions=[])
        for key in keys:
            order.append("expressions", exp.Ordered(this=key.copy(), desc=descending, nulls_first=descending))
        node.set("order", order)


def _sort_collected(call: exp.Expr, descending: bool) -> None:
    order = call.this if isinstance(call.this, exp.Order) else exp.Order(this=call.this, expressions=[])
    values = order.this.expressions if isinstance(order.this, exp.Distinct) else [order.this]
    for value in values:
        order.append("expressions", exp.Ordered(this=value.copy(), desc=descending, nulls_first=descending))
    call.set("this", order)
