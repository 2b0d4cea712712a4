"""The DuckDB statements that give a schema its tables, and tables their rows."""

import json
from collections.abc import Iterator, Sequence

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.connection import frozen_clock
from packcore.engine.schema import Column, Schema, Table, View, quoted


def session(schema: Schema) -> str:
    """What an instance needs before it is locked. No text of a user's is in it but quoted names."""
    namespaces = dict.fromkeys(["main", *(r.namespace for r in [*schema.tables.values(), *schema.views.values()])])
    search_path = exp.Literal.string(",".join(map(quoted, namespaces))).sql()
    return ";".join(
        [
            *frozen_clock(schema.now),
            *dialects.session_setup(schema),
            *(f"CREATE SCHEMA IF NOT EXISTS {quoted(namespace)}" for namespace in namespaces),
            f"SET search_path = {search_path}",
        ]
    )


def types_and_sequences(schema: Schema) -> Iterator[str]:
    for name, enum in schema.enums.items():
        yield f"CREATE TYPE {quoted(name)} AS {dialects.to_sql(enum)}"
    for sequence in schema.sequences:
        yield _translated(sequence, schema)
    for table in schema.tables.values():
        yield from (f"CREATE SEQUENCE {quoted(_sequence(table, c))}" for c in table.stored if c.is_identity)


def creation(schema: Schema) -> Iterator[str]:
    yield from types_and_sequences(schema)
    for table in schema.tables.values():
        yield create_table(table, schema)
    for view in schema.views.values():
        yield f"CREATE VIEW {view.sql_name}{column_list(view)} AS {_translated(view.query, schema)}"


def create_table(table: Table, schema: Schema, name: str = "", first_column: str = "") -> str:
    columns = filter(None, [first_column, *(_definition(column, table, schema) for column in table.columns.values())])
    return f"CREATE OR REPLACE TABLE {name or table.sql_name} ({', '.join(columns)})"


def column_list(view: View) -> str:
    return f"({', '.join(map(quoted, view.columns))})" if view.columns else ""


def insert_rows(name: str, rows: Sequence[Sequence[str | None]]) -> str:
    """Rows travel as one JSON text, which DuckDB reads many times faster than VALUES or bound parameters."""
    cells = ", ".join(f"cells[{position + 1}]" for position in range(len(rows[0])))
    text = json.dumps(rows).replace("'", "''")
    return f"""INSERT INTO {name} SELECT {cells} FROM (SELECT unnest(from_json('{text}', '[["VARCHAR"]]')) AS cells)"""


def _definition(column: Column, table: Table, schema: Schema) -> str:
    head = f"{quoted(column.identifier.name)} {column.storage}"
    if column.computed:
        return f"{head.partition(' COLLATE ')[0]} AS ({_translated(column.computed, schema)})"
    if column.is_identity:
        return f"{head} DEFAULT nextval({exp.Literal.string(quoted(_sequence(table, column))).sql()})"
    return f"{head} DEFAULT ({_translated(column.default, schema)})" if column.default else head


def _sequence(table: Table, column: Column) -> str:
    return f"{table.key} {column.name} sequence"


def _translated(tree: exp.Expr, schema: Schema) -> str:
    return dialects.to_sql(dialects.translate(tree, schema))
