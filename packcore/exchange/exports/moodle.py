"""Fills in a Moodle assignment's offline grading worksheet.

Moodle skips, without a word, a grade that is blank, locked or out of range. It takes a decimal point in any language,
and reads a feedback comment as HTML.
"""

import html
import io
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from packcore.exchange.exports.consignment import Consignment, Dispatch
from packcore.exchange.exports.filling import number_in, rows_to_fill, scaled, write_back
from packcore.exchange.exports.moodle_cautions import cautions, has_time
from packcore.exchange.feedback.reports import feedback_page
from packcore.exchange.feedback.wording import around_summary, summary
from packcore.exchange.figures import figure, hundredths
from packcore.exchange.releases.record import TOTAL, Line
from packcore.exchange.worksheet import Worksheet
from packcore.files import write
from packcore.grading.roster import folded
from packcore.grading.scoring.totals import grade_of
from packcore.grading.sheets import Row, Sheet, as_text

_GRADE = ("grade", "оценка", "bewertung")
_MOST = ("maximum grade", "максимальная оценка", "bestwertung")
_SCALE = ("scale", "шкала", "skala")
_CHANGEABLE = ("grade can be changed", "оценка может быть изменена", "bewertung kann geändert werden")
_COMMENTS = ("feedback comments", "отзыв в виде комментария", "feedback als kommentar")
_NO = ("no", "нет", "nein")
_SEPARATORS = {";": "Semicolon", "\t": "Tab"}


class _Columns(NamedTuple):
    grade: int
    most: int
    """It lists the items of a scale, if the assignment is graded on one."""
    is_scale: bool
    changeable: int | None
    comments: int | None


def fill_worksheet(
    goods: Consignment, worksheet: Worksheet, path: Path, is_partial: bool, comments: bool, files: bool
) -> Dispatch:
    sheet, columns, dispatch = worksheet.sheet, _columns(worksheet), Dispatch(path)
    people = {one.row: one.person for one in worksheet.participants.values()}
    cells = {row: _as_text(row, columns) for row in people}
    filled: dict[Row, str] = {}
    for row, student in rows_to_fill(goods, sheet, people, dispatch):
        if why := _why_held(goods, worksheet, columns, row, student):
            dispatch.held.append(f"{student}: {why}")
            continue
        cells[row][columns.grade] = _grade(goods, sheet, columns, row, goods.main.grades[student][TOTAL], dispatch)
        if comments and columns.comments is not None and goods.main.shelf.pack:
            cells[row][columns.comments] = _commented(row.cells[columns.comments], goods, student)
        filled[row] = student
    dispatch.sent = set(filled.values())
    dispatch.notes += cautions(goods, worksheet, filled)
    separator = sheet.separator if sheet.separator in _SEPARATORS else ","
    write_back(sheet, (cells[row] for row in (filled if is_partial else people)), path, separator)
    if separator in _SEPARATORS:
        dispatch.notes.append(f'When you upload it, set "Separator" to {_SEPARATORS[separator]}.')
    if files:
        students = {number: filled[one.row] for number, one in worksheet.participants.items() if one.row in filled}
        write(archive := path.with_name(f"{path.stem}-feedback.zip"), _feedback_zip(goods, students))
        dispatch.notes.append(f'{archive.as_posix()} is for "Upload multiple feedback files in a zip".')
    return dispatch


def _columns(worksheet: Worksheet) -> _Columns:
    sheet, graded = worksheet.sheet, worksheet.graded
    if graded is None:
        problem = 'It has no "Last modified (grade)" column, without which Moodle refuses it. Download it again.'
        raise sheet.refusal(sheet.header, problem)
    grade, most, scale = sheet.column(*_GRADE), sheet.column(*_MOST), sheet.column(*_SCALE)
    if most is None and scale is None:
        most = _most_by_shape(worksheet, graded)
    limit = scale if most is None else most
    if limit is None or (grade is None and not limit):
        problem = 'It has no "Grade" and "Maximum grade" columns. Give the assignment points, and download it again.'
        raise sheet.refusal(sheet.header, problem)
    comments = sheet.column(*_COMMENTS)
    if comments is None and grade is None and len(sheet.header.cells) == graded + 2:
        comments = graded + 1
    return _Columns(limit - 1 if grade is None else grade, limit, most is None, sheet.column(*_CHANGEABLE), comments)


def _most_by_shape(worksheet: Worksheet, graded: int) -> int | None:
    """In any language, the maximum is one number all the way down, just after a column of grades and blanks."""
    rows = [one.row.cells for one in worksheet.participants.values()]
    for place in reversed(range(1, graded if worksheet.submitted is None else worksheet.submitted)):
        is_constant = number_in(rows[0][place]) and all(cells[place] == rows[0][place] for cells in rows)
        if is_constant and all(not cells[place - 1] or number_in(cells[place - 1]) is not None for cells in rows):
            return place
    return None


def _why_held(goods: Consignment, worksheet: Worksheet, columns: _Columns, row: Row, student: str) -> str | None:
    if columns.changeable is not None and row.cells[columns.changeable].casefold() in _NO:
        return "Moodle has locked this grade. Unlock it in the gradebook, and download the worksheet again."
    pack, lines = goods.main.shelf.pack, goods.main.grades[student].values()
    if pack and has_time(row, worksheet.submitted) and folded(student) not in goods.built.handed_in[pack]:
        is_settled = any(line.override or line.is_kept for line in lines)
        return None if is_settled else "Moodle has a submission, but homework/ has no answer. Import it, or override."
    return None


def _grade(goods: Consignment, sheet: Sheet, columns: _Columns, row: Row, total: Line, dispatch: Dispatch) -> str:
    limit = row.cells[columns.most]
    if columns.is_scale:
        grade = total.outcome or grade_of(round(scaled(total, 100), 2), goods.built.course.settings)
        if grade is None or grade not in map(str.strip, limit.splitlines()):
            step = "Give [final] in course.toml a scale with just these names."
            raise sheet.refusal(row, f"The assignment's grades are: {', '.join(limit.splitlines())}. {step}")
        return grade
    most = number_in(limit)
    if not most:
        raise sheet.refusal(row, f'The maximum grade is "{limit}", which is no number above 0. Download it again.')
    due = scaled(total, most)
    if not 0 <= hundredths(due) <= most:
        dispatch.notes.append(f"{total.student}: {figure(due)} is out of Moodle's range, and was cut to fit it.")
    return str(hundredths(min(max(due, 0), most)))


def _commented(comment: str, goods: Consignment, student: str) -> str:
    """What the teacher has written there stays. Our own earlier summary is replaced."""
    ours = "<br>".join(html.escape(line, quote=False) for line in summary(goods.results[0].of(student)))
    before, after = around_summary(comment) or (comment and f"{comment}<br>", "")
    return before + ours + after


def _as_text(row: Row, columns: _Columns) -> list[str]:
    """Students choose their names and write the online text. Moodle does not read either back."""
    read_back = (columns.grade, columns.comments)
    return [cell if place in read_back or cell == "-" else as_text(cell) for place, cell in enumerate(row.cells)]


def _feedback_zip(goods: Consignment, students: Mapping[str, str]) -> bytes:
    """Moodle goes by the participant's number, which is the second word of a folder's name."""
    reports, data = goods.reports(students.values()), io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for number, student in students.items():
            name = f"Participant_{number}_assignsubmission_file_/feedback.html"
            archive.writestr(name, feedback_page(student, reports[student]))
    return data.getvalue()
