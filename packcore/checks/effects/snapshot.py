"""`schema_snapshot`: a schema without its spelling. Names of constraints and indexes are not in it."""

from dataclasses import replace

from sqlglot import exp

from packcore.checks.effects.types import are_one_type, type_name
from packcore.documents import Document
from packcore.engine.bench import Bench
from packcore.engine.ddl.lookup import conjuncts
from packcore.engine.schema import Column, Deferral, ForeignKey, Index, Schema, Table, View
from packcore.engine.writes.reading import Reading


class ColumnShape(Document):
    type: str
    not_null: bool = False
    default: str | None = None
    numbering: tuple[int, int] | None = None
    """The first number and the step, if the database numbers the rows: by SERIAL, IDENTITY or a sequence alike."""
    computed: str | None = None
    on_update: str | None = None


class ForeignKeyShape(Document):
    columns: tuple[str, ...]
    parent: str
    targets: tuple[str, ...]
    on_delete: str
    on_update: str
    deferral: Deferral


class IndexShape(Document):
    """Also a UNIQUE constraint, which means the same as a unique index."""

    keys: tuple[str, ...]
    unique: bool = False
    descending: tuple[bool, ...] = ()
    where: str | None = None
    nulls_collide: bool = False

    @property
    def listed_keys(self) -> str:
        downwards = self.descending or (False,) * len(self.keys)
        return ", ".join(f"{key} DESC" if down else key for key, down in zip(self.keys, downwards, strict=True))


class TableShape(Document):
    columns: dict[str, ColumnShape]
    primary_key: tuple[str, ...] = ()
    foreign_keys: tuple[ForeignKeyShape, ...] = ()
    checks: tuple[str, ...] = ()
    indexes: tuple[IndexShape, ...] = ()

    def has_columns_of(self, other: "TableShape", dialect: str) -> bool:
        """Of the same types, so that the other's expressions can be tried on this table."""
        return all(
            name in self.columns and are_one_type(self.columns[name].type, one.type, dialect)
            for name, one in other.columns.items()
        )


class Snapshot(Document):
    tables: dict[str, TableShape] = {}  # noqa: RUF012 - pydantic copies a default
    views: dict[str, tuple[str | None, ...]] = {}  # noqa: RUF012
    """Their columns' names; None where the query gives none. What a view returns is recorded with the tables' rows."""
    sequences: dict[str, tuple[int, int]] = {}  # noqa: RUF012
    """Those that number no column."""
    enums: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    """Those that are no column's type."""


def snapshot_of(schema: Schema, bench: Bench) -> Snapshot:
    columns = [column for table in schema.tables.values() for column in table.columns.values()]
    counters = {column.counter.name for column in columns if column.counter}
    return Snapshot(
        tables=table_shapes(schema),
        views={key: _view(view, schema, bench) for key, view in schema.views.items() if not view.is_temporary},
        sequences={name: (one.start, one.step) for name, one in schema.counters.items() if name not in counters},
        enums={
            name: tuple(label.name for label in labels.expressions)
            for name, labels in schema.enums.items()
            if not any(column.declared is labels for column in columns)
        },
    )


def table_shapes(schema: Schema) -> dict[str, TableShape]:
    return {key: _table(table, schema) for key, table in schema.tables.items() if not table.is_temporary}


def _table(table: Table, schema: Schema) -> TableShape:
    conditions = [part for check in table.checks for part in conjuncts(check)]
    never_null = set(map(_required, conditions))
    indexes = [index for index in table.indexes if not _is_the_primary_key(index, table)]
    return TableShape(
        columns={name: _column(column, name in never_null, schema) for name, column in table.columns.items()},
        primary_key=table.primary_key,
        foreign_keys=tuple(dict.fromkeys(_foreign_key(key) for key in table.foreign_keys)),
        checks=tuple(dict.fromkeys(_text(part, schema) for part in conditions if not _required(part))),
        indexes=tuple(dict.fromkeys(_index(index, schema) for index in indexes)),
    )


def _is_the_primary_key(index: Index, table: Table) -> bool:
    """Or a UNIQUE constraint that says the same."""
    is_on_its_columns = bool(index.columns) and set(index.columns) == set(table.primary_key)
    return index.is_primary or (index.is_unique and is_on_its_columns)


def _column(column: Column, is_checked_for_null: bool, schema: Schema) -> ColumnShape:
    default = None if column.counter else column.default
    return ColumnShape(
        type=type_name(column, schema.dialect),
        not_null=column.not_null or is_checked_for_null,
        default=_text(default, schema) if default and not isinstance(default.unnest(), exp.Null) else None,
        numbering=(column.counter.start, column.counter.step) if column.counter else None,
        computed=_text(column.computed, schema) if column.computed else None,
        on_update=_text(column.on_update, schema) if column.on_update else None,
    )


def _foreign_key(key: ForeignKey) -> ForeignKeyShape:
    """RESTRICT differs from NO ACTION only in that it cannot wait for the commit."""
    if key.deferral == Deferral.NEVER:
        on_delete, on_update = (action.replace("RESTRICT", "NO ACTION") for action in (key.on_delete, key.on_update))
        key = replace(key, on_delete=on_delete, on_update=on_update)
    columns, targets = zip(*sorted(zip(key.columns, key.targets, strict=True)), strict=True)
    return ForeignKeyShape(
        columns=columns,
        parent=key.parent,
        targets=targets,
        on_delete=key.on_delete,
        on_update=key.on_update,
        deferral=key.deferral,
    )


def _index(index: Index, schema: Schema) -> IndexShape:
    """An index reads as well backwards, so only a mixed order counts; and in what is unique, no order does."""
    keys = [key.name.lower() if isinstance(key, exp.Column) else _text(key, schema) for key in index.keys]
    is_mixed = len(set(index.descending)) > 1 and not index.is_unique
    return IndexShape(
        keys=tuple(sorted(keys) if index.is_unique else keys),
        unique=index.is_unique,
        descending=tuple(down != index.descending[0] for down in index.descending) if is_mixed else (),
        where=_text(index.where, schema) if index.where else None,
        nulls_collide=index.nulls_collide,
    )


def _view(view: View, schema: Schema, bench: Bench) -> tuple[str | None, ...]:
    bench.hold(schema, {}, [])
    names = bench.shape(Reading(exp.select("*").from_(view.reference), schema).sql).columns
    items = [] if view.query.is_star else view.query.selects
    unnamed = {place for place, item in enumerate(items) if not isinstance(item, exp.Alias | exp.Column)}
    return tuple(
        None if place in unnamed and place >= len(view.columns) else n.lower() for place, n in enumerate(names)
    )


def _required(condition: exp.Expr) -> str | None:
    """The column, if all that a condition says is that it IS NOT NULL."""
    is_negated = isinstance(condition, exp.Not)
    test = condition.this.unnest() if is_negated else condition
    is_null_test = isinstance(test, exp.Is) and isinstance(test.this, exp.Column) and test.expression == exp.null()
    return test.this.name.lower() if is_null_test and is_negated != bool(test.args.get("negate")) else None


def _text(tree: exp.Expr, schema: Schema) -> str:
    return tree.unnest().sql(schema.dialect, comments=False)
