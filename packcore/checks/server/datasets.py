"""The databases of a task's variants, ready to load on the server."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from packcore.checks.exam import Exam
from packcore.engine.batch import scratch
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.loading import rows_of
from packcore.engine.schema import Schema
from packcore.engine.server.tenant import loading
from packcore.pack.materialization import SWEEP, Variant
from packcore.pack.sweep import Database, unpack_sweep


class Dataset(NamedTuple):
    where: str
    database: Database
    loading: str


def datasets_of(variant: Variant, exam: Exam, schema: Schema) -> Iterator[Dataset]:
    source = exam.generated.data[variant.id]
    if variant.kind == SWEEP:
        for number, database in enumerate(unpack_sweep(source.data), start=1):
            yield Dataset(f"database {number} of the {variant.id}", database, loading(database, schema))
    else:
        yield Dataset(exam.generated.materialization.place_of(variant), *_named(source.text, schema))


@lru_cache(maxsize=16)
def _named(script: str, schema: Schema) -> tuple[Database, str]:
    """A pack's tasks share the author's data, which may be large."""
    database = rows_of(script, scratch(schema, AUTHOR_LIMITS))
    return database, loading(database, schema)
