"""Ids that the database makes up. Which row gets which is chance: it follows the order of the work, and its detours."""

from collections import Counter
from collections.abc import Collection, Sequence

from packcore.checks.effects.changes import TableDiff
from packcore.checks.normalize import Cell, Row
from packcore.engine.schema import Column, Schema
from packcore.engine.session import State

ColumnKey = tuple[str, str]
"""A table and one of its columns."""


def agree_but_for_ids(diffs: Sequence[TableDiff], numbered: Collection[str], start: State, end: State) -> bool:
    """Whether the tables match once each new id is replaced by what its row holds.

    An id that the answer wrote itself counts only if it is one that the reference got.
    """
    expected, actual = dict[ColumnKey, set[Cell]](), dict[ColumnKey, set[Cell]]()
    for found in diffs:
        for position, name in enumerate(found.columns):
            if f"{found.table}.{name}" in numbered:
                old, column = _old_values(found.table, name, start), end.schema.tables[found.table].columns[name]
                wanted = {row[position] for row in found.expected_rows if str(row[position]) not in old} - {None}
                given = {row[position] for row in found.actual_rows if str(row[position]) not in old} - {None}
                expected[found.table, name] = wanted
                actual[found.table, name] = {id for id in given if id in wanted or _is_drawn(id, column, start, end)}
    columns = {found.table: found.columns for found in diffs}
    expected_rows = {found.table: found.expected_rows for found in diffs}
    actual_rows = {found.table: found.actual_rows for found in diffs}
    labelled = _labelled(expected_rows, columns, expected, end.schema)
    return labelled == _labelled(actual_rows, columns, actual, end.schema)


def _old_values(key: str, name: str, start: State) -> set[str | None]:
    table = start.schema.tables.get(key)
    if table is None or name not in table.columns:
        return set()
    (position,) = table.positions((name,))
    return {row[position] for row in start.rows.get(key, ())}


def _is_drawn(id: Cell, column: Column, start: State, end: State) -> bool:
    if column.counter is None:
        return True
    name, first, step = column.counter.name, column.counter.start, column.counter.step
    return id in range(start.counters.get(name, first), end.counters.get(name, first), step)


def _labelled(
    rows: dict[str, tuple[Row, ...]],
    columns: dict[str, tuple[str, ...]],
    new: dict[ColumnKey, set[Cell]],
    schema: Schema,
) -> dict[str, Counter[Row]]:
    """Each round, a label takes in those of the rows that its row refers to."""
    owners = {key: [_owner((key, name), new, schema) for name in names] for key, names in columns.items()}
    labels: dict[tuple[ColumnKey | None, Cell], Cell] = {(place, id): ("new",) for place in new for id in new[place]}

    def relabelled(key: str, row: Row) -> Row:
        return tuple(labels.get((owner, cell), cell) for owner, cell in zip(owners[key], row, strict=True))

    for _ in rows:
        labels = {
            ((key, name), id): relabelled(key, row)
            for (key, name), ids in new.items()
            for row in rows[key]
            if (id := row[columns[key].index(name)]) in ids
        }
    return {key: Counter(relabelled(key, row) for row in rows[key]) for key in rows}


def _owner(place: ColumnKey, new: Collection[ColumnKey], schema: Schema) -> ColumnKey | None:
    """The numbered column whose values this one holds, itself or through a foreign key."""
    key, name = place
    keys = schema.tables[key].foreign_keys
    targets = [
        (foreign.parent, foreign.targets[foreign.columns.index(name)]) for foreign in keys if name in foreign.columns
    ]
    return next((owner for owner in (place, *targets) if owner in new), None)
