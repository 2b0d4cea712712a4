"""The files of a bundle that need nothing installed: the sheet, the database, expected results and templates."""

import csv
import io
import textwrap
from collections.abc import Iterator
from importlib.resources import files
from statistics import mode
from typing import NamedTuple

from packcore.checks.finding import Table
from packcore.checks.grids import Comparison, grid
from packcore.checks.normalize import Cell
from packcore.checks.wording import say
from packcore.engine.limits import Limits
from packcore.grading.sheets import as_text
from packcore.pack.domain import Domain
from packcore.pack.public import PublicPack, PublicTask
from packcore.pack.tasks import Task
from packcore.runner.effects import expected_effects, expected_tables, goal_of
from packcore.runner.outline import Outline, demands_of, script_of
from packcore.runner.pages import render
from packcore.runner.preview import expected_result
from packcore.runner.stage import outline_of, stage_of


class SheetEntry(NamedTuple):
    """One task on the sheet."""

    task: Task
    outline: Outline
    expected: list[Comparison]
    tables: dict[str, Table]
    """The expected rows in full, by the name of their file."""


def handout_of(public: PublicPack, limits: Limits) -> dict[str, str]:
    """By path. This loads the samples, so it runs in a worker."""
    entries = [_entry(public.domain, one, limits) for one in public.tasks.values()]
    samples = [one.sample for one in public.tasks.values() if one.sample.strip() and not one.task.setup]
    plain = Task(id="sample", kind="select", statement="")
    usual = PublicTask(task=plain, sample=mode(samples or [""]), expected=None, checks=())
    outline = outline_of(public.domain, usual, limits)
    styles = render("theme.css", "en", theme=public.theme)
    styles += files(__package__).joinpath("static/sheet.css").read_text(encoding="utf-8")
    values = {"pack": public, "outline": outline, "entries": entries, "styles": styles}
    made = {
        "index.html": render("sheet.html", public.language, **values),
        "README.md": render("sheet.md", public.language, **values),
        "sql/schema.sql": script_of(public.domain.ddl),
        "sql/sample.sql": outline.rows_sql,
    }
    for task, own, _, tables in entries:
        made[f"answers/{task.id}.sql"] = "".join(_template(task, public))
        made |= {f"expected/{name}.csv": _csv(table) for name, table in tables.items()}
        if own.sql != outline.sql:
            made[f"sql/tasks/{task.id}.sql"] = own.sql
    return made


def _entry(domain: Domain, public: PublicTask, limits: Limits) -> SheetEntry:
    task, outline, stage = public.task, outline_of(domain, public, limits), stage_of(domain, public, limits)
    if result := expected_result(public):
        table = Table(result.columns, tuple(result.rows))
        return SheetEntry(task, outline, [Comparison("", None, grid(table))], {task.id: table})
    if goal := goal_of(stage, public):
        tables = {f"{task.id}.{_file_name(key)}": table for key, table in expected_tables(goal).items()}
        return SheetEntry(task, outline, list(expected_effects(stage, public, goal)), tables)
    return SheetEntry(task, outline, [], {})


def _file_name(key: str) -> str:
    return "".join(sign if sign.isalnum() or sign in "_." else f"%{ord(sign):02x}" for sign in key)


def _template(task: Task, public: PublicPack) -> Iterator[str]:
    demands = [f"{say(public.language, wording)} {value}" for wording, value in demands_of(task)]
    for paragraph in (task.title or task.id, "", *task.statement.splitlines(), *demands):
        yield from (f"-- {line}".rstrip() + "\n" for line in textwrap.wrap(paragraph, 100) or [""])
    yield "\n"


def _csv(table: Table) -> str:
    """With a BOM, for Excel. NULL is spelt out, and text that a spreadsheet would run as a formula gets a quote."""
    text = io.StringIO()
    rows = ([_cell(cell) for cell in row] for row in (table.columns, *table.rows))
    csv.writer(text).writerows(rows)
    return f"\ufeff{text.getvalue()}"


def _cell(cell: Cell) -> object:
    return "NULL" if cell is None else as_text(cell) if isinstance(cell, str) else cell
