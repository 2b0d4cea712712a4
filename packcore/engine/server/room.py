"""A leased session, in which everything that is done is undone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg

from packcore.engine.limits import Limits
from packcore.engine.result import Result
from packcore.engine.sandbox import DataError, too_many_rows
from packcore.engine.server.lease import Lease
from packcore.engine.server.loaders import adapt
from packcore.verdict import Rejected, Verdict

_PATIENCE = 5
"""The server tells only wall time, so it gets this many times the CPU limits."""
_SETTINGS = {
    "TimeZone": "UTC",
    "DateStyle": "ISO, MDY",
    "IntervalStyle": "postgres",
    "standard_conforming_strings": "on",
    "cursor_tuple_fraction": "1",
    "jit": "off",
    "max_parallel_workers_per_gather": "0",
}
_OF_THE_SESSION = ("25001", "2D000", "55P04", "55006")
"""Errors that come of running inside one long transaction, as no student's own session does."""
_INVALID = ("0A", "2B", "3B", "3F", "42")
_OF_THE_SERVER = ("08", "53", "57", "58", "XX")


class Room:
    def __init__(self, lease: Lease, limits: Limits) -> None:
        self._lease, self._session, self._limits = lease, lease.session, limits
        self._depth = 0
        self._is_evicted = False
        settings = _SETTINGS | {"statement_timeout": f"{limits.cpu_seconds * _PATIENCE * 1000:.0f}"}
        self.settings = "RESET ALL; " + "".join(f"SET {name} = '{value}'; " for name, value in settings.items())
        adapt(self._session)

    @property
    def is_lost(self) -> bool:
        return self._session.closed

    @contextmanager
    def visit(self) -> Iterator[None]:
        """One answer's stay. Nothing of it outlasts this, and it ends on time whatever the answer does."""
        timer = threading.Timer(self._limits.total_cpu_seconds * _PATIENCE, self._evict)
        timer.start()
        try:
            self.execute(f"{self.settings} BEGIN")
            yield
        finally:
            timer.cancel()
            with suppress(psycopg.Error):
                self._session.execute("ROLLBACK")
                self._session.execute("DISCARD ALL")

    @contextmanager
    def undoing(self, lead: str = "") -> Iterator[None]:
        """`lead` is SQL of ours, sent with the savepoint to save a round trip."""
        self._depth += 1
        mark = f"undoing_{self._depth}"
        try:
            self.execute(f"SAVEPOINT {mark}; {lead}")
            yield
        finally:
            self._depth -= 1
            if not self.is_lost:
                self.execute(f"ROLLBACK TO {mark}; RELEASE {mark}")

    def execute(self, sql: str) -> Result:
        """Our own SQL. The result is the last statement's."""
        with self._guarded():
            return _result(self._session.execute(sql.encode()).set_result(-1))

    def send(self, statement: str) -> Result:
        """Anybody's statement. A pipeline speaks the extended protocol, which admits no second statement."""
        with self._guarded():
            with self._session.pipeline():
                cursor = self._session.execute(statement.encode())
            return _result(cursor)

    def select(self, query: str) -> Result:
        """Anybody's query. A cursor takes none that writes, and gives no more rows than are asked for."""
        self.send(f"DECLARE answer NO SCROLL CURSOR FOR {query}")
        result = self.execute(f"FETCH {self._limits.rows + 1} FROM answer")
        if len(result.rows) > self._limits.rows:
            raise too_many_rows(self._limits.rows)
        self.execute("CLOSE answer")
        return result

    def _evict(self) -> None:
        self._is_evicted = True
        self._lease.evict()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            raise self._rejection(error) from error

    def _rejection(self, error: psycopg.Error) -> Rejected:
        code, message = error.sqlstate or "", (error.diag.message_primary or str(error)).partition("\n")[0][:300]
        if self._is_evicted or isinstance(error, psycopg.errors.QueryCanceled):
            return TimedOut(Verdict.UNSUPPORTED, "PostgreSQL did not finish it in time.")
        if self.is_lost or code.startswith(_OF_THE_SERVER):
            return Rejected(Verdict.INTERNAL, f"The PostgreSQL server failed: {message}. Run doit again.")
        if not code or code in _OF_THE_SESSION:
            return Rejected(Verdict.UNSUPPORTED, f"It may be valid, but packcore cannot run it there: {message}.")
        if code.startswith("54"):
            return Rejected(Verdict.LIMIT, f"It is over a limit of PostgreSQL's: {message}.")
        if code.startswith(_INVALID):
            return Rejected(Verdict.ERROR, f"PostgreSQL refuses it: {message}.")
        return DataError(Verdict.FAILED, message)


class TimedOut(Rejected):
    """Wall time on a server that may be busy, which alone is no ground for a `limit`."""


def _result(cursor: psycopg.Cursor) -> Result:
    rows = cursor.fetchall() if cursor.description is not None else []
    return Result(tuple(column.name for column in cursor.description or ()), (), rows)
