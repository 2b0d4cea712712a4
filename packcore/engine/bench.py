"""An instance that takes on any schema and any rows, so that a run of dml or ddl needs no instance of its own."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from packcore.engine import storage
from packcore.engine.limits import Limits
from packcore.engine.sandbox import Instance
from packcore.engine.schema import Schema, quoted
from packcore.pack.sweep import Database, Row
from packcore.verdict import Rejected


class Bench(Instance):
    """Only `hold` ever writes to it. What an answer says runs read-only, so it leaves nothing for the next to find."""

    def __init__(self, schema: Schema, limits: Limits) -> None:
        self._own, self.limits = schema, limits
        self._open()

    def _open(self) -> None:
        super().__init__(self._own, self.limits)
        self._shaped: Schema | None = None
        self._made: dict[str, str] = {}
        self._held: dict[str, list[Row]] = {}
        self._path = storage.namespaces(self._own)

    def hold(self, schema: Schema, database: Database, tables: Iterable[str]) -> None:
        """Have this schema's tables and views and no others, with the database's rows in these tables."""
        if schema is not self._shaped:
            try:
                self._reshape(schema)
            except BaseException:
                self._open()  # half of one answer's schema must not meet the next
                raise
        for key in tables:
            name, rows = schema.tables[key].sql_name, database.get(key, [])
            held = self._held.pop(name, None)
            if held != rows:
                renewal = "" if held == [] else self._made[f"TABLE {name}"]
                self.execute(f"{renewal}; {storage.insert_rows(name, rows) if rows else ''}")
            self._held[name] = rows

    def _reshape(self, schema: Schema) -> None:
        self._shaped, self.schema = None, schema
        wanted = _objects(schema)
        types_moved = any(made != wanted.get(name) for name, made in self._made.items() if name.startswith("TYPE"))
        for name, made in reversed(list(self._made.items())):
            if types_moved or made != wanted.get(name) or name.startswith("VIEW"):
                self.execute(f"DROP {name}")
                del self._made[name]
        if (path := storage.namespaces(schema)) != self._path:
            kept = {name.lower() for name in path}
            unused = [f"DROP SCHEMA IF EXISTS {quoted(name)}" for name in self._path if name.lower() not in kept]
            self.execute(";".join([*storage.search_path(schema), *unused]))
            self._path = path
        for name, statement in wanted.items():
            if name not in self._made:
                self.define(statement)
                self._made[name], self._held[name.removeprefix("TABLE ")] = statement, []
        self._create_views(schema)
        self._shaped = schema

    def _create_views(self, schema: Schema) -> None:
        """A view may read a later one; and most dialects let it outlive its table, until it is read."""
        pending, before = list(schema.views.values()), -1
        while len(pending) != before:
            before = len(pending)
            for view in list(pending):
                with suppress(Rejected):
                    self.define(storage.create_view(view, schema))
                    self._made[f"VIEW {view.sql_name}"] = ""
                    pending.remove(view)


@lru_cache(maxsize=32)
def bench(schema: Schema, limits: Limits, number: int) -> Bench:
    """A pack's tasks share these. Whoever keeps to one number for one database finds its rows still loaded."""
    return Bench(schema, limits)


@lru_cache(maxsize=16)
def _objects(schema: Schema) -> dict[str, str]:
    """What creates each type and table, by what DROP calls it."""
    types = {f"TYPE {quoted(name)}": storage.create_type(name, schema) for name in schema.enums}
    tables = {f"TABLE {t.sql_name}": storage.create_table(t, schema, defaults=False) for t in schema.tables.values()}
    return types | tables
