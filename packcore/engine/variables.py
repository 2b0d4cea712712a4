"""MySQL's user variables, such as @total."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlglot import exp

from packcore.engine.parsing import Statement

_WHOLE = (exp.Literal, exp.Subquery)
_LARGEST_VALUE = 500
"""In parts. Variables that are made of each other could otherwise double in size with each statement."""


def as_assignment(tree: exp.Expr) -> exp.Expr | None:
    """The SET that does what `SELECT x INTO @v` does, or `SELECT @v := x` if that has just one row."""
    if not isinstance(tree, exp.Select) or len(tree.expressions) != 1:
        return None
    query = tree.copy()
    into, (item,) = query.args.get("into"), query.expressions
    if into and (variable := into.find(exp.Parameter)):
        into.pop()
    elif isinstance(item, exp.PropertyEQ) and isinstance(variable := item.this, exp.Parameter) and _is_one_row(query):
        item.replace(item.expression)
    else:
        return None
    return exp.Set(expressions=[exp.SetItem(this=exp.EQ(this=variable, expression=query.subquery()))])


def _is_one_row(query: exp.Select) -> bool:
    call = query.expressions[0].expression
    return not query.args.get("group") and (isinstance(call, exp.AggFunc) or not query.args.get("from_"))


def with_values(tree: exp.Expr, values: Mapping[str, exp.Expr]) -> exp.Expr:
    """A copy with these in place of the variables that it reads."""

    def value(node: exp.Expr) -> exp.Expr:
        is_assigned = isinstance(node.parent, exp.PropertyEQ) and node.arg_key == "this"
        is_known = isinstance(node, exp.Parameter) and node.name.lower() in values
        return values[node.name.lower()].copy() if is_known and not is_assigned else node

    return tree.transform(value)


def inlined(statements: Sequence[Statement]) -> list[Statement]:
    """Where no row changes, a variable can give way to the expression that it was set to."""
    values: dict[str, exp.Expr] = {}
    rest = []
    for statement in statements:
        tree = statement.tree if statement is statements[-1] else as_assignment(statement.tree) or statement.tree
        pairs = [item.this for item in tree.expressions] if isinstance(tree, exp.Set) else []
        if pairs and all(isinstance(pair, exp.Binary) and isinstance(pair.this, exp.Parameter) for pair in pairs):
            for pair in pairs:
                value = with_values(pair.expression, values)
                if value.find(exp.Parameter) or sum(1 for _ in value.walk()) > _LARGEST_VALUE:
                    return list(statements)
                values[pair.this.name.lower()] = value if isinstance(value, _WHOLE) else exp.paren(value)
        elif values and tree.find(exp.PropertyEQ):  # it changes a variable from row to row
            return list(statements)
        else:
            rest.append(replace(statement, tree=with_values(tree, values)) if values else statement)
    return rest
