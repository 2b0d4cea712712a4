"""A goal as a materialization records it. That is enough to judge by, so a students' copy needs no reference."""

import json

from packcore.checks.effects.contents import Standard
from packcore.checks.effects.exercise import Exercise, Goal
from packcore.checks.effects.snapshot import Snapshot
from packcore.checks.normalize import normal_row
from packcore.digest import digest
from packcore.engine.bench import Bench
from packcore.pack.materialization import Expected, Params
from packcore.pack.sweep import Database

NUMBERED = "numbered"
"""The parameter of a check that lists each "table.column" whose new values the database makes up."""


def record(goal: Goal, exercise: Exercise) -> Expected:
    rows = goal.standard.rows
    snapshot = goal.snapshot.model_dump(mode="json", exclude_defaults=True)
    return Expected(
        table_state_hashes={key: digest(own) for key, own in rows.items()},
        table_state_rows=json.loads(json.dumps(rows)),
        schema_snapshot=snapshot if exercise.kind == "ddl" else None,
    )


def is_readable(recorded: Expected, exercise: Exercise) -> bool:
    """False for the record of another generator that hashes and spells these things in its own way."""
    rows = recorded.table_state_rows
    is_ours = rows is not None and recorded.table_state_hashes == {key: digest(own) for key, own in rows.items()}
    return is_ours and (exercise.kind != "ddl" or recorded.schema_snapshot is not None)


def recorded_goal(recorded: Expected, params: Params, exercise: Exercise, database: Database, bench: Bench) -> Goal:
    start = exercise.start(database, bench)
    is_ddl = exercise.kind == "ddl"
    snapshot = Snapshot.model_validate(recorded.schema_snapshot) if is_ddl else exercise.snapshot(start.schema, bench)
    rows = {
        key: [normal_row(row, exercise.precision) for row in own]
        for key, own in (recorded.table_state_rows or {}).items()
    }
    columns = {
        key: [name for name, column in table.columns.items() if not column.computed]
        for key, table in snapshot.tables.items()
    }
    numbered = (params.model_extra or {}).get(NUMBERED, ())
    return Goal(start, Standard(dict(rows), dict(columns), numbered, exercise.precision), snapshot)
