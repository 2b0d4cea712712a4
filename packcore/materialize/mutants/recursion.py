"""A recursive query that stops at its first step."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, subject_of


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for query in filter(_is_recursive, tree.find_all(exp.CTE)):
        cut = query.copy()
        cut.set("this", query.this.this.copy())
        yield Edit("no-recursion", query.alias.lower() or subject_of(query), query, cut)


def may_never_end(node: exp.Expr) -> bool:
    """Any change to a recursion's step may take away what stops it."""
    while node.parent and not _is_recursive(node.parent):
        if node.arg_key == "this" and node.parent.parent and _is_recursive(node.parent.parent):
            return False
        node = node.parent
    return node.parent is not None


def _is_recursive(node: exp.Expr) -> bool:
    if not isinstance(node, exp.CTE) or not isinstance(node.this, exp.SetOperation):
        return False
    return any(table.name.lower() == node.alias.lower() for table in node.this.find_all(exp.Table))
