"""The real servers, behind one question: what does this SQL give on these rows?"""

import sqlite3
from contextlib import ExitStack, closing, contextmanager

import psycopg
import pymysql
from pymysql.constants import CLIENT

from packcore.engine.server.loaders import adapt
from tests.dialect_cases import PRECISION, plain_rows
from tests.servers import mariadb_server, postgres_server


class Postgres:
    errors = psycopg.Error

    def __init__(self, stack):
        self.url, self.stack, self.connections = stack.enter_context(postgres_server()), stack, {}

    def rows(self, case):
        connection = self._connection(case.collation)
        with connection.transaction(force_rollback=True):
            connection.execute(f"SET LOCAL statement_timeout = '10s'; {case.ddl}; {case.data}")
            cursor = connection.execute(case.sql)
            rows = cursor.fetchall() if cursor.description else []
            while cursor.nextset():  # an answer may drop its views after its query
                rows = cursor.fetchall() if cursor.description else rows
            return rows

    def _connection(self, collation):
        """A pack's collation is its database's."""
        if collation not in self.connections:
            name = "postgres"
            if collation:
                name, locale = f"collated{len(self.connections)}", collation.removesuffix("-x-icu")
                options = f"TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE '{locale}'"
                self._connection(None).execute(f"CREATE DATABASE {name} {options}")
            connection = psycopg.connect(self.url, dbname=name, autocommit=True, prepare_threshold=None)
            adapt(connection)
            self.connections[collation] = self.stack.enter_context(connection)
        return self.connections[collation]


class MariaDB:
    errors = pymysql.Error

    def __init__(self, stack):
        self.socket, self.ddl = stack.enter_context(mariadb_server()), None

    def rows(self, case):
        """Each case has a connection of its own, since it may change the session's settings."""
        connection = pymysql.connect(unix_socket=self.socket, user="root", client_flag=CLIENT.MULTI_STATEMENTS)
        with connection, connection.cursor() as cursor:
            self._run(
                cursor,
                "SET collation_connection = utf8mb4_general_nopad_ci, max_statement_time = 10, "
                "sql_mode = 'STRICT_TRANS_TABLES,IGNORE_SPACE'",
            )
            if case.ddl != self.ddl or "AUTO_INCREMENT" in case.ddl.upper():  # a rollback leaves its counter
                self._run(cursor, f"DROP DATABASE IF EXISTS cases; CREATE DATABASE cases; USE cases; {case.ddl}")
                self.ddl = case.ddl
            self._run(cursor, f"USE cases; BEGIN; {case.data}")
            return self._run(cursor, case.sql)

    @staticmethod
    def _run(cursor, script):
        cursor.execute(script.strip())
        rows = cursor.fetchall()
        while cursor.nextset():
            rows = cursor.fetchall()
        return rows


class SQLite:
    errors = sqlite3.Error

    def __init__(self, stack):
        pass

    def rows(self, case):
        *changes, last = [case.sql] if case.is_query else case.sql.split("; ")
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.executescript(";".join(["PRAGMA foreign_keys = ON", case.ddl, case.data, *changes]))
            return connection.execute(last).fetchall()


@contextmanager
def real_servers():
    """A function from a case to its rows or its error. Each server starts when it is first needed."""
    started = {}
    with ExitStack() as stack:

        def outcome(case, precision=PRECISION):
            if case.dialect not in started:
                started[case.dialect] = {"postgres": Postgres, "mysql": MariaDB, "sqlite": SQLite}[case.dialect](stack)
            server = started[case.dialect]
            try:
                return plain_rows(server.rows(case), precision)
            except server.errors as error:
                return {"error": str(error).splitlines()[0]}

        yield outcome
