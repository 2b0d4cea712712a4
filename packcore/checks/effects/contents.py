"""The `table_state` check: the rows that a script leaves, beside those that it should."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from sqlglot import exp

from packcore.checks.diff import diff
from packcore.checks.effects.changes import Changes, Effect, TableDiff, changes
from packcore.checks.effects.numbering import agree_but_for_ids
from packcore.checks.effects.snapshot import table_shapes
from packcore.checks.normalize import Form, Row, normal_row, sort_key
from packcore.engine.bench import Bench
from packcore.engine.result import Result
from packcore.engine.schema import Table, View
from packcore.engine.session import State
from packcore.engine.writes.reading import Reading
from packcore.pack import sweep

_ALL_DECIMALS = 12


@dataclass(frozen=True)
class Standard:
    """What the reference leaves on one database. A table or a view that is not listed stays as it was."""

    rows: dict[str, Sequence[Row]]
    columns: dict[str, Sequence[str]]
    """The order of a listed table's cells, if a script can change it."""
    numbered: Collection[str]
    """Each "table.column" in which the reference has the database make up the values."""
    precision: int


def standard_of(start: State, end: State, listed: Collection[str], precision: int, bench: Bench) -> Standard:
    """`listed` tables are recorded even if nothing happens to them."""
    relations = [relation for relation in _lasting(end) if relation.key in listed or _is_touched(relation, start, end)]
    rows = {one.key: sorted(_normal(_rows(one, end, bench), precision), key=sort_key) for one in relations}
    columns = {table.key: _names(table) for table in relations if isinstance(table, Table)}
    return Standard(dict(rows), dict(columns), sorted(_numbered(start, end)), precision)


def table_diffs(standard: Standard, start: State, end: State, bench: Bench) -> list[TableDiff]:
    """`end` has the right tables and columns. Those that the reference does not have are not looked at."""
    known = standard.rows.keys() | start.schema.tables.keys() | start.schema.views.keys()
    relations = [r for r in _lasting(end) if r.key in standard.rows or (r.key in known and _is_touched(r, start, end))]
    compared = [_Compared(relation, standard, start, end, bench) for relation in relations]
    wrong = [one for one in compared if not one.agrees()]
    if wrong and standard.numbered:
        # Tables that agree as they are count too: their rows may refer to the ones whose ids have moved.
        tables = [one.diff() for one in compared if isinstance(one.relation, Table)]
        if agree_but_for_ids(tables, standard.numbered, start, end):
            wrong = [one for one in wrong if isinstance(one.relation, View)]
    return [one.diff() for one in wrong]


def effects(start: State, end: State, bench: Bench) -> Iterator[Effect]:
    """All that a script did, with no reference to compare it to."""
    old_shapes, shapes = (table_shapes(state.schema) for state in (start, end))
    olds = {relation.key: relation for relation in _lasting(start)}
    for relation in _lasting(end):
        key, old = relation.key, olds.pop(relation.key, None)
        is_altered = old is not relation if isinstance(relation, View) else old_shapes.get(key) != shapes.get(key)
        if is_altered or _is_touched(relation, start, end):
            before, after = old and _rows(old, start, bench), _rows(relation, end, bench)
            rows = Changes()
            if before is None or before.columns == after.columns:
                were = _normal(before, _ALL_DECIMALS) if before else []
                rows = changes(were, _normal(after, _ALL_DECIMALS), _key(relation, after))
            yield Effect(key, after.columns, rows, "created" if old is None else "altered" if is_altered else None)
    yield from (Effect(key, (), Changes(), "dropped") for key in olds)


class _Compared:
    def __init__(self, relation: Table | View, standard: Standard, start: State, end: State, bench: Bench) -> None:
        key, self.relation, self._form = relation.key, relation, Form(False, standard.precision)
        old = start.schema.tables.get(key) or start.schema.views.get(key)
        self._before = cache(lambda: _normal(_rows(old, start, bench), standard.precision) if old else [])
        self._expected = standard.rows[key] if key in standard.rows else self._before()
        self._result = _rows(relation, end, bench)
        old_names = _names(old) if isinstance(old, Table) else None
        if isinstance(relation, Table):
            self._result = _reordered(self._result, standard.columns.get(key) or old_names or self._result.columns)
        self._keeps_columns = old_names == self._result.columns
        self._actual = _normal(self._result, standard.precision)

    def agrees(self) -> bool:
        if Counter(self._expected) == Counter(self._actual):
            return True
        return not diff(self._result._replace(rows=self._expected), self._result, self._form)

    def diff(self) -> TableDiff:
        expected, actual, by = self._expected, self._actual, _key(self.relation, self._result)
        made = [changes(self._before(), rows, by) for rows in (expected, actual) if self._keeps_columns]
        rows = tuple(expected), tuple(sorted(actual, key=sort_key))
        return TableDiff(self.relation.key, self._result.columns, *rows, changes(expected, actual, by), *made)


def _key(relation: Table | View, result: Result) -> list[int]:
    names = relation.primary_key if isinstance(relation, Table) else ()
    return [result.columns.index(name) for name in names if name in result.columns]


def _lasting(state: State) -> list[Table | View]:
    relations: list[Table | View] = [*state.schema.tables.values(), *state.schema.views.values()]
    return [relation for relation in relations if not relation.is_temporary]


def _is_touched(relation: Table | View, start: State, end: State) -> bool:
    if isinstance(relation, View):
        return relation is not start.schema.views.get(relation.key)
    old = start.schema.tables.get(relation.key)
    if old is None or (old is not relation and _names(old) != _names(relation)):
        return True
    return start.rows.get(relation.key, []) != end.rows.get(relation.key, [])


def _numbered(start: State, end: State) -> Iterator[str]:
    for table in end.schema.tables.values():
        for column in table.stored if _is_touched(table, start, end) else ():
            counter = column.counter
            is_drawn = counter and end.counters.get(counter.name) != start.counters.get(counter.name, counter.start)
            if is_drawn or column.is_random:
                yield f"{table.key}.{column.name}"


def _rows(relation: Table | View, state: State, bench: Bench) -> Result:
    if isinstance(relation, View):
        reading = Reading(exp.select("*").from_(relation.reference), state.schema)
        bench.hold(state.schema, state.rows, reading.tables)
        if reading.is_volatile:
            bench.seed(0)
        return bench.select(reading.sql)
    types = tuple(column.storage_type for column in relation.stored)
    return Result(_names(relation), types, [_typed(row, types) for row in state.rows.get(relation.key, ())])


def _names(table: Table) -> tuple[str, ...]:
    return tuple(column.name for column in table.stored)


def _reordered(result: Result, names: Sequence[str]) -> Result:
    if tuple(names) == result.columns:
        return result
    positions = [result.columns.index(name) for name in names]
    return Result(tuple(names), (), [tuple(row[position] for position in positions) for row in result.rows])


def _normal(result: Result, precision: int) -> list[Row]:
    return [normal_row(row, precision) for row in result.rows]


@lru_cache(maxsize=50_000)
def _typed(row: sweep.Row, types: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple(None if cell is None else _value(cell, type) for cell, type in zip(row, types, strict=True))


def _value(cell: str, type: str) -> Any:
    """Numbers and booleans as such; any other value is spelt in one way by its type, so its text will do."""
    if type.endswith(("INT", "INTEGER")):
        return int(cell)
    if type in ("DOUBLE", "FLOAT", "REAL"):
        return float(cell)
    if type.startswith("DECIMAL") and not type.endswith("]"):
        return Decimal(cell)
    return cell == "true" if type == "BOOLEAN" else cell
