"""Repeats that stay when they should go, or go when they should stay."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, changed, retyped, subject_of


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for node in tree.walk():
        match node:
            case exp.Select() if node.args.get("distinct"):
                yield Edit("no-distinct", subject_of(node), node.args["distinct"], None)
            case exp.Select() if _shows_repeats(node):
                yield Edit("extra-distinct", subject_of(node), node, changed(node, distinct=exp.Distinct()))
            case exp.AggFunc(this=exp.Distinct(expressions=[value])):
                yield Edit("no-distinct", subject_of(node), node.this, value.copy())
            case exp.Count() | exp.Sum() | exp.Avg() if node.find(exp.Column):
                once = exp.Distinct(expressions=[node.this.copy()])
                yield Edit("extra-distinct", subject_of(node), node, changed(node, this=once))
            case exp.SetOperation():
                is_distinct = bool(node.args.get("distinct"))
                mistake = "union-all" if is_distinct else "union" if isinstance(node, exp.Union) else "extra-distinct"
                yield Edit(mistake, subject_of(node), node, changed(node, distinct=not is_distinct))
                if not isinstance(node, exp.Union):
                    yield Edit("set-operation", subject_of(node), node, retyped(node, exp.Union))


def _shows_repeats(select: exp.Select) -> bool:
    """Under IN or EXISTS, and in a single row of totals, DISTINCT changes nothing."""
    is_total = not select.args.get("group") and any(
        call.parent_select is select and not call.find_ancestor(exp.Window) for call in select.find_all(exp.AggFunc)
    )
    return not is_total and not select.find_ancestor(exp.Predicate, exp.Exists)
