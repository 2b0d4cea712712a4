"""ALTER. Nothing stands in the way of changing a table that others refer to: their foreign keys follow it."""

from dataclasses import replace

from sqlglot import exp

from packcore.engine.ddl.dependents import follow_rename, keep_columns
from packcore.engine.ddl.drop import drop_part
from packcore.engine.ddl.lookup import column_in, excerpt, existing, is_namesake, taken
from packcore.engine.ddl.parts import add, constraint_names, renamed, set_default, set_identity, set_type
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.schema import SPARES_OLD_ROWS, Column, Schema, Table, View, key_of


def alter(statement: exp.Alter, schema: Schema) -> None:
    relation = schema.find(statement.this)
    if not statement.actions:
        raise unsupported(excerpt(statement, schema))
    for action in statement.actions:
        match statement.kind, action:
            case "INDEX", exp.AlterRename():
                name = statement.this.name.lower()
                owner = next((table for table in schema.tables.values() if name in constraint_names(table)), None)
                if owner is None:
                    raise invalid(f'There is no index "{name}".')
                _rename_constraint(name, action.this.name.lower(), owner)
            case _ if relation is None and statement.args.get("exists"):
                pass
            case "TABLE" | "VIEW", exp.AlterRename():
                _rename_relation(relation or existing(statement.this, schema), action.this, schema)
            case "TABLE", _:
                _alter_table(action, existing(statement.this, schema), schema)
            case _:
                raise unsupported(excerpt(statement, schema))


def _alter_table(action: exp.Expr, table: Table, schema: Schema) -> None:
    match action:
        case exp.ColumnDef():
            _add_column(action, table, schema)
        case exp.AddConstraint():
            _add_constraint(action, table, schema)
        case exp.Drop():
            drop_part(action, table, schema)
        case exp.DropPrimaryKey():
            drop_part(exp.Drop(tables=[exp.table_("primary")], kind="CONSTRAINT"), table, schema)
        case exp.RenameColumn():
            _rename_column(column_in(table, action.name), action.args["to"].find(exp.Identifier), table, schema)
        case exp.RenameIndex():
            _rename_constraint(action.name.lower(), action.text("to").lower(), table)
        case exp.AlterColumn():
            _alter_column(action, column_in(table, action.name), table, schema)
        case exp.ColumnConstraint(kind=exp.GeneratedAsIdentityColumnConstraint()):
            set_identity(column_in(table, action.name), table, action.args["kind"])
        case exp.ModifyColumn():
            _redefine(action, table, schema)
        case _:
            raise unsupported(excerpt(action, schema))


def _add_constraint(action: exp.AddConstraint, table: Table, schema: Schema) -> None:
    checks, keys = len(table.checks), len(table.foreign_keys)
    add(action, table, schema)
    if action.parent and action.parent.args.get("not_valid"):
        table.foreign_keys[keys:] = [replace(key, spares_old_rows=True) for key in table.foreign_keys[keys:]]
        for check in table.checks[checks:]:
            check.meta[SPARES_OLD_ROWS] = True


def _add_column(definition: exp.ColumnDef, table: Table, schema: Schema) -> None:
    earlier = table.columns.get(definition.name.lower())
    if definition.args.get("exists") and earlier and is_namesake(earlier.identifier, definition.this, schema):
        return
    if schema.dialect in ("postgres", "mysql"):
        keep_columns(table, schema)
    add(definition, table, schema)
    _place(definition, table, list(table.columns))


def _alter_column(action: exp.AlterColumn, column: Column, table: Table, schema: Schema) -> None:
    if written := action.args.get("dtype"):
        set_type(column, written, schema)
    elif (allows_null := action.args.get("allow_null")) is not None:
        if allows_null and column.name in table.primary_key:
            raise invalid(f'The column "{column.name}" is in the primary key, so it cannot allow NULL.')
        column.not_null = not allows_null
    elif action.args.get("default") or action.args.get("drop"):
        set_default(column, action.args.get("default"), schema)
    elif not action.args.get("comment"):
        raise unsupported(excerpt(action, schema))


def _redefine(action: exp.ModifyColumn, table: Table, schema: Schema) -> None:
    """MySQL's MODIFY and CHANGE: what the new definition does not repeat is lost, though keys stay."""
    definition = action.this
    old = column_in(table, action.text("rename_from") or definition.name)
    if old.name != definition.name.lower():
        _rename_column(old, definition.this, table, schema)
    order = list(table.columns)
    del table.columns[old.name]
    add(definition, table, schema)
    table.columns[old.name].not_null |= old.name in table.primary_key
    _place(definition, table, order)


def _place(definition: exp.ColumnDef, table: Table, order: list[str]) -> None:
    if position := definition.args.get("position"):
        order.remove(definition.name.lower())
        after = order.index(column_in(table, position.this.name).name) + 1 if position.this else 0
        order.insert(after, definition.name.lower())
    table.columns = {name: table.columns[name] for name in order}


def _rename_column(column: Column, identifier: exp.Identifier, table: Table, schema: Schema) -> None:
    old, new = column.name, identifier.name.lower()
    if new != old and new in table.columns:
        raise taken(new, f'The table "{table.key}" already has a column named "{new}".', schema)

    def names(columns: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(new if name == old else name for name in columns)

    def tree(expression: exp.Expr) -> exp.Expr:
        moved = renamed(expression, old, identifier)
        moved.meta.update(expression.meta)
        return moved

    keep_columns(table, schema, old, identifier)
    column.identifier = identifier
    table.columns = {other.name: other for other in table.columns.values()}
    for other in table.columns.values():
        other.computed = other.computed and tree(other.computed)
    table.checks = list(map(tree, table.checks))
    table.set_indexes(
        replace(index, keys=tuple(map(tree, index.keys)), where=index.where and tree(index.where))
        for index in table.indexes
    )
    table.foreign_keys = [replace(key, columns=names(key.columns)) for key in table.foreign_keys]
    for child, key in schema.children(table):
        child.foreign_keys[child.foreign_keys.index(key)] = replace(key, targets=names(key.targets))


def _rename_relation(relation: Table | View, name: exp.Table, schema: Schema) -> None:
    reference = relation.reference.copy()
    reference.set("this", name.this.copy())
    old, new = relation.key, key_of(reference)
    if new != old and new in schema.tables.keys() | schema.views.keys():
        raise taken(name.name, f'There already is a table or a view named "{new}".', schema)
    follow_rename(relation, reference, schema)
    if isinstance(relation, View):
        schema.views[old] = replace(relation, reference=reference)
        schema.views = {view.key: view for view in schema.views.values()}
        return
    for child, key in schema.children(relation):
        child.foreign_keys[child.foreign_keys.index(key)] = replace(key, parent=new)
    relation.reference = reference
    schema.tables = {table.key: table for table in schema.tables.values()}


def _rename_constraint(old: str, new: str, table: Table) -> None:
    if old not in constraint_names(table):
        raise invalid(f'The table "{table.key}" has no constraint "{old}".')
    table.set_indexes(replace(index, name=new) if index.name == old else index for index in table.indexes)
    table.foreign_keys = [replace(key, name=new) if key.name == old else key for key in table.foreign_keys]
    table.checks = [check.copy() for check in table.checks]
    for check in table.checks:
        if check.meta.get("name") == old:
            check.meta["name"] = new
