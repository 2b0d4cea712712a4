"""The checks that a task gets."""

from collections.abc import Iterator, Sequence

from packcore.checks.normalize import Form
from packcore.pack.materialization import AUTHOR, QUOTA, SWEEP, TARGETED, Check, Params, Variant
from packcore.pack.tasks import CheckType, Section, Task


def checks_for(task: Task, form: Form, variants: Sequence[Variant]) -> tuple[Check, ...]:
    return tuple(
        Check(name=name, type=type, section=task.sections.get(type, section), params=params)
        for name, type, section, params in _checklist(task, form, variants)
    )


def _checklist(task: Task, form: Form, variants: Sequence[Variant]) -> Iterator[tuple[str, CheckType, Section, Params]]:
    def on(*ids: str) -> Params:
        return Params(variants=ids, ordered=form.ordered, precision=form.precision)

    yield "columns", "schema", "public", Params(columns=task.result.columns)
    if task.result.cardinality:
        yield "row-count", "cardinality", "public", Params(cardinality=task.result.cardinality)
    if task.require_constructs or task.forbid_constructs:
        yield (
            "constructs",
            "sql_constraints",
            "public",
            Params(require=task.require_constructs, forbid=task.forbid_constructs),
        )
    yield "sample", "result_exact", "public", on(variants[0].id)
    if authored := [variant.id for variant in variants if variant.kind == AUTHOR]:
        yield "author-data", "result_hash", "sealed", on(*authored)
    if generated := [variant.id for variant in variants if variant.kind in (QUOTA, TARGETED, SWEEP)]:
        yield "generated-data", "result_hash", "sealed", on(*generated)
