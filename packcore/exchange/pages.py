"""HTML that stands alone: it loads nothing from a network, and whatever people wrote stays text in it."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from packcore.checks.finding import Counterexample, Table
from packcore.checks.grids import Comparison, Grid, Line, compared, table_compared
from packcore.checks.wording import say
from packcore.exchange.figures import figure
from packcore.exchange.folders import link_to
from packcore.faults import counted
from packcore.grading.deadlines import submitted_at

_LONGEST_TEXT = 20_000
_SHORT_RESULT, _FIRST_ROWS = 10, 3


def page(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.jinja").render(values)


def _excerpt(text: str) -> str:
    return text.strip() if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def _handed_in(version: str) -> str:
    moment = submitted_at(version)
    return f"{moment:%Y-%m-%d %H:%M %Z}" if moment else ""


def _near_marks(grid: Grid) -> Iterator[Line | None]:
    """A long result's first rows, and those around a difference. None stands for a run that is left out."""
    marked = (number for number, line in enumerate(grid.lines) if line.mark)
    near = {*range(_FIRST_ROWS), *(number + step for number in marked for step in (-1, 0, 1))}
    for number, line in enumerate(grid.lines):
        if number in near or len(grid.lines) <= _SHORT_RESULT:
            yield line
        elif number - 1 in near:
            yield None


def _comparisons(shown: Counterexample) -> Iterator[Comparison]:
    yield from map(table_compared, shown.tables)
    if not shown.tables and not shown.schema and isinstance(shown.actual, Table):
        yield compared(shown.expected, shown.actual, shown.diff)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("packcore.exchange"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    environment.filters |= {"figure": figure, "link": link_to, "counted": counted, "near_marks": _near_marks}
    environment.filters |= {"comparisons": _comparisons, "excerpt": _excerpt, "handed_in": _handed_in}
    environment.globals["say"] = say
    return environment
