"""Moodle's offline grading worksheet. Its headers are in the teacher's language, so columns are also told by shape."""

import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from packcore.exchange.people import Person
from packcore.faults import Fault, Refusal
from packcore.grading.roster import EMAIL_HEADERS, NAME_HEADERS
from packcore.grading.sheets import Row, Sheet, read_sheet

_IDENTIFIER = re.compile(r"[^\W\d_]+[^\d@]*?(\d+)")
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+")
_KEY_HEADERS = ("username", "логин", "anmeldename", "id number", "индивидуальный номер", "id-nummer")
_SUBMITTED = ("last modified (submission)", "последнее изменение (ответ)", "zuletzt geändert (abgabe)")
_GRADED = ("last modified (grade)", "последнее изменение (оценка)", "zuletzt geändert (bewertung)")


class Participant(NamedTuple):
    person: Person
    row: Row
    group: str


@dataclass(frozen=True)
class Worksheet:
    sheet: Sheet
    participants: dict[str, Participant]
    """By their number, which holds for this one assignment."""
    submitted: int | None
    """The column of "Last modified (submission)"."""
    graded: int | None
    """The column of "Last modified (grade)"."""


def participant_key(number: str) -> str:
    """The same in every language."""
    return f"Participant {number}"


def read_worksheet(path: Path) -> Worksheet:
    return worksheet_in(read_sheet(path))


def worksheet_in(sheet: Sheet) -> Worksheet:
    identifier = sheet.column("identifier", "идентификатор") or 0
    rows = [row for row in sheet.rows if not row.is_total]
    if not any(_IDENTIFIER.fullmatch(row.cells[identifier]) for row in rows):
        step = 'In the assignment, choose "Download grading worksheet".'
        raise Refusal(
            Fault(sheet.path, "", f'No row starts like "Participant 123", as a Moodle worksheet\'s do. {step}')
        )
    email, name = _email_column(sheet), sheet.column(*NAME_HEADERS)
    if name is None and email is not None and email > identifier + 1:
        name = identifier + 1
    keys = [column for column in (email, *map(sheet.column, _KEY_HEADERS)) if column is not None]
    group = sheet.column("group", "группа", "gruppe")
    participants: dict[str, Participant] = {}
    for row in rows:
        found = _IDENTIFIER.fullmatch(row.cells[identifier])
        if not found or found[1] in participants:
            problem = f'"{row.cells[identifier]}" is not a participant, or is listed twice. Download the sheet again.'
            raise sheet.refusal(row, problem)
        own = (participant_key(found[1]), *filter(None, (row.cells[column] for column in keys)))
        person = Person("" if name is None else row.cells[name], own)
        participants[found[1]] = Participant(person, row, "" if group is None else row.cells[group])
    return Worksheet(sheet, participants, *_time_columns(sheet))


def _email_column(sheet: Sheet) -> int | None:
    places = range(len(sheet.header.cells))
    shaped = (place for place in places if any(_EMAIL.fullmatch(row.cells[place]) for row in sheet.rows))
    named = sheet.column(*EMAIL_HEADERS)
    return next(shaped, None) if named is None else named


def _time_columns(sheet: Sheet) -> tuple[int | None, int | None]:
    """In any language, they are the two whose names differ only in what is in brackets."""
    named = sheet.column(*_SUBMITTED), sheet.column(*_GRADED)
    leads = [(place, name.partition("(")[0]) for place, name in enumerate(sheet.headings) if "(" in name]
    twins = [(first, second) for (first, lead), (second, other) in pairwise(leads) if lead == other]
    return twins[0] if twins and named == (None, None) else named
