"""Adds a column or a constraint to a table, however it is written: inline, for the table, or through ALTER."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.ddl.lookup import column_in, excerpt, existing, mentioned, names_in, table_in, taken
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.schema import Column, Deferral, ForeignKey, Index, Schema, Table, counter_of, key_of, sequence_key

_SERIALS = {exp.DType.SMALLSERIAL: "SMALLINT", exp.DType.SERIAL: "INT", exp.DType.BIGSERIAL: "BIGINT"}
_REMARKS = (
    exp.CommentColumnConstraint,
    exp.CollateColumnConstraint,
    exp.CharacterSetColumnConstraint,
    exp.CompressColumnConstraint,
    exp.ZeroFillColumnConstraint,
)


def add(part: exp.Expr, table: Table, schema: Schema, name: str = "") -> None:
    match part:
        case exp.ColumnDef() | exp.Identifier():
            _add_column(part, table, schema)
        case exp.Constraint() | exp.AddConstraint():
            for constraint in part.expressions:
                add(constraint, table, schema, name=part.name.lower())
        case exp.LikeProperty():
            _add_likeness(part, table, schema)
        case _:
            _add_constraint(part, table, schema, (), name)


def _add_constraint(part: exp.Expr, table: Table, schema: Schema, own: tuple[str, ...], name: str) -> None:
    """`own` names the column that an inline constraint is written on."""
    match part:
        case exp.PrimaryKey() | exp.PrimaryKeyColumnConstraint():
            _add_primary_key(own or names_in(part.expressions, table), part, table, schema, name)
        case exp.UniqueColumnConstraint() if not part.args.get("on_conflict"):
            keys = _keys(own or names_in(part.this.expressions, table), table)
            index = Index(name or part.text("this") or (part.this.name if part.this else ""), keys, is_unique=True)
            add_index(
                replace(index, nulls_collide=bool(part.args.get("nulls")), deferral=_deferral(part)), table, schema
            )
        case exp.IndexColumnConstraint():
            add_index(index_on(part.name, part.expressions, table), table, schema)
        case exp.CheckColumnConstraint() | exp.Check():
            _add_check(part.this, table, schema, name)
        case exp.ForeignKey() | exp.Reference():
            _add_foreign_key(own or names_in(part.expressions, table), part, table, schema, name)
        case _ if not isinstance(part, _REMARKS):
            raise unsupported(excerpt(part, schema))


def index_on(name: str, written: Sequence[exp.Expr], table: Table) -> Index:
    keys = [(key.this if isinstance(key, exp.Ordered) else key).unnest() for key in written]
    keys = [exp.column(key.name) if isinstance(key, exp.ColumnPrefix) else key for key in keys]
    names_in((column for key in keys for column in key.find_all(exp.Column)), table)
    return Index(
        name, tuple(key.copy() for key in keys), descending=tuple(bool(key.args.get("desc")) for key in written)
    )


def add_index(index: Index, table: Table, schema: Schema) -> None:
    first = next((column.name.lower() for key in index.keys for column in key.find_all(exp.Column)), "")
    stem = f"{table.reference.name}_{'_'.join(index.columns) or first}_{'key' if index.is_unique else 'idx'}"
    name = _named(index.name, first if schema.dialect == "mysql" else stem, table, schema, is_index=True)
    table.set_indexes([*table.indexes, replace(index, name=name)])


def set_type(column: Column, written: exp.DataType, schema: Schema) -> None:
    if written.this in _SERIALS:
        written = exp.DataType.build(_SERIALS[written.this])
    column.declared = schema.enums.get(_own_type(written), written)
    column.storage = dialects.storage_type(column.declared, schema)


def set_default(column: Column, default: exp.Expr | None, schema: Schema) -> None:
    """A default that only draws from a sequence numbers the rows, as an identity does."""
    column.default, column.counter, column.is_identity = default, None, False
    call = default.unnest() if default else None
    if isinstance(call, exp.Anonymous) and call.name.lower() == "nextval" and (name := call.find(exp.Literal)):
        column.counter = schema.counters.get(sequence_key(name.name))
        if column.counter is None:
            raise invalid(f'There is no sequence "{name.name}". Create it first.')


def set_identity(column: Column, table: Table, options: exp.Expr | None = None) -> None:
    column.is_identity = column.not_null = True
    column.is_always_generated = options is not None and options.this is True
    column.counter = counter_of(f"{table.reference.name}_{column.name}_seq".lower(), options)


def constraint_names(table: Table) -> list[str]:
    return [*index_names(table), *rule_names(table)]


def index_names(table: Table) -> list[str]:
    return [index.name for index in table.indexes]


def rule_names(table: Table) -> list[str]:
    """Of its foreign keys and CHECKs. An index may have one of these names too."""
    return [*(key.name for key in table.foreign_keys), *(check.meta.get("name", "") for check in table.checks)]


def _add_column(definition: exp.ColumnDef | exp.Identifier, table: Table, schema: Schema) -> None:
    identifier = definition.this if isinstance(definition, exp.ColumnDef) else definition
    written = definition.args.get("kind")
    constraints = list(definition.args.get("constraints") or ())
    if written is None and schema.dialect != "sqlite" and not definition.find(exp.ComputedColumnConstraint):
        raise invalid(f'The column "{identifier.name}" has no type. Give it one.')
    written = written or exp.DataType.build("TEXT")
    if domain := schema.domains.get(_own_type(written)):
        written = domain.args["kind"]
        rules = [renamed(rule, "value", identifier) for rule in domain.constraints]
        constraints = [*(rule.args.get("kind") or rule for rule in rules), *constraints]  # their names are the domain's
    column = Column(identifier, written, "")
    set_type(column, written, schema)
    if column.name in table.columns:
        raise taken(column.name, f'The table "{table.key}" has two columns named "{column.name}". Rename one.', schema)
    table.columns[column.name] = column
    if written.this in _SERIALS:
        set_identity(column, table)
        column.is_serial = True
    for constraint in constraints:
        name = constraint.name.lower() if isinstance(constraint, exp.ColumnConstraint) else ""
        if not isinstance(constraint, exp.ColumnConstraint) or constraint.args.get("kind"):
            _constrain(column, constraint.args.get("kind") or constraint, table, schema, name)


def _constrain(column: Column, kind: exp.Expr, table: Table, schema: Schema, name: str) -> None:
    match kind:
        case exp.NotNullColumnConstraint():
            column.not_null |= not kind.args.get("allow_null")
        case exp.DefaultColumnConstraint():
            set_default(column, kind.this, schema)
        case exp.OnUpdateColumnConstraint():
            column.on_update = kind.this
        case exp.ComputedColumnConstraint():
            column.computed = kind.this
        case exp.GeneratedAsIdentityColumnConstraint() if kind.expression:
            column.computed = kind.expression
        case exp.GeneratedAsIdentityColumnConstraint() | exp.AutoIncrementColumnConstraint():
            set_identity(column, table, kind)
        case _:
            _add_constraint(kind, table, schema, (column.name,), name)


def _add_primary_key(columns: tuple[str, ...], part: exp.Expr, table: Table, schema: Schema, name: str) -> None:
    if table.primary_key:
        raise invalid(f'The table "{table.key}" has two primary keys. Keep one.')
    name = "primary" if schema.dialect == "mysql" else name or f"{table.reference.name}_pkey"
    index = Index(name, _keys(columns, table), is_unique=True, is_primary=True, deferral=_deferral(part))
    add_index(index, table, schema)
    for column in columns:
        table.columns[column].not_null = True
    first = table.columns[columns[0]]
    if schema.dialect == "sqlite" and len(columns) == 1 and first.declared.is_type("int", "bigint"):
        set_identity(first, table)  # it is the rowid


def _add_check(condition: exp.Expr, table: Table, schema: Schema, name: str) -> None:
    if condition.find(exp.Query):
        raise invalid("A CHECK cannot hold a subquery.")
    columns = mentioned(condition)
    stem = "_".join([table.reference.name, *(columns if len(columns) == 1 else ()), "check"])
    check = condition.copy()
    stem = f"{table.reference.name}_chk_" if schema.dialect == "mysql" else stem
    check.meta["name"] = _named(name, stem, table, schema)
    table.checks.append(check)


def _add_foreign_key(columns: tuple[str, ...], part: exp.Expr, table: Table, schema: Schema, name: str) -> None:
    reference = part.args.get("reference") or part
    if not isinstance(reference, exp.Reference):
        raise invalid("A foreign key needs REFERENCES and a table.")
    actions = dict(re.findall(r"ON (DELETE|UPDATE) ([A-Z ]+)", _options(reference)))
    stem = "ibfk_" if schema.dialect == "mysql" else f"{'_'.join(columns)}_fkey"
    table.foreign_keys.append(
        ForeignKey(
            columns,
            key_of(table_in(reference.this)),
            tuple(target.name.lower() for target in reference.this.expressions),
            actions.get("DELETE", ForeignKey.on_delete),
            actions.get("UPDATE", ForeignKey.on_update),
            _named(name, f"{table.reference.name}_{stem}", table, schema),
            _deferral(reference),
        )
    )


def _add_likeness(like: exp.LikeProperty, table: Table, schema: Schema) -> None:
    model = existing(like.this, schema).copy()
    options = {(option.name.upper(), option.text("value").upper()) for option in like.expressions}
    wanted = {"ALL"} if schema.dialect == "mysql" else {what for _, what in options}
    if any(how != "INCLUDING" for how, _ in options):
        raise unsupported("LIKE with EXCLUDING")
    for column in model.columns.values():
        if not wanted & {"ALL", "DEFAULTS", "IDENTITY"}:
            set_default(column, None, schema)
            column.is_always_generated = False
        if not wanted & {"ALL", "GENERATED"}:
            column.computed = None
        table.columns[column.name] = column
    if wanted & {"ALL", "CONSTRAINTS"}:
        table.checks += model.checks
    if wanted & {"ALL", "INDEXES"}:
        table.set_indexes([*table.indexes, *model.indexes])


def renamed(tree: exp.Expr, old: str, new: exp.Identifier) -> exp.Expr:
    """A copy of an expression on one table, in which a column has another name."""
    return tree.transform(
        lambda node: exp.column(new.copy()) if isinstance(node, exp.Column) and node.name.lower() == old else node
    )


def _named(given: str, stem: str, table: Table, schema: Schema, is_index: bool = False) -> str:
    """The name that was given, or the one that the dialect would make up, since DROP CONSTRAINT may use it."""
    if given and given.lower() in (index_names(table) if is_index else rule_names(table)):
        if schema.dialect != "sqlite":  # there a constraint's name is only a remark
            raise taken(given, f'The table "{table.key}" already has a constraint or an index named "{given}".', schema)
        given = ""
    numbered = (f"{stem}{number or ''}".lower() for number in count(stem.endswith("_")))
    return given.lower() or next(name for name in numbered if name not in constraint_names(table))


def _keys(names: tuple[str, ...], table: Table) -> tuple[exp.Expr, ...]:
    return tuple(exp.column(column_in(table, name).identifier) for name in names)


def _own_type(written: exp.DataType) -> str:
    return sequence_key(written.sql()) if written.this == exp.DType.USERDEFINED else ""


def _options(constraint: exp.Expr) -> str:
    return ",".join(map(str, constraint.args.get("options") or ())).upper()


def _deferral(constraint: exp.Expr) -> Deferral:
    options = _options(constraint)
    if "INITIALLY DEFERRED" in options:
        return Deferral.AT_FIRST
    return Deferral.ON_REQUEST if "DEFERRABLE" in options.split(",") else Deferral.NEVER
