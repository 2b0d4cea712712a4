"""What a script does to the sample, beside what it should do."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from packcore.checks.effects.changes import changes
from packcore.checks.effects.contents import Standard, standard_of, table_diffs
from packcore.checks.effects.exercise import Exercise, Goal
from packcore.checks.effects.meanings import Meanings
from packcore.checks.effects.recording import is_readable, recorded_goal
from packcore.checks.effects.snapshot import Snapshot, snapshot_of
from packcore.checks.effects.structure import differences
from packcore.checks.finding import Table
from packcore.checks.grids import Comparison, compared, grid, surplus
from packcore.checks.normalize import Cell, Row
from packcore.engine.bench import Bench
from packcore.engine.schema import Schema
from packcore.engine.session import State
from packcore.pack.public import PublicTask
from packcore.runner.stage import Stage
from packcore.runner.structure import structures

_MOST_RESPELT = 10


def goal_of(stage: Stage, public: PublicTask) -> Goal | None:
    """None if the expected outcome is sealed."""
    task = public.task
    exercise = Exercise(task.kind, stage.start.schema, None, task.state_tables, task.result.precision)
    if task.kind == "select" or public.expected is None or not is_readable(public.expected, exercise):
        return None
    params = next(check.params for check in public.checks if check.type in ("table_state", "db_schema"))
    return recorded_goal(public.expected, params, exercise, stage.start.rows, stage.bench)


def expected_tables(goal: Goal) -> dict[str, Table]:
    return {key: _table(key, goal.standard, goal.snapshot) for key in goal.standard.rows}


def expected_effects(stage: Stage, public: PublicTask, goal: Goal) -> Iterator[Comparison]:
    if public.task.kind == "ddl":
        yield structures(stage.snapshot, None, goal.snapshot, ())
    wanted = expected_tables(goal)
    before = _tables(stage, stage.start, stage.snapshot, wanted, public)
    shown = (_side_by_side(stage, key, before.get(key), None, table) for key, table in wanted.items())
    yield from (one for one in shown if _tells(one, public))


def effects(stage: Stage, public: PublicTask, end: State) -> Iterator[Comparison]:
    """Rows are compared only once the structure is right."""
    goal, is_reshaped = goal_of(stage, public), end.schema is not stage.start.schema
    shape = snapshot_of(end.schema, stage.bench) if is_reshaped else stage.snapshot
    if is_reshaped or public.task.kind == "ddl":
        right = goal.snapshot if goal else None
        if right and (wrong := differences(right, end.schema, stage.bench, public.task.kind == "dml")):
            yield structures(stage.snapshot, shape, _as_spelt(right, shape, end.schema, stage.bench), wrong)
            return
        yield structures(stage.snapshot, shape, right, ())
    yield from (one for one in _rows_compared(stage, public, goal, end, shape) if _tells(one, public))


def _rows_compared(
    stage: Stage, public: PublicTask, goal: Goal | None, end: State, shape: Snapshot
) -> Iterator[Comparison]:
    wanted = expected_tables(goal) if goal else {}
    given = _tables(stage, end, shape, wanted, public)
    before = _tables(stage, stage.start, stage.snapshot, given, public)
    faults = {found.table: found for found in table_diffs(goal.standard, stage.start, end, stage.bench)} if goal else {}
    for key, actual in given.items():
        if found := faults.get(key):
            sides = Table(found.columns, found.actual_rows), Table(found.columns, found.expected_rows)
            yield _side_by_side(stage, key, before.get(key), *sides, is_wrong=True)
        else:
            yield _side_by_side(stage, key, before.get(key), actual, (before | wanted).get(key) if goal else None)


def _tables(stage: Stage, state: State, shape: Snapshot, keys: Collection[str], public: PublicTask) -> dict[str, Table]:
    """These tables and views, and any other that has changed since the start."""
    standard = standard_of(stage.start, state, keys, public.task.result.precision, stage.bench)
    return {key: _table(key, standard, shape) for key in standard.rows}


def _side_by_side(
    stage: Stage, key: str, old: Table | None, actual: Table | None, expected: Table | None, is_wrong: bool = False
) -> Comparison:
    """A table that keeps its columns is shown by its changes, and anything else by its rows."""
    subject: Literal["rows", "changes"] = "rows"
    table = stage.start.schema.tables.get(key)
    if table and old and all(side.columns == old.columns for side in (actual, expected) if side):
        by = [old.columns.index(name) for name in table.primary_key if name in old.columns]
        actual, expected = (side and _changes(old, side, by) for side in (actual, expected))
        subject = "changes"
    if actual and expected and is_wrong:
        shown = compared(expected, actual, surplus(expected.rows, actual.rows), key)
    else:
        shown = Comparison(key, actual and grid(actual), expected and grid(expected))
    return shown._replace(subject=subject)


def _tells(shown: Comparison, public: PublicTask) -> bool:
    """That a new table is empty goes without saying."""
    return public.task.kind == "dml" or any(side and side.total for side in (shown.actual, shown.expected))


def _as_spelt(expected: Snapshot, actual: Snapshot, schema: Schema, bench: Bench) -> Snapshot:
    """With the answer's own spelling of each CHECK that it has right, so that only the others are marked."""
    tables = dict(expected.tables)
    for key, wanted in expected.tables.items():
        own = actual.tables.get(key, wanted)
        if own.checks != wanted.checks and own.has_columns_of(wanted, schema.dialect):
            same = Meanings(schema.tables[key], schema, bench).same_rows
            unmatched = [check for check in own.checks if check not in wanted.checks][:_MOST_RESPELT]
            checks = tuple(next((mine for mine in unmatched if same(one, mine)), one) for one in wanted.checks)
            tables[key] = wanted.model_copy(update={"checks": checks})
    return expected.model_copy(update={"tables": tables})


def _table(key: str, standard: Standard, snapshot: Snapshot) -> Table:
    names = standard.columns.get(key) or [name or f"#{n}" for n, name in enumerate(snapshot.views.get(key, ()), 1)]
    return Table(tuple(names), tuple(standard.rows[key]))


def _changes(before: Table, after: Table, key: Sequence[int]) -> Table:
    made = changes(before.rows, after.rows, key)
    rows: list[Row] = [("inserted", *row) for row in made.added]
    rows += [("updated", *map(_step, old, new)) for old, new in made.changed]
    return Table(("", *before.columns), (*rows, *(("deleted", *row) for row in made.removed)))


def _step(old: Cell, new: Cell) -> Cell:
    return new if old == new else " → ".join("NULL" if cell is None else str(cell) for cell in (old, new))
