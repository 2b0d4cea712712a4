"""Tables as people save them: CSV with any usual separator, or xlsx, perhaps with a title above the header."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time
from pathlib import Path
from typing import NamedTuple

from packcore.faults import Fault, Refusal
from packcore.files import Source
from packcore.grading.code_pages import require_legible

MOST_BYTES = 64 * 2**20
_SEPARATORS = ",;\t|"
_FIRST_ROWS = 60
"""Where the header is sought."""
_NOT_DATA = re.compile(r'\A"?sep=.+$|^```\w*$', re.MULTILINE)
_TOTAL = re.compile(r"(grand )?totals?:?|sum|average|итого:?|всего:?|среднее|summe|gesamt")

HeaderTest = Callable[[Sequence[str]], bool]
"""Is given a row's cells, each as its `heading`."""


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]
    """Without the spaces around them. Below the header, there are as many as it has."""

    @property
    def is_total(self) -> bool:
        return bool(_TOTAL.fullmatch(heading(next(filter(None, self.cells), ""))))


@dataclass(frozen=True)
class Sheet:
    path: Path
    separator: str
    header: Row
    """As it is spelled."""
    rows: list[Row]
    """Those below the header that hold anything."""
    records: dict[int, list[str]]
    """By line, every row as it was saved, with its spaces and its empty cells: for writing the table back."""
    places: list[int]
    """Where each column is in a record."""

    @property
    def headings(self) -> list[str]:
        return list(map(heading, self.header.cells))

    def column(self, *names: str) -> int | None:
        """The place of the first of these columns that the sheet has."""
        headings = self.headings
        name = next((name for name in map(heading, names) if name in headings), None)
        if name is not None and headings.count(name) > 1:
            raise self.refusal(self.header, f'Two columns are called "{name}". Rename one.')
        return None if name is None else headings.index(name)

    def refusal(self, row: Row, problem: str) -> Refusal:
        return Refusal(Fault(self.path, f"line {row.line}", problem))


def heading(cell: str) -> str:
    """
    >>> heading(" Email\u00a0Address"), heading("github_username")
    ('email address', 'github username')
    """
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().replace("_", " ").split())


def read_sheet(path: Path, is_header: HeaderTest = any, otherwise: str = "It is empty. Save it again.") -> Sheet:
    """The header is the fullest of the first rows that pass `is_header`. `otherwise` is the fault if none does."""
    source = Source.read(path)
    if len(source.data) > MOST_BYTES:
        raise Refusal(Fault(path, "", f"A table may be up to {MOST_BYTES >> 20} MB. Keep fewer rows."))
    if source.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(Fault(path, "", "This is an old or a locked Excel file. Save it as CSV, or as xlsx."))
    separator, records = (",", _workbook(source)) if source.data.startswith(b"PK\3\4") else _text(source)
    trimmed = (Row(line, tuple(cell.strip() for cell in cells)) for line, cells in records.items())
    rows = [row for row in trimmed if any(row.cells)]
    candidates = [row for row in rows[:_FIRST_ROWS] if is_header(list(map(heading, row.cells)))]
    if not candidates:
        raise Refusal(Fault(path, "", otherwise))
    fullest = max(map(_filled, candidates))
    header = next(row for row in candidates if _is_nearly_full(row, fullest))
    return _aligned(Sheet(path, separator, header, rows[rows.index(header) + 1 :], records, []))


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_nearly_full(row: Row, fullest: int) -> bool:
    """A header may leave one column without a name, as for an index or for notes. A title has fewer cells."""
    return _filled(row) == fullest or (_filled(row) == fullest - 1 > 1 and len(row.cells) >= fullest)


def _aligned(sheet: Sheet) -> Sheet:
    """Without the columns that hold nothing, not even a name."""
    width = len(sheet.header.cells)
    for row in sheet.rows:
        if any(row.cells[width:]):
            step = f'Put quotes around text that has "{sheet.separator}" in it.'
            raise sheet.refusal(row, f"It has more cells than the header on line {sheet.header.line}. {step}")
    padded = [Row(line, cells + ("",) * (width - len(cells))) for line, cells in (sheet.header, *sheet.rows)]
    used = [place for place in range(width) if any(row.cells[place] for row in padded)]
    header, *rows = (Row(line, tuple(cells[place] for place in used)) for line, cells in padded)
    return replace(sheet, header=header, rows=rows, places=used)


def _text(source: Source) -> tuple[str, dict[int, list[str]]]:
    csv.field_size_limit(MOST_BYTES)
    text = _NOT_DATA.sub("", source.text).replace("\0", "")
    require_legible(source)
    separator = max(_SEPARATORS, key=lambda separator: _regularity(text[: 2**16], separator))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    records, line = {}, 1
    try:
        for cells in reader:
            records[line] = cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(Fault(source.path, f"line {line}", f"Not valid CSV: {error}. Check its quotes.")) from error
    return separator, records


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How many rows it cuts into the same number of cells, and that number."""
    widths = Counter(map(len, csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)))
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _workbook(source: Source) -> dict[int, list[str]]:
    try:
        return dict(enumerate(_first_worksheet(source.data), 1))
    except Exception as error:  # openpyxl raises whatever its zip and XML readers do
        raise Refusal(Fault(source.path, "", f"Not a readable xlsx file ({error}). Save it as CSV.")) from error


def _first_worksheet(data: bytes) -> Iterator[list[str]]:
    from zipfile import ZipFile

    from openpyxl import load_workbook

    if sum(member.file_size for member in ZipFile(io.BytesIO(data)).infolist()) > MOST_BYTES:
        raise ValueError(f"it unpacks to more than {MOST_BYTES >> 20} MB")
    worksheet = load_workbook(io.BytesIO(data), data_only=True).worksheets[0]
    for values in worksheet.iter_rows(values_only=True):
        yield list(map(_shown, values))


def _shown(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value)


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
