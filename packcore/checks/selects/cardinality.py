"""The `cardinality` check: how many rows the result has."""

from packcore.faults import counted
from packcore.pack.tasks import Cardinality


def wrong_count(rows: int, cardinality: Cardinality | None) -> str | None:
    if cardinality == "one" and rows != 1:
        return f"It returns {counted(rows, 'row')} instead of exactly one."
    if cardinality == "many" and rows == 0:
        return "It returns no rows instead of at least one."
    return None
