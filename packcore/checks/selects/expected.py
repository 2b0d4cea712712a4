"""A reference's result as a materialization records it."""

import json
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal, InvalidOperation

from packcore.checks.diff import diff
from packcore.checks.normalize import Form, normalize
from packcore.engine.result import Result
from packcore.pack.materialization import Expected


def record(result: Result, form: Form) -> Expected:
    normal = normalize(result, form, result.ranks)
    return Expected.model_validate(
        {
            "result_columns": result.columns,
            "result_hash": normal.hash,
            "result_rows": json.loads(json.dumps(normal.rows)),
            "result_ties": result.ranks,
        }
    )


def matches(recorded: Expected, result: Result, form: Form) -> bool:
    """A hash that differs is settled on the rows: it may be float noise, or another generator's way of hashing."""
    if recorded.result_hash == normalize(result, form, result.ranks).hash or recorded.result_rows is None:
        return True
    rows = recorded.result_rows
    if (names := recorded.result_columns) and names != result.columns and sorted(names) == sorted(set(result.columns)):
        rows = [[dict(zip(names, row, strict=False)).get(name) for name in result.columns] for row in rows]
    if any(len(row) != len(result.columns) for row in rows):
        return False
    models = [next((cell for cell in column if cell is not None), None) for column in zip(*result.rows, strict=True)]
    typed = [tuple(map(_like, row, models)) for row in rows] if models else list(map(tuple, rows))
    return diff(result, result._replace(rows=typed), form) is None


def _like(cell: object, model: object) -> object:
    """JSON has no decimals and no moments, so a record may hold them as text.

    >>> _like("40.00", 7), _like("2024-03-01T10:00:00", date.min), _like("40.00", "")
    (Decimal('40.00'), datetime.datetime(2024, 3, 1, 10, 0), '40.00')
    """
    with suppress(ValueError, InvalidOperation):
        match cell, model:
            case str(text), int() | float() | Decimal():
                return Decimal(text)
            case str(text), date():
                return datetime.fromisoformat(text)
    return cell
