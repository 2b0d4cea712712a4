from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from packcore.cli.deciding import deciding_options, decision
from packcore.cli.terminal import say

if TYPE_CHECKING:
    from packcore.exchange.exports.consignment import Consignment, Dispatch

_OUTPUTS = {
    "moodle": "moodle.csv",
    "canvas": "canvas.csv",
    "gradescope": "gradescope",
    "xlsx": "grades.xlsx",
    "feedback": "feedback",
}
_ONLY_FOR = {"no_comments": "moodle", "feedback_files": "moodle", "column": "canvas", "visibility": "gradescope"}
_VISIBILITIES = ["after_published", "after_due_date", "visible", "hidden"]


@click.command("export")
@click.argument("format", type=click.Choice(list(_OUTPUTS)))
@click.argument("sheet", required=False, type=click.Path(path_type=Path))
@deciding_options
@click.option("--changes", is_flag=True, help="Only the students whose grade differs from the last release.")
@click.option("--student", "students", metavar="NAME", multiple=True, help="Only this student. May be repeated.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="By default, in out/export/.")
@click.option("--no-comments", is_flag=True, help="moodle: leave the feedback comments as they are.")
@click.option("--feedback-files", is_flag=True, help="moodle: also write a zip of feedback files, to upload.")
@click.option("--column", metavar="TITLE", help="canvas: the assignment, by its title or its id.")
@click.option("--visibility", type=click.Choice(_VISIBILITIES), help="gradescope: by default, the first.")
def command(
    format: str,
    sheet: Path | None,
    packs: tuple[str, ...],
    final: bool,
    accept: bool,
    never_lower: bool,
    changes: bool,
    students: tuple[str, ...],
    output: Path | None,
    **own: Any,
) -> None:
    """Write the grades for a platform, as a workbook, or as a feedback page for each student.

    SHEET is the grading worksheet downloaded from Moodle, or the gradebook exported from Canvas.
    """
    from packcore.cli.locate import course_root
    from packcore.exchange.built import read_built
    from packcore.exchange.exports.exporting import Order, export
    from packcore.grading.course import load_course
    from packcore.grading.scoring.gradebook import OUT_FOLDER

    _require_fitting(format, sheet, final, own)
    scope, choice = decision(packs, final, accept, never_lower)
    root = course_root()
    path = output or root / OUT_FOLDER / "export" / _OUTPUTS[format]
    is_partial = changes or bool(students)
    if sheet and is_partial and path.resolve() == sheet.resolve():
        raise click.UsageError("The other students' rows would be lost. Write to another file, with -o.")
    send = _writer(format, sheet or Path(), path, is_partial, own)
    scope = replace(scope, is_final=not packs) if format == "xlsx" else scope
    order = Order(scope, choice, changes, students, is_for_platform=format not in ("xlsx", "feedback"))
    export(read_built(load_course(root)), order, send, say)


def _require_fitting(format: str, sheet: Path | None, final: bool, own: dict[str, Any]) -> None:
    if (sheet is None) == (format in ("moodle", "canvas")):
        problem = "takes no SHEET. Say where to write with -o" if sheet else "needs the SHEET that you downloaded"
        raise click.UsageError(f"{format} {problem}.")
    if final and format in ("gradescope", "feedback"):
        raise click.UsageError(f"{format} is by task, so it takes no --final.")
    for option, owner in _ONLY_FOR.items():
        if own[option] and format != owner:
            raise click.UsageError(f"--{option.replace('_', '-')} is only for {owner}.")


def _writer(
    format: str, sheet: Path, path: Path, is_partial: bool, own: dict[str, Any]
) -> Callable[["Consignment"], "Dispatch"]:
    from packcore.exchange.exports import canvas, exporting, gradescope, moodle
    from packcore.exchange.worksheet import read_worksheet

    match format:
        case "moodle":
            extras = {"comments": not own["no_comments"], "files": own["feedback_files"]}
            return partial(
                moodle.fill_worksheet, worksheet=read_worksheet(sheet), path=path, is_partial=is_partial, **extras
            )
        case "canvas":
            gradebook = canvas.read_gradebook(sheet)
            return partial(
                canvas.fill_gradebook, sheet=gradebook, path=path, is_partial=is_partial, title=own["column"]
            )
        case "gradescope":
            return partial(gradescope.write_results, path=path, visibility=own["visibility"] or _VISIBILITIES[0])
        case "xlsx":
            from packcore.exchange.exports.workbook import write_workbook

            return partial(write_workbook, path=path)
    return partial(exporting.write_feedback, folder=path)
