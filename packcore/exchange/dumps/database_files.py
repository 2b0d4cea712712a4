"""An SQLite or a DuckDB file, opened read-only."""

import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb

from packcore.engine.schema import quoted
from packcore.exchange.dumps.dump import MOST_ROWS, Binary, Chunk, Dump, Origin, Piece, too_big
from packcore.exchange.dumps.spelling import bare
from packcore.exchange.dumps.virtual_tables import leave_out_virtual
from packcore.pack.sweep import Row

_SQLITE_OBJECTS = """
SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite!_%' ESCAPE '!'
ORDER BY type != 'table', rowid"""
_DUCKDB_DEFINITIONS = """
SELECT sql FROM (
  SELECT 0, oid, 'CREATE SCHEMA IF NOT EXISTS "' || replace(schema_name, '"', '""') || '"'
  FROM duckdb_schemas() WHERE NOT internal
  UNION ALL SELECT 1, sequence_oid, sql FROM duckdb_sequences()
  UNION ALL SELECT 2, table_oid, sql FROM duckdb_tables()
  UNION ALL SELECT 3, index_oid, sql FROM duckdb_indexes()
  UNION ALL SELECT 4, view_oid, sql FROM duckdb_views() WHERE NOT internal
) AS objects(kind, oid, sql) WHERE sql IS NOT NULL ORDER BY kind, oid"""
_DUCKDB_COLUMNS = """
SELECT schema_name, table_name, list(column_name ORDER BY column_index) FROM duckdb_columns()
WHERE table_oid IN (SELECT table_oid FROM duckdb_tables()) GROUP BY ALL ORDER BY ALL"""


def read_sqlite(path: Path, dump: Dump) -> None:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            objects = database.execute(_SQLITE_OBJECTS).fetchall()
            tables = {name: sql for kind, name, sql in objects if kind == "table"}
            virtual = leave_out_virtual(tables.values(), tables, dump)
            for kind, name, sql in objects:
                if kind == "trigger":
                    dump.left_out["triggers"].append(name)
                elif bare(name) not in virtual:
                    dump.definitions.append(Piece(Origin(path), sql))
                    if kind == "table":
                        cursor = database.execute(f"SELECT * FROM {quoted(name)} LIMIT {MOST_ROWS + 1}")
                        rows = [tuple(map(_text, row)) for row in cursor]
                        _add(dump, path, quoted(name), [column[0] for column in cursor.description], rows)
    except sqlite3.Error as error:
        raise Origin(path).refusal(f"SQLite cannot read it ({error}). Copy the file again.") from error


def read_duckdb(path: Path, dump: Dump) -> None:
    try:
        with duckdb.connect(path, read_only=True, config={"enable_external_access": False}) as database:
            database.execute("SET TimeZone = 'UTC'")
            statements = database.execute(_DUCKDB_DEFINITIONS).fetchall()
            dump.definitions += [Piece(Origin(path), sql.rstrip("; \n")) for (sql,) in statements]
            for namespace, name, columns in database.execute(_DUCKDB_COLUMNS).fetchall():
                table = f"{quoted(namespace)}.{quoted(name)}"
                rows = database.execute(f"SELECT COLUMNS(*)::VARCHAR FROM {table} LIMIT {MOST_ROWS + 1}").fetchall()
                _add(dump, path, table, columns, rows)
    except duckdb.Error as error:
        raise Origin(path).refusal(f"DuckDB cannot read it ({error}). Close what has it open, or copy it.") from error


def _add(dump: Dump, path: Path, table: str, columns: list[str], rows: list[Row]) -> None:
    dump.contents.append(Chunk(Origin(path), table, list(map(quoted, columns)), rows))
    if dump.row_count > MOST_ROWS:
        raise too_big(path)


def _text(value: object) -> str | None:
    if value is None:
        return None
    return Binary(value.hex()) if isinstance(value, bytes) else str(value)
