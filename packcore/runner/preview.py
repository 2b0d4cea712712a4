"""The job behind Run: an answer on the public sample, beside the expected outcome."""

from collections.abc import Iterable, Iterator

from packcore.checks.diff import diff
from packcore.checks.finding import Finding, Table
from packcore.checks.grids import Comparison, compared, grid
from packcore.checks.normalize import Form
from packcore.checks.selects.trials import recorded_result
from packcore.engine import watchdog
from packcore.engine.limits import Limits
from packcore.engine.query import prepare
from packcore.engine.result import Result
from packcore.engine.session import Script
from packcore.pack.domain import Domain
from packcore.pack.public import PublicTask
from packcore.runner.effects import effects
from packcore.runner.feedback import Preview
from packcore.runner.places import place_of
from packcore.runner.stage import Stage, stage_of
from packcore.verdict import Rejected, Verdict

_MOST_CELLS = 5000


def preview_of(domain: Domain, public: PublicTask, limits: Limits, text: str) -> Preview:
    stage, run = stage_of(domain, public, limits), _query if public.is_set_up else _script
    try:
        with watchdog.cpu_limit(limits.total_cpu_seconds), watchdog.memory_limit(limits.memory_mb):
            return Preview(tuple(_a_pageful(run(stage, public, text))))
    except RecursionError:
        return Preview(stop=Finding(Verdict.LIMIT, "Its expressions nest too deeply."))
    except Rejected as rejected:
        place = None if rejected.verdict == Verdict.LIMIT else place_of(rejected, text)
        return Preview(stop=Finding(rejected.verdict, rejected.message), place=place)


def expected_result(public: PublicTask) -> Result | None:
    is_recorded = public.expected and public.expected.result_columns and public.expected.result_rows is not None
    return recorded_result(public.expected) if public.expected and is_recorded else None


def _a_pageful(comparisons: Iterable[Comparison]) -> Iterator[Comparison]:
    """A script can make any number of tables, and the site would be held up drawing them."""
    cells = 0
    for shown in comparisons:
        if cells > _MOST_CELLS:
            return
        cells += sum(len(side.columns) * (len(side.lines) + 10) for side in (shown.actual, shown.expected) if side)
        yield shown


def _query(stage: Stage, public: PublicTask, text: str) -> list[Comparison]:
    with watchdog.cpu_limit(stage.limits.cpu_seconds):
        query = prepare(text, stage.schema, stage.limits)
    actual, expected = stage.sandbox.run(query), expected_result(public)
    form = Form(bool(public.task.result.ordered), public.task.result.precision)
    if expected is None:
        return [Comparison("", grid(Table.of(actual, form)), None)]
    wanted, given = Table.of(expected, form), Table.of(actual, form)
    return [compared(wanted if form.ordered else _level_with(given, wanted), given, diff(expected, actual, form))]


def _level_with(given: Table, wanted: Table) -> Table:
    """Where any order will do, each expected row goes where the answer has it, or has one that starts alike."""
    places = {key: number for number, row in enumerate(given.rows) for key in (row[:1], row)}
    last = len(given.rows)
    return wanted._replace(rows=tuple(sorted(wanted.rows, key=lambda row: places.get(row, places.get(row[:1], last)))))


def _script(stage: Stage, public: PublicTask, text: str) -> list[Comparison]:
    with watchdog.cpu_limit(stage.limits.cpu_seconds):
        script = Script(text, stage.schema.dialect, stage.limits)
    end, result, _ = script.run(stage.start, stage.bench, wants_result=True)
    returned = [Comparison("", grid(Table.of(result, Form())), None)] if result.columns else []
    return [*returned, *effects(stage, public, end)]
