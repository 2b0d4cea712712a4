"""`roster.csv`: who is enrolled."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import Path

from packcore.faults import Fault, Refusal, suggestion
from packcore.grading.sheets import Row, read_sheet

EMAIL_HEADERS = ("email", "e-mail", "email address", "e-mail-adresse", "адрес электронной почты", "почта")
NAME_HEADERS = ("name", "full name", "student name", "vollständiger name", "фио", "полное имя")
ID_HEADERS = (
    *("sis login id", "student", "login", "username", "id", "студент", "логин", "student id", "sid"),
    *EMAIL_HEADERS,
    *("id number", "identifier", *NAME_HEADERS),
)
"""The first of these that the header has holds each student's folder name."""

_NO_HEADER = 'No header names the students. Add a row with a column called "student".'
_CANVAS_ROWS = {"points possible", "student, test", "manual posting", "muted"}
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+|\d+[.,]0+")

Roster = dict[str, dict[str, str]]
"""Each student's row, by lower-case header."""


def folded(name: str) -> str:
    """Names match whatever their letter case, and however a file system composes their accents."""
    return unicodedata.normalize("NFC", name).casefold()


def student_named(name: str, known: Collection[str], folder: Path) -> str:
    """As `known` spells them. `folder` is what a refusal points at."""
    for student in known:
        if folded(student) == folded(name):
            return student
    raise Refusal(Fault(folder, "", f'There is no student "{name}". {suggestion(name, known)}'))


def read_roster(path: Path) -> Roster | None:
    if not path.exists():
        return None
    sheet = read_sheet(path, lambda headings: any(heading in ID_HEADERS for heading in headings), _NO_HEADER)
    column, headings = sheet.column(*ID_HEADERS) or 0, sheet.headings
    roster: Roster = {}
    seen = set()
    for row in filter(_is_student, sheet.rows):
        student = unicodedata.normalize("NFC", row.cells[column]).replace("\u00a0", " ")
        if not student or "/" in student or not student.isprintable():
            raise sheet.refusal(row, f'Its "{headings[column]}" is empty, or cannot name a folder. Mend it.')
        if _ROUNDED.fullmatch(student):
            raise sheet.refusal(row, f"A spreadsheet has turned an id into {student}. Format the column as text.")
        if folded(student) in seen:
            raise sheet.refusal(row, f'"{student}" is listed twice. Keep one row.')
        seen.add(folded(student))
        roster[student] = dict(zip(headings, row.cells, strict=True))
    return roster


def _is_student(row: Row) -> bool:
    return not row.is_total and next(filter(None, row.cells)).lower() not in _CANVAS_ROWS
