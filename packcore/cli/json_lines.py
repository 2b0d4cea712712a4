"""What `--json` prints."""

import json
import math
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from pydantic_core import to_jsonable_python

from packcore.checks.finding import Table, most_telling
from packcore.checks.normalize import normal_cell
from packcore.grading.explanation import Explanation


def explained_as_json(explanation: Explanation) -> str:
    check, finding = most_telling(explanation.findings)
    line: dict[str, Any] = {"student": explanation.student, "task": explanation.task, "check": check}
    line |= {"message": finding.message, "inserts": "", "expected": None, "actual": None, "hint": ""}
    if shown := finding.counterexample:
        actual = shown.actual.rows if isinstance(shown.actual, Table) else shown.actual
        line |= {"inserts": shown.inserts, "expected": shown.expected.rows, "actual": actual, "hint": shown.hint}
        if shown.tables or shown.schema:
            line |= {"tables": list(map(asdict, shown.tables)), "schema": list(map(str, shown.schema))}
    return json_line(line)


def json_line(value: dict[str, Any]) -> str:
    return json.dumps(_jsonable(value), ensure_ascii=False)


def _jsonable(value: Any) -> Any:
    """Numbers stay numbers, and times are ISO 8601."""
    match value:
        case dict():
            return {str(key): _jsonable(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(_jsonable, value))
        case Decimal() if value == value.to_integral_value():
            return int(value)
        case Decimal() | float():
            return float(value) if math.isfinite(value) else normal_cell(value, 0)
    return to_jsonable_python(value, bytes_mode="hex", fallback=str)
