"""The teacher's workbook: totals, a sheet for each pack, and why each answer lost points."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from packcore.exchange.exports.consignment import Consignment, Dispatch
from packcore.exchange.figures import figure
from packcore.exchange.releases.book import Book
from packcore.exchange.releases.record import TOTAL
from packcore.files import write

Cells = Sequence[str | float | None]

_LONGEST_TITLE, _WIDEST = 28, 100
"""Excel allows a title 31 characters, and a repeated one is given a number."""
_NOT_XML = re.compile(f"{ILLEGAL_CHARACTERS_RE.pattern}|[\ud800-\udfff\ufffe\uffff]")


def write_workbook(goods: Consignment, path: Path) -> Dispatch:
    workbook, data = Workbook(write_only=True), io.BytesIO()
    _add(workbook, "Grades", _totals(goods))
    for book in goods.packs:
        _add(workbook, book.shelf.title[:_LONGEST_TITLE], _tasks(goods, book))
    _add(workbook, "Remarks", _remarks(goods))
    workbook.save(data)
    write(path, data.getvalue())
    return Dispatch(path, goods.students.keys() - goods.unscored, list(goods.unscored.values()))


def _totals(goods: Consignment) -> Iterator[Cells]:
    final = None if goods.main.shelf.pack else goods.main
    has_letters = final is not None and any(total.outcome for total in final.totals)
    ends = [title for title, is_shown in (("Percent", final is not None), ("Grade", has_letters)) if is_shown]
    yield ["Student", "Name", *(name for book in goods.packs for name in (book.shelf.title, "Out of")), *ends]
    for student in goods.students:
        totals, last = [book.grades[student][TOTAL] for book in goods.packs], goods.main.grades[student][TOTAL]
        scores = (number for total in totals for number in (total.score, total.max_score))
        yield [student, goods.built.name_of(student), *scores, *(last.score, last.outcome)[: len(ends)]]


def _tasks(goods: Consignment, book: Book) -> Iterator[Cells]:
    lines = next(iter(book.grades.values())).values()
    titles = (f"{line.task} (of {figure(line.max_score)})" if line.task else "Total" for line in lines)
    yield ["Student", "Name", *titles]
    for student in goods.students:
        yield [student, goods.built.name_of(student), *(line.score for line in book.grades[student].values())]


def _remarks(goods: Consignment) -> Iterator[Cells]:
    yield ["Student", "Pack", "Task", "Verdict", "Score", "Out of", "Message"]
    books = {book.shelf.pack: book for book in goods.packs}
    for student in goods.students:
        for one in goods.built.standings.students[student].tasks:
            if one.pack in books and one.message:
                line = books[one.pack].grades[student][one.task]
                kept = f"The released score is kept; it earns {figure(line.earned)} today. " if line.is_kept else ""
                yield [student, one.pack, one.task, line.outcome, line.score, line.max_score, kept + one.message]


def _add(workbook: Workbook, title: str, rows: Iterable[Cells]) -> None:
    sheet, (header, *body) = workbook.create_sheet(title), rows
    for number, column in enumerate(zip(header, *body, strict=True), start=1):
        width = max(len(str(cell)) for cell in column if cell is not None)
        sheet.column_dimensions[get_column_letter(number)].width = min(width + 4, _WIDEST)
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(body) + 1}"
    titles = [_text(sheet, str(name)) for name in header]
    for cell in titles:
        cell.font = Font(bold=True)
    sheet.append(titles)
    for row in body:
        sheet.append([(_text(sheet, cell) if cell else None) if isinstance(cell, str) else cell for cell in row])


def _text(sheet: Any, text: str) -> Any:
    """Left to itself, openpyxl stores a text that starts with "=" as a formula."""
    cell = WriteOnlyCell(sheet, _NOT_XML.sub("\ufffd", text))
    cell.data_type = "s"
    if text.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # so that it stays text when the cell is edited
    return cell
