"""The writes in an author's data, and the expressions that stand alone in a table's definition.

A student's write does not come here whole: `engine.writes` turns it into queries.
"""

from collections.abc import Callable
from typing import Any

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.queries import query, with_clause
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rows import Place
from packcore.engine.dialects.scope import Field, Scope, Source
from packcore.engine.dialects.sources import from_clause, stored, table_fields, table_node
from packcore.engine.schema import Table
from packcore.faults import suggestion


def change(node: exp.Expr, scope: Scope) -> exp.Expr:
    with_ = with_clause(node, scope)
    translated = _CHANGES[type(node)](node, scope)
    translated.set("with_", with_)
    return translated


def bare(node: exp.Expr, scope: Scope) -> exp.Expr:
    """A default, a check or a computed column. Its table is the one that has the columns which it names."""
    names = {column.name.lower() for column in node.find_all(exp.Column)}
    tables = [table for table in scope.schema.tables.values() if names <= table.columns.keys()]
    owners = [
        (table, column)
        for table in tables
        for column in table.columns.values()
        if column.default is node or column.computed is node
    ]
    if table := owners[0][0] if owners else next(iter(tables), None):
        scope.sources.append(Source(scope.rules.folded(table.reference.this), "", table_fields(table, scope), table))
        scope.visible += scope.sources[0].columns
    value = scope.value(node)
    if not owners:
        return value.node
    return nodes.without_lets(scope.rules.assigned(value, scope.rules.type_of(owners[0][1].declared)))


def _target(reference: exp.Table, scope: Scope) -> exp.Table:
    """It keeps the name that it was written with, and is the first source of `scope`."""
    nodes.require_only(reference, "this", "db", "catalog", "alias", "only")
    table = stored(reference, scope)
    if not isinstance(table, Table):
        raise unsupported("a change to a view")
    translated, alias = table_node(table, reference), reference.args.get("alias")
    label = alias.name if alias else table.reference.name
    if label != table.reference.name:
        translated.set("alias", exp.TableAlias(this=nodes.name(label)))
    key = scope.rules.folded(alias.this if alias else reference.this)
    scope.sources.append(Source(key, label, table_fields(table, scope), table))
    scope.visible += scope.sources[-1].columns
    return translated


def _field(name: exp.Expr, scope: Scope) -> Field:
    target, key = scope.sources[0], scope.rules.folded(name.this if isinstance(name, exp.Column) else name)
    if found := next((field for field in target.fields if field.key == key), None):
        return found
    hint = suggestion(key, [field.key for field in target.fields])
    raise invalid(f'"{target.key}" has no column "{name.name}". {hint}')


def _cell(node: exp.Expr, field: Field, scope: Scope) -> exp.Expr:
    return exp.var("DEFAULT") if nodes.is_default(node) else scope.rules.assigned(scope.value(node), field.type)


def _filled(names: list[exp.Expr], width: int, scope: Scope) -> list[Field]:
    """The columns that a row of `width` values goes into. PostgreSQL alone lets a row stop short."""
    fields = [_field(name, scope) for name in names] or scope.sources[0].fields
    if len({field.key for field in fields}) < len(fields):
        raise invalid("A column is named twice in the list of an INSERT.")
    if not names and (table := scope.sources[0].table) and width < len(fields):
        fields = [field for field in fields if table.columns[field.label.lower()].computed is None]
        fields = fields[:width] if scope.rules.name == "postgres" else fields
    if width != len(fields):
        raise invalid(f"An INSERT gives {width} values for {len(fields)} columns. Make the numbers equal.")
    return fields


def _insert(node: exp.Insert, scope: Scope) -> exp.Expr:
    nodes.require_only(node, "this", "expression", "conflict", "default", "ignore", "alternative", "with_", "returning")
    if (conflict := node.args.get("conflict")) and conflict.expressions:
        raise unsupported("an upsert among the rows of a variant")
    names = node.this.expressions if isinstance(node.this, exp.Schema) else []
    reference = node.this.this if isinstance(node.this, exp.Schema) else node.this
    target, source = _target(reference, scope), node.expression
    translated = exp.Insert(this=target, default=node.args.get("default"))
    if isinstance(source, exp.Values):
        nodes.require_only(source, "expressions")
        fields = _filled(names, len(source.expressions[0].expressions), scope)
        translated.set("expression", exp.Values(expressions=_rows(source.expressions, fields, scope)))
    elif source:
        rows = query(source, scope.sibling(), Place.DERIVED)
        fields = _filled(names, len(rows.fields), scope)
        for branch in rows.branches:
            for slot, field in zip(branch, fields, strict=True):
                slot.item.set("this", scope.rules.assigned(slot.value, field.type))
        translated.set("expression", rows.node)
    if source and (names or len(fields) < len(scope.sources[0].fields)):
        translated.set("this", exp.Schema(this=target, expressions=[nodes.name(field.label) for field in fields]))
    return translated


def _rows(rows: list[exp.Expr], fields: list[Field], scope: Scope) -> list[exp.Expr]:
    if any(len(line.expressions) != len(fields) for line in rows):
        raise invalid("The rows of VALUES must all have the same length.")
    cells = scope.sibling()
    cells.clause = "VALUES"
    return [
        exp.Tuple(expressions=[_cell(cell, field, cells) for cell, field in zip(line.expressions, fields, strict=True)])
        for line in rows
    ]


def _update(node: exp.Update, scope: Scope) -> exp.Expr:
    nodes.require_only(node, "this", "expressions", "from_", "where", "with_", "returning")
    translated = exp.Update(this=_target(node.this, scope))
    if source := node.args.get("from_"):
        translated.set("from_", exp.From(this=from_clause(source.this, [], scope, query)[0]))
    assigned: set[str] = set()
    for assignment in node.expressions:
        if not isinstance(assignment, exp.EQ) or not isinstance(assignment.this, exp.Column):
            raise unsupported(f'the assignment "{assignment.sql(scope.rules.name)[:40]}" among the rows of a variant')
        field = _field(assignment.this, scope)
        with scope.within("SET"):
            cell = _cell(assignment.expression, field, scope)
        if scope.rules.name == "mysql" and any(column.name in assigned for column in cell.find_all(exp.Column)):
            raise unsupported("an assignment that reads the one before it, among the rows of a variant")
        assigned.add(field.label)
        translated.append("expressions", nodes.binary(exp.EQ, exp.Column(this=nodes.name(field.label)), cell))
    translated.set("where", _where(node, scope))
    return translated


def _delete(node: exp.Delete, scope: Scope) -> exp.Expr:
    nodes.require_only(node, "this", "where", "with_", "returning")
    return exp.Delete(this=_target(node.this, scope), where=_where(node, scope))


def _where(node: exp.Expr, scope: Scope) -> exp.Expr | None:
    where = node.args.get("where")
    with scope.within("WHERE"):
        return exp.Where(this=scope.condition(where.this)) if where else None


def _merge(node: exp.Merge, scope: Scope) -> exp.Expr:
    raise unsupported("MERGE among the rows of a variant")


_CHANGES: dict[type[exp.Expr], Callable[[Any, Scope], exp.Expr]] = {
    exp.Insert: _insert,
    exp.Update: _update,
    exp.Delete: _delete,
    exp.Merge: _merge,
}
CHANGES = tuple(_CHANGES)
