"""The wrong groups, or a filter on rows in place of one on groups."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, changed, subject_of
from packcore.materialize.sources import table_of


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for select in tree.find_all(exp.Select):
        if group := select.args.get("group"):
            for key in group.expressions:
                yield from _without_key(select, key, schema)
            yield from _where_for_having(select)


def _without_key(select: exp.Select, key: exp.Expr, schema: Schema) -> Iterator[Edit]:
    others = [other.copy() for other in select.args["group"].expressions if other is not key]
    found = table_of(key, schema) if isinstance(key, exp.Column) else None
    if found and (key.name.lower(),) in found[1].keys:
        shown = [column.unalias() for column in select.selects]
        names = [c for c in shown if isinstance(c, exp.Column) and c != key and table_of(c, schema) == found]
        if names:
            keys = others + [name.copy() for name in names if name not in others]
            yield Edit("group-by-name", found[1].reference.name.lower(), select, _regrouped(select, key, keys))
            return
    if others and not key.is_int:
        yield Edit("group-key", subject_of(key), select, _regrouped(select, key, others))


def _regrouped(select: exp.Select, dropped: exp.Expr, keys: list[exp.Expr]) -> exp.Select:
    """A key that is shown but no longer grouped by needs an aggregate to stay valid."""
    regrouped = changed(select, group=exp.Group(expressions=keys))
    for column in list(regrouped.selects):
        if column.unalias() == dropped:
            least = exp.Min(this=dropped.copy())
            column.replace(least.as_(column.alias_or_name) if column.alias_or_name else least)
    return regrouped


def _where_for_having(select: exp.Select) -> Iterator[Edit]:
    having = select.args.get("having")
    if having is None or having.find(exp.Count, exp.Select, exp.Distinct):
        return
    condition = having.this.transform(lambda node: exp.paren(node.this) if isinstance(node, exp.AggFunc) else node)
    yield Edit("where-for-having", subject_of(having), select, changed(select, having=None).where(condition))
