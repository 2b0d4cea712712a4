"""HTML that stands alone: it loads nothing from a network, and whatever people wrote stays text in it."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from packcore.checks.finding import Counterexample, Table
from packcore.checks.grids import Comparison, compared, surplus
from packcore.checks.wording import say
from packcore.exchange.figures import figure
from packcore.exchange.folders import link_to
from packcore.faults import counted
from packcore.grading.deadlines import submitted_at

_LONGEST_TEXT = 20_000


def page(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.jinja").render(values)


def _excerpt(text: str) -> str:
    return text.strip() if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def _handed_in(version: str) -> str:
    moment = submitted_at(version)
    return f"{moment:%Y-%m-%d %H:%M %Z}" if moment else ""


def _comparisons(shown: Counterexample) -> Iterator[Comparison]:
    for table in shown.tables:
        expected, actual = Table(table.columns, table.expected_rows), Table(table.columns, table.actual_rows)
        yield compared(expected, actual, surplus(expected.rows, actual.rows), table.table)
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
    environment.filters |= {"figure": figure, "link": link_to, "counted": counted}
    environment.filters |= {"comparisons": _comparisons, "excerpt": _excerpt, "handed_in": _handed_in}
    environment.globals["say"] = say
    return environment
