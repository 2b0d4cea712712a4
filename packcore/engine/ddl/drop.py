"""DROP, of a whole object or of a part of a table."""

from sqlglot import exp

from packcore.engine.ddl.dependents import readers, reads_column
from packcore.engine.ddl.lookup import column_in, excerpt, mentioned
from packcore.engine.ddl.parts import constraint_names, index_names, rule_names, set_default
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.schema import Schema, Table, View, sequence_key
from packcore.faults import suggestion


def drop(statement: exp.Drop, schema: Schema) -> None:
    targets, cascade = statement.args["tables"], bool(statement.args.get("cascade"))
    together = [schema.find(target) for target in targets]
    for target in targets:
        match statement.kind:
            case "TABLE" | "VIEW":
                found = schema.find(target)
                was_there = isinstance(found, Table if statement.kind == "TABLE" else View) or (
                    found is None and any(one and one.reference.name == target.name for one in together)
                )
                if was_there and found:
                    _drop_relation(found, schema, cascade, together)
            case "INDEX":
                on = statement.find(exp.OnProperty)
                owners = [table for table in schema.tables.values() if not on or table is schema.find(on.this)]
                was_there = any(_drop_index(target.name.lower(), table, schema, cascade) for table in owners)
            case "SEQUENCE":
                was_there = _drop_sequence(sequence_key(target.name), schema, cascade)
            case "TYPE":
                was_there = schema.enums.pop(target.name.lower(), None) is not None
            case _:
                raise unsupported(excerpt(statement, schema))
        if not was_there and not statement.args.get("exists"):
            _require_known_indexes(statement, schema)
            raise invalid(f'There is no {statement.text("kind").lower()} "{target.name}" to drop.')


def drop_part(action: exp.Drop, table: Table, schema: Schema) -> None:
    name, cascade = action.args["tables"][0].name, bool(action.args.get("cascade"))
    may_be_absent = action.args.get("exists")
    if action.kind == "COLUMN":
        if name.lower() in table.columns or not may_be_absent:
            _drop_column(column_in(table, name).name, table, schema, cascade)
        return
    if action.kind != "INDEX" and _drop_rule(name.lower(), table):
        return
    if not _drop_index(name.lower(), table, schema, cascade) and not may_be_absent:
        _require_known_indexes(action, schema)
        raise invalid(f'"{table.key}" has no constraint "{name}". {suggestion(name, constraint_names(table))}')


def _require_known_indexes(statement: exp.Drop, schema: Schema) -> None:
    if statement.kind == "INDEX" and schema.dialect == "mysql":
        raise unsupported(f"{excerpt(statement, schema)}, of an index that MySQL may have made for a foreign key")


def _drop_rule(name: str, table: Table) -> bool:
    """False if the table has no foreign key or CHECK of that name."""
    was_there = name in rule_names(table)
    table.checks = [check for check in table.checks if check.meta.get("name") != name]
    table.foreign_keys = [key for key in table.foreign_keys if key.name != name]
    return was_there


def _drop_index(name: str, table: Table, schema: Schema, cascade: bool) -> bool:
    if name not in index_names(table):
        return False
    keys = list(map(set, table.keys))
    table.set_indexes(index for index in table.indexes if index.name != name)
    for child, key in schema.children(table):
        if set(key.targets) in keys and set(key.targets) not in map(set, table.keys):
            _require(cascade, name, f'a foreign key of "{child.key}"')
            child.foreign_keys.remove(key)
    return True


def _drop_relation(relation: Table | View, schema: Schema, cascade: bool, together: list[Table | View | None]) -> None:
    for view in readers(relation, schema) if schema.dialect == "postgres" else ():
        _require(cascade or view in together, relation.key, f'the view "{view.key}"')
        _drop_relation(view, schema, cascade, together)
    if isinstance(relation, Table):
        for child, key in schema.children(relation):
            if schema.dialect == "sqlite" and not (cascade or child in together):
                raise unsupported(f'a DROP of "{relation.key}" while a foreign key of "{child.key}" refers to it')
            _require(cascade or child in together, relation.key, f'a foreign key of "{child.key}"')
            child.foreign_keys.remove(key)
    (schema.tables if isinstance(relation, Table) else schema.views).pop(relation.key, None)


def _drop_column(name: str, table: Table, schema: Schema, cascade: bool) -> None:
    for view in readers(table, schema) if schema.dialect == "postgres" else ():
        if reads_column(view, table, name, schema):
            _require(cascade, name, f'the view "{view.key}"')
            _drop_relation(view, schema, cascade, [])
    for child, key in schema.children(table):
        if name in key.targets:
            _require(cascade, name, f'a foreign key of "{child.key}"')
            child.foreign_keys.remove(key)
    for other in [column for column in table.columns.values() if name in mentioned(column.computed)]:
        _require(cascade, name, f'the column "{other.name}"')
        _drop_column(other.name, table, schema, cascade)
    table.checks = [check for check in table.checks if name not in mentioned(check)]
    table.foreign_keys = [key for key in table.foreign_keys if name not in key.columns]
    table.set_indexes(index for index in table.indexes if name not in mentioned(*index.keys, index.where))
    del table.columns[name]
    if not table.stored:
        raise unsupported("a table without columns")


def _drop_sequence(name: str, schema: Schema, cascade: bool) -> bool:
    was_there = name in schema.counters
    for table in schema.tables.values():
        for column in table.stored:
            if column.counter and column.counter.name == name:
                _require(cascade, name, f'the column "{column.name}"')
                set_default(column, None, schema)
    schema.sequences = [sequence for sequence in schema.sequences if sequence_key(sequence.this.name) != name]
    return was_there


def _require(may_drop: bool, name: str, dependent: str) -> None:
    if not may_drop:
        raise invalid(f'"{name}" cannot be dropped, since {dependent} depends on it.')
