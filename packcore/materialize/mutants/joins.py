"""The wrong kind of join, or the wrong condition in one."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.ddl.lookup import conjuncts
from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, changed
from packcore.materialize.sources import is_link, sources_of, table_of


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for join in tree.find_all(exp.Join):
        if join.kind in ("", "INNER", "OUTER") and (join.args.get("on") or join.args.get("using")):
            yield from _kinds(join)
            yield from _conditions(join)
    for link in filter(is_link, tree.find_all(exp.EQ)):
        if isinstance(link.find_ancestor(exp.Join, exp.Where, exp.Select, exp.Update), exp.Join | exp.Where):
            yield from _columns(link, schema)


def _kinds(join: exp.Join) -> Iterator[Edit]:
    right = _name(join.this)
    left = _name(next(iter(sources_of(join.parent or join)), join.this))
    if not join.side:
        yield Edit("outer-join", right, join, changed(join, side="LEFT", kind=None))
        yield Edit("outer-join", left, join, changed(join, side="RIGHT", kind=None))
    elif join.side == "FULL":
        yield Edit("inner-join", left, join, changed(join, side="LEFT"))
        yield Edit("inner-join", right, join, changed(join, side="RIGHT"))
    else:
        yield Edit("inner-join", right if join.side == "LEFT" else left, join, changed(join, side=None, kind=None))
        yield Edit("join-side", right, join, changed(join, side="RIGHT" if join.side == "LEFT" else "LEFT"))


def _conditions(join: exp.Join) -> Iterator[Edit]:
    name, select = _name(join.this), join.parent
    using = join.args.get("using") or []
    if len(using) > 1:
        yield from (Edit("join-condition", name, column, None) for column in using)
    parts = conjuncts(join.args["on"]) if join.args.get("on") else []
    for part in parts:
        others = [other for other in parts if other is not part]
        loosened = changed(join, on=exp.and_(*others) if others else exp.true())
        if join.side and others and not is_link(part) and isinstance(select, exp.Select):
            moved = select.where(part.copy())
            moved.args["joins"][join.index].replace(loosened.copy())
            yield Edit("where-for-on", name, select, moved)
        yield Edit("join-condition", name, join, loosened)


def _columns(link: exp.Expr, schema: Schema) -> Iterator[Edit]:
    """In place of a foreign key: the table's own key, or another of its foreign keys."""
    for column in link.find_all(exp.Column):
        if found := table_of(column, schema):
            alias, table = found
            own = table.columns[column.name.lower()]
            linking = [name for foreign in table.foreign_keys for name in foreign.columns]
            rivals = [table.columns[name] for name in (*table.primary_key, *linking)] if own.name in linking else []
            for rival in [rival for rival in rivals if rival is not own and rival.storage == own.storage][:1]:
                yield Edit("join-column", table.reference.name.lower(), column, exp.column(rival.identifier, alias))


def _name(source: exp.Expr) -> str:
    table = source.find(exp.Table)
    return ((table and table.name) or source.alias_or_name).lower()
