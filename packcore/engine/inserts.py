"""A database as INSERTs that load under the pack's real DDL, in its dialect."""

import re
from collections.abc import Iterator
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from itertools import groupby

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.row_links import RowId, row_links
from packcore.engine.schema import Column, ForeignKey, Schema, Table
from packcore.pack.sweep import Database, Row

_BYTE = r"\\x([0-9A-F]{2})"
"""In DuckDB's text of a blob."""


def inserts_of(database: Database, schema: Schema) -> str:
    """Parents come before their children. Where rows refer to each other in a circle, an UPDATE closes it."""
    links = {(child, foreign): parent for child, foreign, parent in row_links(database, schema) if parent != child}
    order, postponed = _insertion_order(database, links, schema)
    statements = []
    for key, run in groupby(order, lambda row_id: row_id[0]):
        table = schema.tables[key]
        rows = [_without(database[key][index], postponed.get((key, index), []), table) for _, index in run]
        # DuckDB checks a statement's foreign keys against the rows that were there before it.
        refers_to_itself = any(foreign.parent == key for foreign in table.foreign_keys)
        groups = [[row] for row in rows] if refers_to_itself else [rows]
        statements += [_insert(table, group, schema) for group in groups]
    for (key, index), foreign_keys in postponed.items():
        statements += [_update(schema.tables[key], database[key][index], foreign, schema) for foreign in foreign_keys]
    return "".join(f"{statement};\n" for statement in statements)


def _insertion_order(
    database: Database, links: dict[tuple[RowId, ForeignKey], RowId], schema: Schema
) -> tuple[list[RowId], dict[RowId, list[ForeignKey]]]:
    """Rows keep their stored order wherever the links allow it, since some answers depend on it."""
    postponed: dict[RowId, list[ForeignKey]] = {}
    while True:
        sorter: TopologicalSorter[RowId] = TopologicalSorter(
            {(k, i): [] for k in database for i in range(len(database[k]))}
        )
        for (child, _), parent in links.items():
            sorter.add(child, parent)
        try:
            sorter.prepare()
            return _stable_order(sorter, list(schema.tables)), postponed
        except CycleError as error:
            circle = [link for link, parent in links.items() if link[0] in error.args[1] and parent in error.args[1]]
            child, foreign = min(circle, key=lambda link: schema.tables[link[0][0]].requires(link[1]))
            postponed.setdefault(child, []).append(foreign)
            del links[child, foreign]


def _stable_order(sorter: TopologicalSorter[RowId], tables: list[str]) -> list[RowId]:
    order, ready = [], list[tuple[int, int]]()
    while sorter.is_active():
        for key, index in sorter.get_ready():
            heappush(ready, (tables.index(key), index))
        table_number, index = heappop(ready)
        order.append((tables[table_number], index))
        sorter.done(order[-1])
    return order


def _without(row: Row, foreign_keys: list[ForeignKey], table: Table) -> Row:
    blank = {name for foreign in foreign_keys for name in foreign.columns if not table.columns[name].not_null}
    return tuple(None if column.name in blank else cell for column, cell in zip(table.stored, row, strict=True))


def _insert(table: Table, rows: list[Row], schema: Schema) -> str:
    dialect = schema.dialect
    names = ", ".join(column.identifier.sql(dialect, comments=False) for column in table.stored)
    tuples = [
        f"({', '.join(_literal(c, cell, dialect) for c, cell in zip(table.stored, row, strict=True))})" for row in rows
    ]
    values = ",".join(f"\n  {row}" for row in tuples) if len(rows) > 1 else f" {tuples[0]}"
    overriding = " OVERRIDING SYSTEM VALUE" if any(column.is_always_generated for column in table.stored) else ""
    return f"INSERT INTO {table.reference.sql(dialect, comments=False)} ({names}){overriding} VALUES{values}"


def _update(table: Table, row: Row, foreign: ForeignKey, schema: Schema) -> str:
    def assigned(names: tuple[str, ...]) -> Iterator[str]:
        for name, position in zip(names, table.positions(names), strict=True):
            column = table.columns[name]
            yield f"{column.identifier.sql(schema.dialect)} = {_literal(column, row[position], schema.dialect)}"

    name = table.reference.sql(schema.dialect, comments=False)
    return f"UPDATE {name} SET {', '.join(assigned(foreign.columns))} WHERE {' AND '.join(assigned(table.keys[0]))}"


def _literal(column: Column, cell: str | None, dialect: str) -> str:
    if cell is None:
        return "NULL"
    cell = dialects.spelt(cell, column.declared, dialect)
    if column.storage_type == "BOOLEAN" and cell in ("true", "false"):
        return cell.upper()
    if column.declared.is_type(*exp.DataType.NUMERIC_TYPES) and re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", cell):
        return cell
    if dialect == "sqlite" and column.storage_type == "BLOB":  # there a text would stay a text
        return f"X'{re.sub(_BYTE, lambda found: chr(int(found[1], 16)), cell).encode('latin-1').hex()}'"
    if dialect == "postgres" and column.declared.is_type(exp.DType.ARRAY):
        cell = re.sub(r"'((?:[^'\\]|\\.)*)'|\[|\]", _in_braces, cell)
    return _quoted(cell, dialect)


@lru_cache(maxsize=4096)
def _quoted(text: str, dialect: str) -> str:
    """Generated rows repeat a few values."""
    return exp.Literal.string(text).sql(dialect)


def _in_braces(found: re.Match[str]) -> str:
    """DuckDB's `['a, b']` is PostgreSQL's `{"a, b"}`."""
    return {"[": "{", "]": "}"}.get(found[0]) or '"' + found[1].replace('"', '\\"') + '"'
