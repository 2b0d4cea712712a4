"""The DuckDB statements that give a schema its tables, and tables their rows."""

import json
from collections.abc import Iterator, Sequence

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.connection import frozen_clock
from packcore.engine.schema import Column, Counter, Schema, Table, View, quoted

_FAR = 2**63 - 1


def session(schema: Schema) -> str:
    """What an instance needs before it is locked. No text of a user's is in it but quoted names."""
    return ";".join([*frozen_clock(schema.now), *dialects.session_setup(schema), *search_path(schema)])


def namespaces(schema: Schema) -> list[str]:
    return list(dict.fromkeys(["main", *(r.namespace for r in [*schema.tables.values(), *schema.views.values()])]))


def search_path(schema: Schema) -> Iterator[str]:
    yield from (f"CREATE SCHEMA IF NOT EXISTS {quoted(namespace)}" for namespace in namespaces(schema))
    yield f"SET search_path = {exp.Literal.string(','.join(map(quoted, namespaces(schema)))).sql()}"


def types_and_sequences(schema: Schema) -> Iterator[str]:
    yield from (create_type(name, schema) for name in schema.enums)
    for counter in schema.counters.values():
        bounds = f"MINVALUE {-_FAR} MAXVALUE {_FAR}"
        yield f"CREATE SEQUENCE {quoted(counter.name)} INCREMENT {counter.step} {bounds} START {counter.start}"


def creation(schema: Schema) -> Iterator[str]:
    yield from types_and_sequences(schema)
    yield from (create_table(table, schema) for table in schema.tables.values())
    yield from (create_view(view, schema) for view in schema.views.values())


def create_type(name: str, schema: Schema) -> str:
    return f"CREATE TYPE {quoted(name)} AS {dialects.to_sql(schema.enums[name])}"


def create_table(table: Table, schema: Schema, name: str = "", first_column: str = "", defaults: bool = True) -> str:
    columns = [_definition(column, schema, defaults) for column in table.columns.values()]
    return f"CREATE OR REPLACE TABLE {name or table.sql_name} ({', '.join(filter(None, [first_column, *columns]))})"


def create_view(view: View, schema: Schema) -> str:
    return f"CREATE VIEW {view.sql_name}{column_list(view)} AS {_translated(view.query, schema)}"


def restart(counter: Counter, value: int) -> str:
    """Makes `value` the next that a counter gives."""
    return f"SELECT setval({_named(counter)}, {value}, false)"


def column_list(view: View) -> str:
    return f"({', '.join(map(quoted, view.columns))})" if view.columns else ""


def insert_rows(name: str, rows: Sequence[Sequence[str | None]]) -> str:
    cells = ", ".join(f"cells[{position + 1}]" for position in range(len(rows[0])))
    return f"INSERT INTO {name} SELECT {cells} FROM {_cells(rows)}"


def rows_as_query(table: Table, rows: Sequence[Sequence[str | None]], schema: Schema) -> str:
    """A query that returns what the table would, if it held these rows."""
    cells = [f"cells[{number}]::{c.storage} AS {quoted(c.identifier.name)}" for number, c in enumerate(table.stored, 1)]
    columns = [
        f"({_translated(column.computed, schema)})::{column.storage} AS {name}" if column.computed else name
        for column in table.columns.values()
        for name in [quoted(column.identifier.name)]
    ]
    return f"SELECT {', '.join(columns)} FROM (SELECT {', '.join(cells)} FROM {_cells(rows)})"


def cast_texts(texts: Sequence[str], column: Column) -> str:
    """A query for each text as the column would hold it, or NULL if it cannot."""
    return f"SELECT TRY_CAST(cells[1] AS {column.storage_type})::VARCHAR FROM {_cells([[text] for text in texts])}"


def seeded_sql(tree: exp.Expr) -> str:
    """A translated tree's text. A TABLESAMPLE ignores the session's seed, so each gets one of its own."""
    if tree.find(exp.TableSample):
        tree = tree.copy()
        for sample in tree.find_all(exp.TableSample):
            sample.set("seed", sample.args.get("seed") or exp.Literal.number(1))
    return dialects.to_sql(tree)


def _cells(rows: Sequence[Sequence[str | None]]) -> str:
    """Rows travel as one JSON text, which DuckDB reads many times faster than VALUES or bound parameters."""
    text = json.dumps(rows).replace("'", "''")
    return f"""(SELECT unnest(from_json('{text}', '[["VARCHAR"]]')) AS cells)"""


def _definition(column: Column, schema: Schema, defaults: bool) -> str:
    name = quoted(column.identifier.name)
    if column.computed:
        return f"{name} {column.storage_type} AS ({_translated(column.computed, schema)})"
    if defaults and column.counter:
        return f"{name} {column.storage} DEFAULT nextval({_named(column.counter)})"
    if defaults and column.default:
        return f"{name} {column.storage} DEFAULT ({_translated(column.default, schema)})"
    return f"{name} {column.storage}"


def _named(counter: Counter) -> str:
    return exp.Literal.string(quoted(counter.name)).sql()


def _translated(tree: exp.Expr, schema: Schema) -> str:
    return seeded_sql(dialects.translate(tree, schema))
