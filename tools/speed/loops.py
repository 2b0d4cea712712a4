"""Graders that try an answer on one database after another, written as they would be in earnest.

Each has the reference's results ready, compares as packcore does, and stops at the first failure. Loading the
databases is not counted against them.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import duckdb
import sqlglot

from packcore.checks.normalize import Form, normalize
from packcore.engine import storage
from packcore.engine.query import prepare
from packcore.engine.result import Result
from packcore.engine.schema import quoted
from packcore.verdict import Rejected

CANNOT_RUN = (sqlite3.Error, duckdb.Error, sqlglot.errors.SqlglotError, Rejected)


class Loop:
    def __init__(self, reference: str, form: Form) -> None:
        self.form = form
        self.expected = [(rows, Counter(rows), self._normal(rows)) for rows in self.results(reference)]

    def results(self, text: str) -> Iterator[list[tuple]]:
        raise NotImplementedError

    def passes(self, text: str) -> bool:
        """Rows are normalized only where the two cheaper comparisons find a difference."""
        return all(
            rows == wanted or (not self.form.ordered and Counter(rows) == counted) or self._normal(rows) == normal
            for (wanted, counted, normal), rows in zip(self.expected, self.results(text), strict=True)
        )

    def _normal(self, rows):
        return normalize(Result((), (), rows), self.form).rows


class WarmSqlite(Loop):
    """A connection to each database, in memory and open."""

    def __init__(self, schema, databases, reference, form):
        self.dialect = schema.dialect
        self.connections = [_in_sqlite(database, schema) for database in databases]
        super().__init__(reference, form)

    def results(self, text):
        sql = sqlglot.transpile(text, read=self.dialect, write="sqlite")[0]
        return (connection.execute(sql).fetchall() for connection in self.opened())

    def opened(self):
        return self.connections


class SqliteFiles(WarmSqlite):
    """A file for each database, opened for each answer."""

    def __init__(self, warm, folder):
        self.dialect, self.form, self.expected = warm.dialect, warm.form, warm.expected
        self.paths = [folder / f"{number}.sqlite" for number in range(len(warm.connections))]
        for path, connection in zip(self.paths, warm.connections, strict=True):
            path.write_bytes(connection.serialize())

    def opened(self):
        for path in self.paths:
            with closing(sqlite3.connect(path)) as connection:
                yield connection


class DuckdbLoop(Loop):
    """One warm instance, with a schema for each database, and one query on each."""

    def __init__(self, schema, databases, reference, form):
        self.schema = schema
        self.instance = duckdb.connect(config={"threads": 1})
        self.instance.execute(storage.session(schema))
        self.instance.execute(";".join(storage.types_and_sequences(schema)))
        self.cursors = [self._loaded(f"database_{number}", database) for number, database in enumerate(databases)]
        super().__init__(reference, form)

    def results(self, text):
        sql = prepare(text, self.schema).sql
        return (cursor.execute(sql).fetchall() for cursor in self.cursors)

    def _loaded(self, name, database):
        statements = [f"CREATE SCHEMA {name}", f"SET search_path = '{name},main'"]
        for key, table in self.schema.tables.items():
            own = f"{name}.{quoted(table.reference.name)}"
            statements.append(storage.create_table(table, self.schema, own))
            statements += [storage.insert_rows(own, database[key])] if database.get(key) else []
        return self.instance.cursor().execute(";".join(statements))


class Floor:
    """One bare transpile, and one run on empty tables. Nothing that runs an answer in DuckDB can cost less."""

    def __init__(self, schema):
        self.dialect = schema.dialect
        self.instance = duckdb.connect(config={"threads": 1})
        self.instance.execute(";".join([storage.session(schema), *storage.creation(schema)]))

    def passes(self, text):
        return not self.instance.execute(sqlglot.transpile(text, read=self.dialect, write="duckdb")[0]).fetchall()


def _in_sqlite(database, schema):
    connection = sqlite3.connect(":memory:", isolation_level=None)
    collation = " COLLATE NOCASE" if schema.dialect == "mysql" else ""
    for key, table in schema.tables.items():
        name = quoted(table.reference.name)
        columns = [f"{quoted(column.name)} {_affinity(column.storage_type)}{collation}" for column in table.stored]
        connection.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
        connection.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns))})", database.get(key, ()))
    return connection


def _affinity(type):
    return "INTEGER" if "INT" in type else "REAL" if type.startswith(("DECIMAL", "DOUBLE", "FLOAT")) else "TEXT"
