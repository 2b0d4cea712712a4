"""One database of a pack, and the plain run: the meaning of every verdict."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import duckdb
from sqlglot import exp

from packcore.engine import dialects, storage, watchdog
from packcore.engine.connection import connect
from packcore.engine.guard import require_harmless
from packcore.engine.limits import Limits
from packcore.engine.query import Query
from packcore.engine.result import Result
from packcore.engine.schema import Schema, quoted
from packcore.pack.sweep import Database, Row
from packcore.verdict import Rejected, Verdict

Outcome = Result | Rejected
"""What a query gave on one database."""

_TRUSTED_CPU_SECONDS = 120
_SEEDS = 100_000


class DataError(Rejected):
    """Raised by the rows that a query met, so it may run on other rows."""


def too_many_rows(limit: int) -> Rejected:
    return Rejected(Verdict.LIMIT, f"It returns more than the limit of {limit:,} rows.")


def repeatable(query: Query) -> str:
    """The query's SQL, such that the session's seed decides all of its chances."""
    return storage.seeded_sql(query.tree) if query.is_volatile and query.tree.find(exp.TableSample) else query.sql


class Instance:
    """A locked DuckDB instance with nothing in it."""

    def __init__(self, schema: Schema, limits: Limits, settings: str = "") -> None:
        self.schema = schema
        self.limits = limits
        self._db = connect(limits, f"{storage.session(schema)}; {settings}")
        self._is_reading = False

    def select(self, sql: str, most_rows: int | None = None, lead: str = "") -> Result:
        """Run one statement that may be hostile, read-only and within the limits. `lead` is a WITH clause of ours."""
        with self._guarded(self.limits.cpu_seconds), self._read_only():
            return self._fetched(self._db.execute(self._one_select(sql, lead)), most_rows or self.limits.rows)

    def seed(self, number: int) -> None:
        self.execute(f"SELECT setseed({number % _SEEDS / _SEEDS})")

    def shape(self, sql: str, lead: str = "") -> Result:
        """A query's columns, without running it."""
        with self._guarded(self.limits.cpu_seconds), self._read_only():
            relation = self._db.sql(self._one_select(sql, lead))
            return Result(tuple(relation.columns), tuple(map(str, relation.types)), [])

    def execute(self, sql: str) -> Result:
        """Run our own SQL or the author's, which may write, and may take as long as loading data does."""
        with self._guarded(_TRUSTED_CPU_SECONDS):
            self._stop_reading()
            cursor = self._db.execute(sql)  # None if there is no statement, as in an empty DDL.
            return self._fetched(cursor, None) if cursor else Result((), (), [])

    def define(self, sql: str) -> None:
        """Run one CREATE statement of ours, in which types and expressions may be an answer's."""
        with self._guarded(self.limits.cpu_seconds):
            statements = self._db.extract_statements(sql)
            if len(statements) != 1 or statements[0].type != duckdb.StatementType.CREATE:
                raise Rejected(Verdict.UNSUPPORTED, "DuckDB does not run it as a single CREATE statement.")
            self._stop_reading()
            self._db.execute(statements[0])

    def _one_select(self, sql: str, lead: str) -> duckdb.Statement:
        statements = self._db.extract_statements(lead + sql)
        if len(statements) != 1 or statements[0].type != duckdb.StatementType.SELECT:
            raise Rejected(Verdict.UNSUPPORTED, "DuckDB does not run it as a single SELECT statement.")
        require_harmless(sql)
        return statements[0]

    def _fetched(self, cursor: duckdb.DuckDBPyConnection, most_rows: int | None) -> Result:
        description = cursor.description or []
        rows = cursor.fetchall() if most_rows is None else cursor.fetchmany(most_rows + 1)
        if most_rows is not None and len(rows) > most_rows:
            raise too_many_rows(most_rows)
        return Result(tuple(column[0] for column in description), tuple(str(column[1]) for column in description), rows)

    @contextmanager
    def _read_only(self) -> Iterator[None]:
        """The transaction stays open for the next query, unless this one fails."""
        try:
            if not self._is_reading:
                self._is_reading = True
                self._db.execute("BEGIN TRANSACTION READ ONLY")
            yield
        except BaseException:
            self._stop_reading()
            raise

    def _stop_reading(self) -> None:
        while self._is_reading:
            # An interrupt that was meant for a query can fall on this, before or after it takes effect.
            with suppress(duckdb.InterruptException):
                with suppress(duckdb.TransactionException):
                    self._db.execute("ROLLBACK")
                self._is_reading = False

    @contextmanager
    def _guarded(self, cpu_seconds: float) -> Iterator[None]:
        try:
            with watchdog.cpu_limit(cpu_seconds, self._db.interrupt):
                yield
        except duckdb.InterruptException as error:
            problem = f"It ran over the CPU limit of {cpu_seconds:g} s on one database."
            raise Rejected(Verdict.LIMIT, f"{problem} Look for an endless recursion or a huge join.") from error
        except duckdb.OutOfMemoryException as error:
            problem = f"It ran over the memory limit of {self.limits.memory_mb} MB."
            raise Rejected(Verdict.LIMIT, f"{problem} Look for an endless recursion or a huge join.") from error
        except duckdb.Error as error:
            rejected = dialects.rejection(error, self.schema)
            raise (DataError(*rejected.args) if isinstance(error, dialects.DATA_ERRORS) else rejected) from error


class Sandbox(Instance):
    """An instance with the pack's tables, empty at first."""

    def __init__(self, schema: Schema, limits: Limits) -> None:
        super().__init__(schema, limits)
        self._held: dict[str, list[Row]] = {}
        self._creations = {key: storage.create_table(table, schema) for key, table in schema.tables.items()}
        for statement in storage.creation(schema):
            self.execute(statement)

    def run(self, query: Query) -> Result:
        if query.is_volatile:
            self.seed(0)
        return self.select(repeatable(query))

    def attempt(self, query: Query) -> Outcome:
        try:
            return self.run(query)
        except DataError as error:
            return error

    def fill(self, database: Database, tables: Iterable[str] | None = None) -> None:
        """Make these tables, or all, hold a database's rows. They are made anew, as a replay would find them."""
        for key in self.schema.tables if tables is None else tables:
            table, rows = self.schema.tables[key], database.get(key, [])
            if self._held.pop(key, None) != rows:
                insertion = storage.insert_rows(table.sql_name, rows) if rows else ""
                self.execute(f"{self._creations[key]}; {insertion}")
            self._held[key] = rows

    def dump(self) -> Database:
        database = {}
        for key, table in self.schema.tables.items():
            cells = ", ".join(f"{quoted(column.identifier.name)}::VARCHAR" for column in table.stored)
            if rows := self.execute(f"SELECT {cells} FROM {table.sql_name}").rows:
                database[key] = list(rows)
        return database
