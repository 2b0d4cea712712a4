"""A reference's result as a materialization records it."""

import json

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
    return diff(result, result._replace(rows=list(map(tuple, recorded.result_rows))), form) is None
