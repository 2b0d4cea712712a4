"""Reads DDL into a `Schema`."""

import re
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.parsing import parse
from packcore.engine.schema import Column, ForeignKey, Schema, Table, UniqueIndex, View, key_of
from packcore.faults import suggestion
from packcore.pack.domain import Domain
from packcore.verdict import Rejected, Verdict

_SERIALS = {exp.DType.SMALLSERIAL: "SMALLINT", exp.DType.SERIAL: "INT", exp.DType.BIGSERIAL: "BIGINT"}
_WITHOUT_EFFECT = (exp.Comment, exp.Set, exp.Use, exp.Pragma, exp.Grant, exp.Drop, exp.Transaction, exp.Commit)


def schema_of(domain: Domain) -> Schema:
    """Shared between callers: copy it before changing it."""
    return _read(domain.ddl, domain.dialect, domain.now, domain.collation)


@lru_cache(maxsize=32)
def _read(ddl: str, dialect: str, now: datetime, collation: str | None) -> Schema:
    schema = Schema(dialect, now, collation)
    for statement in parse(ddl, dialect):
        try:
            apply(statement.tree, schema)
        except Rejected as rejected:
            raise Rejected(rejected.verdict, f"line {statement.line}: {rejected}") from rejected
    for table in schema.tables.values():
        table.foreign_keys = [_resolved(key, table, schema) for key in table.foreign_keys]
    return schema


def apply(statement: exp.Expr, schema: Schema) -> None:
    kind = statement.text("kind").upper()
    match statement:
        case exp.Create(this=exp.Schema()) if kind == "TABLE" and not statement.expression:
            _create_table(statement.this, schema)
        case exp.Create() if kind == "VIEW":
            names = tuple(column.name for column in statement.this.expressions)
            view = View(_table_in(statement.this), statement.expression, names)
            schema.views[view.key] = view
        case exp.Create() if kind == "INDEX":
            _create_index(statement, schema)
        case exp.Create() if kind == "TYPE" and isinstance(statement.expression, exp.DataType):
            schema.enums[statement.this.name.lower()] = statement.expression
        case exp.Create() if kind == "SEQUENCE":
            schema.sequences.append(statement)
        case exp.Create() if kind in ("SCHEMA", "DATABASE"):
            pass
        case exp.Alter() if kind == "TABLE" and all(
            isinstance(a, exp.AddConstraint | exp.ColumnDef) for a in statement.actions
        ):
            for action in statement.actions:
                _add(action, _existing(statement.this, schema), schema)
        case _ if not isinstance(statement, _WITHOUT_EFFECT):
            raise Rejected(
                Verdict.UNSUPPORTED,
                f'"{statement.sql(schema.dialect)[:50]}" cannot be part of a schema. Use CREATE TABLE, VIEW, INDEX, '
                "SEQUENCE or TYPE, and ALTER TABLE ADD; rows go in data/.",
            )


def _create_table(definition: exp.Schema, schema: Schema) -> None:
    table = Table(definition.this)
    if table.key in schema.tables:
        raise _invalid(f'The table "{table.key}" is created twice. Keep one.')
    schema.tables[table.key] = table
    for part in sorted(definition.expressions, key=lambda part: not isinstance(part, exp.ColumnDef | exp.Identifier)):
        _add(part, table, schema)


def _add(part: exp.Expr, table: Table, schema: Schema, own: tuple[str, ...] = ()) -> None:
    """Add a column or a constraint. `own` names the column that an inline constraint is written on."""
    match part:
        case exp.ColumnDef() | exp.Identifier():
            _add_column(part, table, schema)
        case exp.Constraint() | exp.AddConstraint():
            for constraint in part.expressions:
                _add(constraint, table, schema)
        case exp.PrimaryKey() | exp.PrimaryKeyColumnConstraint():
            table.primary_key = own or _columns(part.expressions, table)
            for name in table.primary_key:
                table.columns[name].not_null = True
        case exp.UniqueColumnConstraint():
            table.uniques.append(own or _columns(part.this.expressions, table))
        case exp.CheckColumnConstraint() | exp.Check():
            table.checks.append(part.this)
        case exp.ForeignKey():
            table.foreign_keys.append(_foreign_key(_columns(part.expressions, table), part.args["reference"]))
        case exp.Reference():
            table.foreign_keys.append(_foreign_key(own, part))


