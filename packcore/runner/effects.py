"""What a script does to the sample, beside what it should do."""

from collections.abc import Iterator, Sequence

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


def effects(stage: Stage, public: PublicTask, end: State | None) -> Iterator[Comparison]:
    """Without an `end`, only the expected side."""
    goal, bench, precision = goal_of(stage, public), stage.bench, public.task.result.precision
    start = stage.start
    shape = None if end is None else stage.snapshot if end.schema is start.schema else snapshot_of(end.schema, bench)
    if public.task.kind == "ddl" or (end and end.schema is not start.schema):
        wrong = differences(goal.snapshot, end.schema, bench, public.task.kind == "dml") if goal and end else []
        right = _as_spelt(goal.snapshot, shape, end.schema, bench) if wrong and goal and shape and end else None
        yield structures(stage.snapshot, shape, right or (goal.snapshot if goal else None), wrong)
        if wrong:
            return
    wanted = expected_tables(goal) if goal else {}
    own = end and standard_of(start, end, wanted, precision, bench)
    given = {key: _table(key, own, shape) for key in own.rows} if own and shape else {}
    before = standard_of(start, start, wanted | given, precision, bench)
    faults = {found.table: found for found in table_diffs(goal.standard, start, end, bench)} if goal and end else {}
    for key in wanted | given:
        old = Table(tuple(before.columns[key]), tuple(before.rows[key])) if key in before.columns else None
        actual, expected = given.get(key), wanted.get(key, old if goal else None)
        if found := faults.get(key):
            actual, expected = Table(found.columns, found.actual_rows), Table(found.columns, found.expected_rows)
        sides = [side for side in (actual, expected) if side]
        if old and all(side.columns == old.columns for side in sides):
            by = [old.columns.index(name) for name in start.schema.tables[key].primary_key if name in old.columns]
            actual, expected = (side and _changes(old, side, by) for side in (actual, expected))
            shown = _paired(key, actual, expected, key in faults)._replace(subject="changes")
        else:
            shown = _paired(key, actual, expected, key in faults)._replace(subject="rows")
        if public.task.kind == "dml" or any(side and side.rows for side in (actual, expected)):
            yield shown


def _as_spelt(expected: Snapshot, actual: Snapshot, schema: Schema, bench: Bench) -> Snapshot:
    """With the answer's own spelling of each CHECK that it has right, so that only the others are marked."""
    tables = dict(expected.tables)
    for key, wanted in expected.tables.items():
        own = actual.tables.get(key, wanted)
        is_comparable = all(getattr(own.columns.get(n), "type", None) == c.type for n, c in wanted.columns.items())
        if own.checks != wanted.checks and is_comparable:
            same = Meanings(schema.tables[key], schema, bench).same_rows
            unmatched = [check for check in own.checks if check not in wanted.checks][:_MOST_RESPELT]
            checks = tuple(next((mine for mine in unmatched if same(one, mine)), one) for one in wanted.checks)
            tables[key] = wanted.model_copy(update={"checks": checks})
    return expected.model_copy(update={"tables": tables})


def _paired(key: str, actual: Table | None, expected: Table | None, is_wrong: bool) -> Comparison:
    if actual and expected and is_wrong:
        return compared(expected, actual, surplus(expected.rows, actual.rows), key)
    return Comparison(key, actual and grid(actual), expected and grid(expected))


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
