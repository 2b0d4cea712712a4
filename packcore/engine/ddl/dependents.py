"""The views that read a table, and how they go on meaning the same when it changes."""

from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from packcore.engine.ddl.lookup import mentioned
from packcore.engine.schema import Schema, Table, View


def readers(relation: Table | View, schema: Schema) -> list[View]:
    others = (view for view in schema.views.values() if view is not relation)
    return [view for view in others if _references(view.query, relation, schema)]


def reads_column(view: View, table: Table, name: str, schema: Schema) -> bool:
    aliases = {"", *(reference.alias_or_name.lower() for reference in _references(view.query, table, schema))}
    columns = [column for column in view.query.find_all(exp.Column) if column.table.lower() in aliases]
    return name in mentioned(*columns) or _has_star(view)


def follow_rename(relation: Table | View, new: exp.Table, schema: Schema) -> None:
    """Call it before the relation is renamed."""
    for view in readers(relation, schema):
        _repoint(view, relation, schema, new.copy)


def keep_columns(table: Table, schema: Schema, old: str = "", new: exp.Identifier | None = None) -> None:
    """Call it before a column is added or renamed: a view keeps the columns, and the names, that it was made with."""

    def as_it_was() -> exp.Expr:
        columns = [
            exp.column(new if new and name == old else column.identifier).as_(column.identifier)
            for name, column in table.columns.items()
        ]
        return exp.select(*columns).from_(table.reference).subquery()

    for view in readers(table, schema):
        if reads_column(view, table, old, schema):
            _repoint(view, table, schema, as_it_was)


def _repoint(view: View, relation: Table | View, schema: Schema, source: Callable[[], exp.Expr]) -> None:
    query = view.query.copy()
    for reference in _references(query, relation, schema):
        replacement = source()
        replacement.set("alias", reference.args.get("alias") or exp.TableAlias(this=reference.this))
        reference.replace(replacement)
    schema.views[view.key] = replace(view, query=query)


def _references(query: exp.Expr, relation: Table | View, schema: Schema) -> list[exp.Table]:
    return [reference for reference in query.find_all(exp.Table) if schema.find(reference) is relation]


def _has_star(view: View) -> bool:
    return any(isinstance(star.parent, exp.Select | exp.Column) for star in view.query.find_all(exp.Star))