def _add_column(definition: exp.ColumnDef | exp.Identifier, table: Table, schema: Schema) -> None:
    written = definition.args.get("kind") or exp.DataType.build("TEXT")
    declared = written
    if written.this in _SERIALS:
        declared = exp.DataType.build(_SERIALS[written.this])
    elif written.this == exp.DType.USERDEFINED:
        declared = schema.enums.get(written.sql().rpartition(".")[2].strip('"').lower(), written)
    identifier = definition.this if isinstance(definition, exp.ColumnDef) else definition
    column = Column(identifier, declared, dialects.storage_type(declared, schema))
    column.is_identity = column.not_null = written.this in _SERIALS
    if column.name in table.columns:
        raise _invalid(f'The table "{table.key}" has two columns named "{column.name}". Rename one.')
    table.columns[column.name] = column
    for constraint in definition.args.get("constraints") or ():
        match kind := constraint.args.get("kind") or constraint:
            case exp.NotNullColumnConstraint():
                column.not_null |= not kind.args.get("allow_null")
            case exp.DefaultColumnConstraint():
                column.default = kind.this
            case exp.ComputedColumnConstraint():
                column.computed = kind.this
            case exp.GeneratedAsIdentityColumnConstraint() if kind.expression:
                column.computed = kind.expression
            case exp.GeneratedAsIdentityColumnConstraint() | exp.AutoIncrementColumnConstraint():
                column.is_identity = column.not_null = True
                column.is_always_generated = kind.this is True
            case _:
                _add(kind, table, schema, (column.name,))


def _create_index(statement: exp.Create, schema: Schema) -> None:
    table = _existing(statement.this.args["table"], schema)
    if not statement.args.get("unique"):
        return
    parameters = statement.this.args["params"]
    keys = [key.this if isinstance(key, exp.Ordered) else key for key in parameters.args["columns"]]
    where = parameters.args.get("where")
    if where is None and all(isinstance(key, exp.Column) for key in keys):
        table.uniques.append(_columns(keys, table))
    else:
        table.unique_indexes.append(UniqueIndex(tuple(keys), where and where.this))


def _foreign_key(columns: tuple[str, ...], reference: exp.Reference) -> ForeignKey:
    actions = dict(re.findall(r"ON (DELETE|UPDATE) ([A-Z ]+)", ",".join(reference.args.get("options") or ()).upper()))
    targets = tuple(target.name.lower() for target in reference.this.expressions)
    key = ForeignKey(columns, key_of(_table_in(reference.this)), targets)
    return replace(key, on_delete=actions.get("DELETE", key.on_delete), on_update=actions.get("UPDATE", key.on_update))


def _resolved(key: ForeignKey, table: Table, schema: Schema) -> ForeignKey:
    """Done once all tables are known, since some dialects may refer to a table before it is created."""
    namespace, _, name = key.parent.rpartition(".")
    parent = _existing(exp.table_(name, db=namespace or None), schema)
    targets = _columns(list(map(exp.to_identifier, key.targets)), parent) or parent.primary_key
    if len(targets) != len(key.columns):
        raise _invalid(f'A foreign key of "{table.key}" does not match a key of "{parent.key}". Name its columns.')
    return replace(key, parent=parent.key, targets=targets)


def _existing(reference: exp.Table, schema: Schema) -> Table:
    table = schema.find(reference)
    if not isinstance(table, Table):
        raise _invalid(f'There is no table "{key_of(reference)}". {suggestion(reference.name, schema.tables)}')
    return table


def _columns(parts: list[exp.Expr], table: Table) -> tuple[str, ...]:
    names = tuple((part.find(exp.Identifier) or part).name.lower() for part in parts)
    for name in names:
        if name not in table.columns:
            raise _invalid(f'The table "{table.key}" has no column "{name}". {suggestion(name, table.columns)}')
    return names


def _table_in(node: exp.Expr) -> exp.Table:
    return next(node.find_all(exp.Table))


def _invalid(message: str) -> Rejected:
    return Rejected(Verdict.ERROR, message)
