"""`roster.csv`: who is enrolled."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from packcore.faults import Fault, Refusal
from packcore.files import Source

ID_HEADERS = ("student", "login", "username", "id", "студент", "логин")
"""The first of these that the header has holds each student's folder name."""

Roster = dict[str, dict[str, str]]
"""Each student's row, by lower-case header."""


def folded(name: str) -> str:
    """Names match whatever their letter case, and however a file system composes their accents."""
    return unicodedata.normalize("NFC", name).casefold()


def read_roster(path: Path) -> Roster | None:
    if not path.exists():
        return None
    roster: Roster = {}
    seen = set()
    for line, row in _rows(path):
        student = row[next(header for header in ID_HEADERS if header in row)]
        if not student or "/" in student or "\n" in student:
            raise Refusal(Fault(path, f"line {line}", "The student's id is empty, or cannot name a folder. Mend it."))
        if folded(student) in seen:
            raise Refusal(Fault(path, f"line {line}", f'"{student}" is listed twice. Keep one row.'))
        seen.add(folded(student))
        roster[student] = row
    return roster


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The header is the first row that names an id column, under any of the usual separators."""
    text = Source.read(path).text
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise Refusal(Fault(path, f"line {reader.line_num}", f"Not valid CSV: {error}. Mend that line.")) from error
        for index, (_, cells) in enumerate(rows):
            header = [cell.lower() for cell in cells]
            if set(header) & set(ID_HEADERS):
                for line, row in rows[index + 1 :]:
                    if any(row):
                        yield line, dict(zip(header, row + [""] * len(header), strict=False))
                return
    raise Refusal(Fault(path, "", 'No header names the students. Add a row with a column called "student".'))
