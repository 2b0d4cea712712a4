"""The databases of a task's variants, ready to load on the server."""

from collections.abc import Iterator
from typing import NamedTuple

from packcore.checks.exam import Exam
from packcore.engine.batch import scratch
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.schema import Schema
from packcore.engine.script import rows_of
from packcore.engine.server.tenant import loading
from packcore.pack.materialization import SWEEP, Variant
from packcore.pack.sweep import Database, unpack_sweep


class Place(NamedTuple):
    where: str
    database: Database
    loading: str


def places_of(variant: Variant, exam: Exam, schema: Schema) -> Iterator[Place]:
    source = exam.generated.data[variant.id]
    if variant.kind == SWEEP:
        for number, database in enumerate(unpack_sweep(source.data), start=1):
            yield Place(f"database {number} of the {variant.id}", database, loading(database, schema))
    else:
        database = rows_of(source.text, scratch(schema, AUTHOR_LIMITS))
        yield Place(exam.generated.materialization.place_of(variant), database, loading(database, schema))
