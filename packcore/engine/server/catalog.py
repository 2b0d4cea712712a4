"""Reads a session's schema back as DDL, and its rows as text, so that the usual checks can look at them."""

from dataclasses import replace
from importlib.resources import files

from packcore.engine.ddl import schema_of
from packcore.engine.schema import Schema, Table
from packcore.engine.server.room import Room
from packcore.engine.server.tenant import search_path, sequences
from packcore.engine.session import State
from packcore.pack.domain import Domain
from packcore.pack.sweep import Row
from packcore.verdict import Rejected, Verdict

_DEFINITIONS = files(__package__).joinpath("definitions.sql").read_text("utf-8")


class Reader:
    def __init__(self, domain: Domain, untouched: Room) -> None:
        """`untouched` has the domain's schema, and no more."""
        self._domain, self._untouched = domain, _catalog(untouched)

    def state(self, before: State, room: Room) -> State:
        """A view is in it as an outline: its columns, and the views that it reads."""
        catalog = _catalog(room)
        domain = self._domain if catalog == self._untouched else self._domain.model_copy(update={"ddl": catalog})
        try:
            schema = schema_of(domain)
        except Rejected as rejected:
            raise unreadable(rejected) from rejected
        return _state(schema, before, room)


def without_views(state: State) -> State:
    """What a view returns must be asked of the server."""
    return replace(state, schema=replace(state.schema, views={}))


def unreadable(cause: Rejected) -> Rejected:
    return Rejected(Verdict.UNSUPPORTED, f"It runs on PostgreSQL, but packcore cannot compare its schema. {cause}")


def _catalog(room: Room) -> str:
    # With this search path, nothing that a script made can stand in for the server's own tables and functions.
    with room.undoing(f"{room.settings} SET LOCAL search_path = pg_catalog, pg_temp"):
        return "".join(f"{ddl};\n" for (ddl,) in room.execute(_DEFINITIONS).rows)


def _state(schema: Schema, before: State, room: Room) -> State:
    """`schema` is the session's. A counter that was not drawn from stands where it did `before`."""
    with room.undoing(f"{room.settings} {search_path(schema)}"):
        rows = {key: _rows(table, room) for key, table in schema.tables.items()}
        counters = {name: before.counters.get(name, counter.start) for name, counter in schema.counters.items()}
        for name, sequence in sequences(schema).items():
            ((last,),) = room.execute(f"SELECT pg_catalog.pg_sequence_last_value({sequence})").rows
            counters[name] = counters[name] if last is None else last + schema.counters[name].step
    return State(schema, rows, counters)


def _rows(table: Table, room: Room) -> list[Row]:
    names = (column.identifier.sql("postgres", comments=False) for column in table.stored)
    cells = ", ".join(f"{name}::pg_catalog.text" for name in names)
    return list(room.execute(f"SELECT {cells} FROM {table.reference.sql('postgres', comments=False)}").rows)
