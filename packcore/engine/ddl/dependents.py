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
    references = _references(view.query, table, schema)
    aliases = {"", *(reference.alias_or_name.lower() for reference in references)}
    columns = [column for column in view.query.find_all(exp.Column) if column.table.lower() in aliases]
    joined_by = {key.name.lower() for join in view.query.find_all(exp.Join) for key in join.args.get("using") or ()}
    return name in mentioned(*columns) | joined_by or any(map(_is_under_star, references))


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
        is_natural = any(join.method == "NATURAL" for join in view.query.find_all(exp.Join))
        if is_natural or reads_column(view, table, old, schema):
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


def _is_under_star(reference: exp.Table) -> bool:
    items = reference.parent_select.expressions if reference.parent_select else []
    return any(item.is_star and item.text("table").lower() in ("", reference.alias_or_name.lower()) for item in items)
