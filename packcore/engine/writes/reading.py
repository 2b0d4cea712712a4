"""The SELECTs that stand for a write, and the tables that they are lent."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.query import query_of, require_allowed
from packcore.engine.result import Result
from packcore.engine.sandbox import repeatable
from packcore.engine.schema import Column, Schema, Table
from packcore.engine.writes.counters import counter_calls
from packcore.pack.sweep import Row

PLACE = exp.to_identifier("packcore place", quoted=True)
"""The column that numbers a stand-in's rows."""


class Reading:
    """A query in the pack's dialect, translated once."""

    def __init__(self, tree: exp.Expr, schema: Schema, into: Sequence[Column] = (), verbatim: str = "") -> None:
        """With `into`, it returns each value as the text that such a column would hold."""
        if counter_calls(tree):
            raise unsupported("a sequence function inside a query that reads tables")
        require_allowed(tree, schema)
        self.schema = schema
        self.query = replace(query_of(tree, schema), verbatim=verbatim or None)
        self.tables = list(schema.tables) if verbatim else schema.tables_read(tree)
        """Any other may still hold an earlier run's rows. DuckDB may see more in a text than sqlglot does."""
        self.is_volatile = self.query.is_volatile or schema.hides_chance
        self.bare_sql = repeatable(self.query)
        self.sql = as_stored(self.bare_sql, into) if into else self.bare_sql
        self.constant: Result | None = None
        """Its result, once known, if that is the same on every database."""


def as_stored(sql: str, columns: Sequence[Column]) -> str:
    names = [f"c{number}" for number in range(len(columns))]
    cells = [f"({_cast(name, column)})::VARCHAR" for name, column in zip(names, columns, strict=True)]
    return f'SELECT {", ".join(cells)} FROM ({sql}\n) AS "the values"({", ".join(names)})'


def assigned(value: exp.Expr, column: Column, schema: Schema) -> exp.Expr:
    return dialects.assignment(value, column.declared, schema)


def is_text(column: Column) -> bool:
    return column.declared.is_type(*exp.DataType.TEXT_TYPES, exp.DType.BPCHAR)


def selecting(values: Iterable[exp.Expr]) -> exp.Select:
    """The names are ours, so that none hides a column from the rest of the query."""
    return exp.Select(
        expressions=[
            exp.Alias(this=value.copy(), alias=exp.to_identifier(f"packcore {number}", quoted=True))
            for number, value in enumerate(values)
        ]
    )


def table_for(reference: exp.Table, shape: Result, names: Sequence[str] = ()) -> Table:
    """A table that can hold a query's result."""
    table = Table(reference)
    for name, type in zip([*names, *shape.columns[len(names) :]], shape.types, strict=False):
        if earlier := table.columns.get(name.lower()):
            if earlier.identifier.name != name:
                raise unsupported(f'both "{earlier.identifier.name}" and "{name}" as names')
            raise invalid(f'"{table.key}" would have two columns named "{name}". Give one another name.')
        storage = "INTEGER" if type == '"NULL"' else type
        declared = exp.DataType.build(storage, dialects.NATIVE, udt=True)
        identifier = exp.to_identifier(name, quoted=None if name in names else True)
        table.columns[name.lower()] = Column(identifier, declared, storage)
    return table


def with_tables(schema: Schema, *tables: Table) -> Schema:
    return replace(schema, tables=schema.tables | {table.key: table for table in tables})


@lru_cache(maxsize=64)
def stand_in(table: Table, role: str) -> Table:
    """A table like this one, for rows that are not in it. It is lent to a query, and never created."""
    place = Column(PLACE, exp.DataType.build("INT"), "INTEGER")
    reference = exp.table_(f"packcore {role}", quoted=True)
    return Table(reference, columns=table.columns | {place.name: place})


def numbered(rows: Iterable[Row]) -> list[Row]:
    """Rows for a stand-in."""
    return [(*row, str(number)) for number, row in enumerate(rows)]


def name_of(source: exp.Expr) -> exp.Identifier:
    """What a statement calls the table that `source` starts with: its alias, or else its name."""
    table = next(source.find_all(exp.Table))
    name: exp.Identifier = table.args["alias"].this if table.alias else table.this
    return name


def copy_clauses(statement: exp.Expr, into: exp.Expr, *keys: str) -> None:
    for key in keys:
        into.set(key, statement.args[key].copy() if statement.args.get(key) else None)


def known_as(table: Table, alias: exp.Identifier) -> exp.Table:
    reference = table.reference.copy()
    reference.set("alias", exp.TableAlias(this=alias.copy()))
    return reference


def _cast(name: str, column: Column) -> str:
    """Digits of a float past the fifteenth are noise, and must not decide which way a half rounds."""
    type = column.storage_type
    if not type.startswith("DECIMAL"):
        return f"{name}::{type}"
    exact = f"printf('%.15g', TRY_CAST({name} AS DOUBLE))::{type}"
    return f"CASE WHEN typeof({name}) = 'DOUBLE' THEN {exact} ELSE {name}::{type} END"
