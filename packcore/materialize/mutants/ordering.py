"""The wrong order, or the wrong number of first rows."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, changed, shifted, subject_of


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for order in tree.find_all(exp.Order):
        yield from _orders(order)
    for clause in tree.find_all(exp.Limit, exp.Offset, exp.Fetch):
        size = clause.args.get("count") or clause.expression
        yield Edit("limit", subject_of(clause), clause, None)
        if size and size.is_int:
            yield from (Edit("limit", subject_of(clause), size, shifted(size, step)) for step in (1, -1))
    if isinstance(tree, exp.Select):
        yield from _one_of_a_tie(tree)


def _orders(order: exp.Order) -> Iterator[Edit]:
    keys = order.expressions
    for key in keys:
        turned = changed(key, desc=not key.args.get("desc"), nulls_first=not key.args.get("nulls_first"))
        yield Edit("direction", _sorted_by(key), key, turned)
    if len(keys) > 1:
        yield from (Edit("sort-key", _sorted_by(key), key, None) for key in reversed(keys))
        swapped = [key.copy() for key in (keys[1], keys[0], *keys[2:])]
        yield Edit("sort-key", _sorted_by(keys[0]), order, changed(order, expressions=swapped))
    if keys and isinstance(order.parent, exp.Query):
        yield Edit("sort-key", _sorted_by(keys[0]), order, None)


def _sorted_by(key: exp.Expr) -> str:
    query = key.find_ancestor(exp.Select, exp.SetOperation)
    if key.this.is_int and query and 0 < key.this.to_py() <= len(query.selects):
        shown = query.selects[key.this.to_py() - 1]
        return shown.alias.lower() or subject_of(shown)
    return subject_of(key)


def _one_of_a_tie(select: exp.Select) -> Iterator[Edit]:
    """`WHERE x = (SELECT MAX(x) ...)` keeps all who share the top, and `LIMIT 1` does not."""
    for top in select.find_all(exp.Max, exp.Min):
        inner = top.parent_select
        test = inner and inner.find_ancestor(exp.EQ)
        if test and test.parent_select is select and not select.args.get("limit"):
            yield Edit("one-of-a-tie", subject_of(test), select, select.limit(1))
