"""A pack's schema on the server, and one database after another in it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from sqlglot import exp

from packcore.engine import storage
from packcore.engine.ddl import schema_of
from packcore.engine.dialects.rules import folded_as_postgres
from packcore.engine.inserts import inserts_of
from packcore.engine.limits import Limits
from packcore.engine.schema import Schema, quoted
from packcore.engine.server import session
from packcore.engine.server.lease import leased
from packcore.engine.server.room import Room, TimedOut
from packcore.engine.server.statements import RawStatement, statements_of
from packcore.engine.worker import until_job_ends
from packcore.engine.writes.counters import next_values
from packcore.pack.domain import Domain
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict

_rooms: dict[tuple[str, str | None, Limits], Room | Rejected] = {}
"""A lease is taken when it is first needed, and given back when the job ends."""


class Tenant:
    def __init__(self, variable: str, domain: Domain, limits: Limits) -> None:
        self.variable, self.domain, self.limits = variable, domain, limits
        self.schema = schema_of(domain)

    @contextmanager
    def visit(self) -> Iterator[Room]:
        """A room with the pack's tables, empty."""
        room = self._leased()
        with room.visit():
            with _as_our_fault("the pack's DDL"):
                self._create_schema(room)
            yield room

    def _leased(self) -> Room:
        key = self.variable, self.domain.collation, self.limits
        room = _rooms.get(key)
        if room is None or (isinstance(room, Room) and room.is_lost):
            until_job_ends.callback(_rooms.clear)
            try:
                room = Room(until_job_ends.enter_context(leased(self.variable, self.domain.collation)), self.limits)
            except Rejected as rejected:
                room = rejected  # a server that is down is not waited for again by every answer
            _rooms[key] = room
        if isinstance(room, Rejected):
            raise room
        return room

    def _create_schema(self, room: Room) -> None:
        others = [quoted(name) for name in storage.namespaces(self.schema)[1:]]
        room.execute("".join(f"CREATE SCHEMA {name}; " for name in others) + search_path(self.schema))
        ddl = statements_of(self.domain.ddl, self.domain.now, is_trusted=True)
        session.run(filter(_is_needed, ddl), room)


def search_path(schema: Schema) -> str:
    """As in the embedded engine, a name without a schema finds a table in any of the pack's."""
    return f"SET LOCAL search_path = {', '.join(['public', *map(quoted, storage.namespaces(schema)[1:])])}"


def loading(database: Database, schema: Schema) -> str:
    """Gives empty tables these rows, puts the counters past them, and pins `random()`."""
    values = next_values(schema, database)
    moves = "".join(f", setval({sequence}, {values[name]}, false)" for name, sequence in sequences(schema).items())
    inserts = inserts_of(database, schema)
    return f"SET CONSTRAINTS ALL DEFERRED; {inserts} SET CONSTRAINTS ALL IMMEDIATE; SELECT setseed(0){moves}"


def sequences(schema: Schema) -> dict[str, str]:
    """By counter, the SQL that finds its sequence on the server."""
    found = {name: _text(name) for name in schema.counters}
    for table in schema.tables.values():
        for column in table.stored:
            if column.counter and column.is_identity:
                names = _text(table.reference.sql("postgres")), _text(folded_as_postgres(column.identifier))
                found[column.counter.name] = f"pg_get_serial_sequence({', '.join(names)})"
    return found


@contextmanager
def holding(room: Room, rows: str, before: Sequence[RawStatement] = ()) -> Iterator[None]:
    """`rows` comes from `loading`. `before` is the author's, and runs on them."""
    with ExitStack() as undone:
        with _as_our_fault("the task's data or setup"):
            undone.enter_context(room.undoing(rows))
            if before:
                session.run(before, room)
        yield


@contextmanager
def _as_our_fault(what: str) -> Iterator[None]:
    try:
        yield
    except Rejected as rejected:
        if rejected.verdict == Verdict.INTERNAL or isinstance(rejected, TimedOut):
            raise
        raise Rejected(Verdict.INTERNAL, f"The PostgreSQL server does not take {what}. {rejected}") from rejected


def _is_needed(statement: RawStatement) -> bool:
    """The schemas are there already, and a dump's owners are not."""
    return not re.match(r"(?is)(CREATE|DROP)\s+(SCHEMA|DATABASE)\b|ALTER\b.*\bOWNER\s+TO\b", statement.text)


def _text(value: str) -> str:
    return exp.Literal.string(value).sql("postgres")
