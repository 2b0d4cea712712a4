"""Where a server computes a value only for some rows, DuckDB may compute it for all, and meet an error on the way.

That is so for a subquery under a CASE, for the right side of an AND or an OR in a select list, and for the argument
of an aggregate with a FILTER. Such an error must fail nobody.
"""

from sqlglot import exp

from packcore.engine.dialects import nodes

_AT_MOST_ONE = "CASE WHEN len(found) > 1 THEN {error} ELSE list_extract(found, 1) END"
_MAY_RAISE = (exp.Div, exp.IntDiv, exp.Mod, exp.Cast, exp.Anonymous)
SEVERAL_ROWS = "a subquery that stands for one value returns more than one row"


def is_conditional(node: exp.Expr) -> bool:
    """Whether something in its own query block decides if it is computed at all."""
    while node.parent and not isinstance(node.parent, exp.Select):
        if isinstance(node.parent, exp.Case | exp.If):
            return True
        if isinstance(node.parent, exp.Coalesce | exp.Or) and node.arg_key != "this":
            return True
        node = node.parent
    return False


def may_be_early(node: exp.Expr) -> bool:
    """Whether DuckDB may compute this part of an answer for rows on which the server does not."""
    holder = node.find_ancestor(exp.Case, exp.Where, exp.Having, exp.Join, exp.Select)
    if isinstance(holder, exp.Select) and isinstance(node.find_ancestor(exp.Connector, exp.Select), exp.Connector):
        return True
    select = node.parent_select
    return select is not None and (is_conditional(select) or may_be_early(select))


def one_value(rows: exp.Expr, label: str) -> exp.Expr:
    """A subquery for one value, which counts its rows only where that value is used."""
    column = exp.Column(this=nodes.name(label))
    listed = exp.Select(expressions=[nodes.call("list", column)], from_=exp.From(this=exp.Subquery(this=rows)))
    error = nodes.raising(SEVERAL_ROWS, is_sure=True).sql("duckdb")
    return nodes.let("found", exp.Subquery(this=listed), _AT_MOST_ONE.format(error=error))


def only_where(condition: exp.Expr, aggregate: exp.Expr) -> None:
    """Keeps an aggregate's argument from being computed on the rows that its FILTER drops."""
    argument = next(aggregate.iter_expressions(), None)
    if argument and not isinstance(argument, exp.Order) and argument.find(*_MAY_RAISE):
        argument = argument.expressions[0] if isinstance(argument, exp.Distinct) else argument
        argument.replace(nodes.fill("CASE WHEN $1 THEN $2 END", condition.copy(), argument.copy()))
