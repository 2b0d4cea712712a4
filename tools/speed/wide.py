"""What it costs to generate a task's data as its schema grows: in tables, and in columns."""

import json
import tempfile
from pathlib import Path

from tests.courses import Course
from tests.materialize.wide import LONG_JOIN, wide_ddl
from tools.speed.measure import Cost, Ratio, doit

_TABLES, _COLUMNS = 7, 20


def ratios() -> list[Ratio]:
    usual = _cost(_TABLES, _COLUMNS)
    larger = {"tables": _cost(10 * _TABLES, _COLUMNS), "columns": _cost(_TABLES, 10 * _COLUMNS)}
    return [
        Ratio(f"materializing: ten times the {what}, to {_TABLES} tables of {_COLUMNS} ({unit})", one, other, most=11)
        for what, large in larger.items()
        for unit, one, other in (("CPU s", large.cpu, usual.cpu), ("MB", large.megabytes, usual.megabytes))
    ]


def _cost(tables: int, columns: int) -> Cost:
    """The task joins five tables."""
    with tempfile.TemporaryDirectory() as scratch:
        course = Course(Path(scratch))
        course.write("dodo.py", "from packcore.dodo import *\n")
        course.write("packs/wide/domain.json", json.dumps({"description": "Wide.", "ddl": wide_ddl(tables, columns)}))
        course.write("packs/wide/tasks.json", json.dumps([{"id": "join", "kind": "select", "statement": "Join."}]))
        course.write("packs/wide/solutions/join.sql", LONG_JOIN)
        return doit(course.root, "materialize")


if __name__ == "__main__":
    print(*ratios(), sep="\n")
