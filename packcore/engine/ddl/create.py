"""CREATE."""

from dataclasses import replace

from sqlglot import exp

from packcore.engine.ddl.lookup import excerpt, existing, is_namesake, names_in, table_in, taken
from packcore.engine.ddl.parts import add, add_index, index_on
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import folded_as_postgres
from packcore.engine.schema import Column, ForeignKey, Schema, Table, View, key_of, reference_to, sequence_key

_BEYOND_US = (exp.InheritsProperty, exp.PartitionedOfProperty, exp.MaterializedProperty)


def create(statement: exp.Create, schema: Schema) -> None:
    if statement.find(*_BEYOND_US):
        raise unsupported("inherited tables, partitions or materialized views")
    match statement.kind, statement.expression:
        case "TABLE", None:
            _create_table(statement, schema)
        case "VIEW", exp.Query() | exp.Values() as query:
            _create_view(statement, query.unnest(), schema)
        case "INDEX", _:
            _create_index(statement, schema)
        case "TYPE", exp.DataType() as labels:
            schema.enums[statement.this.name.lower()] = labels
        case "DOMAIN", exp.ColumnDef() as definition:
            schema.domains[statement.this.name.lower()] = definition
        case "SEQUENCE", _:
            _create_sequence(statement, schema)
        case kind, _ if kind not in ("SCHEMA", "DATABASE"):
            raise unsupported(excerpt(statement, schema))


def is_wanted(statement: exp.Create, schema: Schema) -> bool:
    """False if IF NOT EXISTS leaves an earlier table or view of that name in place."""
    key = key_of(table_in(statement.this))
    same, other = (schema.views, schema.tables) if statement.kind == "VIEW" else (schema.tables, schema.views)
    earlier = same.get(key) or other.get(key)
    if earlier and not is_namesake(earlier.reference.this, table_in(statement.this).this, schema):
        raise unsupported(f'two names that are both "{key}" in lower case')
    if key not in other and (key not in same or statement.args.get("replace")):
        return True
    if statement.args.get("exists"):
        return False
    if is_temporary(statement):
        raise unsupported(f'a temporary object that hides "{key}"')
    raise invalid(f'"{key}" is created twice. Keep one.')


def is_temporary(statement: exp.Create) -> bool:
    return statement.find(exp.TemporaryProperty) is not None


def resolve_keys(schema: Schema) -> None:
    """Gives each foreign key its parent's proper key and columns, and refuses one that fits no key."""
    for table in schema.tables.values():
        table.foreign_keys = [_resolved(key, table, schema) for key in table.foreign_keys]


def _create_table(statement: exp.Create, schema: Schema) -> None:
    if not is_wanted(statement, schema):
        return
    table = Table(table_in(statement.this), is_temporary=is_temporary(statement))
    schema.tables[table.key] = table
    parts = statement.this.expressions or list(statement.find_all(exp.LikeProperty))
    columns = (exp.ColumnDef, exp.Identifier, exp.LikeProperty)
    for part in sorted(parts, key=lambda part: not isinstance(part, columns)):
        add(part, table, schema)
    if not table.stored and schema.dialect == "postgres":
        raise unsupported("a table without columns")
    if not table.stored:
        raise invalid(f'The table "{table.key}" has no columns. Give it one.')
    if first := statement.find(exp.AutoIncrementProperty):
        for column in table.stored:
            column.counter = column.counter and replace(column.counter, start=int(first.name))


def _create_view(statement: exp.Create, query: exp.Expr, schema: Schema) -> None:
    if is_wanted(statement, schema):
        listed = [next(column.find_all(exp.Identifier)) for column in statement.this.expressions]
        names = tuple(folded_as_postgres(name) if schema.dialect == "postgres" else name.name for name in listed)
        select = query if isinstance(query, exp.Query) else exp.select("*").from_(query.copy())
        view = View(table_in(statement.this), select, names, is_temporary=is_temporary(statement))
        schema.views[view.key] = view


def _create_index(statement: exp.Create, schema: Schema) -> None:
    written, parameters = statement.this, statement.this.args.get("params")
    if not written.args.get("table") or not parameters or not parameters.args.get("columns"):
        raise invalid("An index needs a table and columns: CREATE INDEX name ON table (column).")
    table = existing(written.args["table"], schema)
    rivals = (
        [table] if schema.dialect == "mysql" else [t for t in schema.tables.values() if t.namespace == table.namespace]
    )
    name = written.name.lower()
    for rival in rivals if schema.dialect == "sqlite" else ():  # a constraint's name is no index's there
        rival.set_indexes(
            replace(one, name=f"sqlite_autoindex_{name}") if one.is_constraint and one.name == name else one
            for one in rival.indexes
        )
    if name and any(index.name == name for rival in rivals for index in rival.indexes):
        if statement.args.get("exists"):
            return
        raise taken(name, f'There already is an index named "{written.name}".', schema)
    where = parameters.args.get("where")
    index = replace(index_on(written.name, parameters.args["columns"], table), is_constraint=False)
    add_index(replace(index, where=where and where.this, is_unique=bool(statement.args.get("unique"))), table, schema)


def _create_sequence(statement: exp.Create, schema: Schema) -> None:
    name = sequence_key(statement.this.name)
    if name in schema.counters and not statement.args.get("replace"):
        if statement.args.get("exists"):
            return
        raise taken(name, f'The sequence "{name}" is created twice. Keep one.', schema)
    schema.sequences = [*(other for other in schema.sequences if sequence_key(other.this.name) != name), statement]


def _resolved(key: ForeignKey, table: Table, schema: Schema) -> ForeignKey:
    parent = existing(reference_to(key.parent), schema)
    targets = names_in(map(exp.to_identifier, key.targets), parent) or parent.primary_key
    must_be_key = schema.dialect in ("postgres", "duckdb")
    if len(targets) != len(key.columns) or (must_be_key and set(targets) not in map(set, parent.keys)):
        raise invalid(f'A foreign key of "{table.key}" does not match a key of "{parent.key}". Name a key\'s columns.')
    for name, target in zip(key.columns, targets, strict=True) if schema.dialect != "sqlite" else ():
        if len({_family(table.columns[name]), _family(parent.columns[target])} - {None}) > 1:
            raise invalid(f'"{table.key}.{name}" cannot refer to "{parent.key}.{target}": their types are unlike.')
    return replace(key, parent=parent.key, targets=targets)


def _family(column: Column) -> int | None:
    families = (exp.DataType.TEXT_TYPES, exp.DataType.NUMERIC_TYPES, exp.DataType.TEMPORAL_TYPES)
    return next((number for number, types in enumerate(families) if column.declared.is_type(*types)), None)
