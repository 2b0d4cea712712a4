"""A task's public database, in a worker. Only public values come in, so whatever a run shows may be shown."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from sqlglot import exp

from packcore.checks.effects.snapshot import Snapshot, snapshot_of
from packcore.checks.finding import Table as Rows
from packcore.checks.grids import grid
from packcore.checks.normalize import Cell
from packcore.engine.batch import scratch
from packcore.engine.bench import Bench, bench
from packcore.engine.ddl import schema_of
from packcore.engine.dialects.rules import folded_as_postgres
from packcore.engine.inserts import inserts_of
from packcore.engine.limits import AUTHOR_LIMITS, Limits
from packcore.engine.loading import loaded, rows_of
from packcore.engine.sandbox import Sandbox
from packcore.engine.schema import Column, Table
from packcore.engine.session import Script, State
from packcore.engine.setup import domain_after
from packcore.pack.domain import Domain
from packcore.pack.public import PublicTask
from packcore.runner.outline import ColumnOutline, Outline, TableOutline, notes_on, script_of

MOST_KEPT = 48
"""Tasks that one worker keeps loaded."""

_ENCODING = {"postgres": "SET client_encoding = 'UTF8';\n", "mysql": "SET NAMES utf8mb4;\n"}


class Stage:
    def __init__(self, domain: Domain, sample: str, setup: str, limits: Limits) -> None:
        self.domain, self.sample, self.setup, self.limits = domain, sample, setup, limits
        self.schema = schema_of(domain)

    @cached_property
    def sandbox(self) -> Sandbox:
        return loaded(self.sample, self.schema, self.limits)

    @cached_property
    def bench(self) -> Bench:
        """The one that judges keep for the sample."""
        return bench(self.schema, self.limits, 0)

    @cached_property
    def filled(self) -> State:
        return State.of(self.schema, rows_of(self.sample, scratch(self.schema, AUTHOR_LIMITS)))

    @cached_property
    def snapshot(self) -> Snapshot:
        return snapshot_of(self.start.schema, self.bench)

    @cached_property
    def start(self) -> State:
        """What an answer finds."""
        return Script(self.setup, self.schema.dialect).run(self.filled, self.bench).state if self.setup else self.filled


_kept = lru_cache(maxsize=MOST_KEPT)(Stage)


def stage_of(domain: Domain, public: PublicTask, limits: Limits) -> Stage:
    if public.is_set_up and public.task.setup:
        return _kept(domain_after(domain, public.task.setup), public.sample, "", limits)
    return _kept(domain, public.sample, public.task.setup, limits)


def outline_of(domain: Domain, public: PublicTask, limits: Limits) -> Outline:
    stage = stage_of(domain, public, limits)
    schema, dialect = stage.start.schema, domain.dialect
    tables = tuple(_table(table, stage.start, domain) for table in schema.tables.values())
    views = {key: view.query.sql(dialect, pretty=True, comments=False) for key, view in schema.views.items()}
    inserts = inserts_of(stage.filled.rows, stage.schema) + "".join(_counters_moved(stage.filled))
    encoding = _ENCODING.get(dialect, "")
    parts = [encoding + script_of(stage.domain.ddl), inserts, stage.setup and script_of(stage.setup)]
    return Outline(tables, views, "\n".join(filter(None, parts)), encoding + inserts)


def _table(table: Table, state: State, domain: Domain) -> TableOutline:
    note, notes = notes_on(table.key, domain)
    parents = {
        name: (key.parent, target)
        for key in table.foreign_keys
        for name, target in zip(key.columns, key.targets, strict=True)
    }
    columns = tuple(
        ColumnOutline(
            name=column.identifier.name,
            type=column.declared.sql(domain.dialect),
            is_key=name in table.primary_key,
            is_required=column.not_null,
            refers_to=parents.get(name),
            note=notes.get(name, ""),
        )
        for name, column in table.columns.items()
    )
    rules = [f"UNIQUE ({', '.join(names)})" for names in table.uniques]
    rules += [f"CHECK ({check.unnest().sql(domain.dialect, comments=False)})" for check in table.checks]
    rows = tuple(tuple(map(_cell, row, table.stored)) for row in state.rows.get(table.key, ()))
    shown = grid(Rows(tuple(column.identifier.name for column in table.stored), rows))
    name = table.key if "." in table.key else table.reference.name
    return TableOutline(table.key, name, note, columns, tuple(rules), shown)


def _cell(text: str | None, column: Column) -> Cell:
    if text is not None and column.declared.is_type(*exp.DataType.INTEGER_TYPES):
        with suppress(ValueError):
            return int(text)
    return text


def _counters_moved(state: State) -> Iterator[str]:
    """In PostgreSQL and DuckDB an id that is given moves no sequence, so a student's first INSERT would clash."""
    schema = state.schema
    for table in schema.tables.values():
        for column in table.stored:
            counter = column.counter
            if counter is None or (following := state.counters.get(counter.name, counter.start)) == counter.start:
                continue
            if schema.dialect == "postgres":
                owner = _quoted(table.reference.sql("postgres", comments=False))
                own_name = folded_as_postgres(column.identifier)
                drawn = column.default and column.default.find(exp.Literal)
                sequence = f"pg_get_serial_sequence({owner}, {_quoted(own_name)})"
                sequence = f"coalesce({sequence}, {drawn.sql('postgres')})" if drawn else sequence
                yield f"SELECT setval({sequence}, {following}, false);\n"
            elif schema.dialect == "duckdb":
                draws = (following - counter.start) // counter.step
                yield f"SELECT max(nextval({_quoted(counter.name)})) FROM range({draws});\n"


def _quoted(text: str) -> str:
    return exp.Literal.string(text).sql()
