"""What filling in any platform's own sheet takes: whose row it is, its scale, and writing it back as it came."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from packcore.exchange.exports.consignment import Consignment, Dispatch
from packcore.exchange.people import Person, Unmatched, match
from packcore.exchange.releases.record import Line
from packcore.faults import Fault, Refusal
from packcore.files import write
from packcore.grading.sheets import Row, Sheet

_NUMBER = re.compile(r"(\d{1,9})(?:[.,](\d+))?", re.ASCII)
_GROUPED = re.compile(r"(\d{1,3}(?:[., \u00a0\u202f]\d{3}){1,2})[.,](\d\d)", re.ASCII)


def number_in(cell: str) -> float | None:
    """As both platforms read it: the last point or comma starts the decimals.

    >>> [number_in(cell) for cell in ("100,00", "7.5", "1,500.00", "1.500,00", "1,500,000", "")]
    [100.0, 7.5, 1500.0, 1500.0, None, None]
    """
    found = _NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell)
    return float(f"{''.join(filter(str.isdigit, found[1]))}.{found[2] or 0}") if found else None


def scaled(total: Line, most: float) -> float:
    return (total.score or 0) * most / total.max_score if total.max_score else total.score or 0


def rows_to_fill(
    goods: Consignment, sheet: Sheet, people: Mapping[Row, Person], dispatch: Dispatch
) -> Iterator[tuple[Row, str]]:
    """Each row that is due a grade, with its student. `dispatch` is told of everyone who is passed over."""
    found = match(people.values(), goods.built.roster)
    rows_of = Counter(found[person] for person in people.values())
    if all(isinstance(student, Unmatched) for student in rows_of):
        step = "Check that it is this class's sheet, and that roster.csv has their emails or logins."
        raise Refusal(Fault(sheet.path, "", f"None of its rows is a student of this course. {step}"))
    for row, person in people.items():
        student = found[person]
        if isinstance(student, Unmatched):
            dispatch.held.append(f"{person}, line {row.line}: {student.reason}")
        elif rows_of[student] > 1:
            dispatch.held.append(f'{person}, line {row.line}: Another row also fits "{student}".')
        elif student in goods.students:
            if why := goods.unscored.get(student):
                dispatch.held.append(why)
            else:
                yield row, student
    dispatch.held += [
        f"{student}: The sheet has no row for them." for student in goods.students if not rows_of[student]
    ]


def write_back(sheet: Sheet, rows: Iterable[Sequence[str]], path: Path, separator: str) -> None:
    """In UTF-8 and with the header first, since an upload takes nothing else by default."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([sheet.header.cells, *rows])
    with sheet.path.open("rb") as original:
        has_mark = original.read(len(BOM_UTF8)) == BOM_UTF8
    write(path, text.getvalue().encode("utf-8-sig" if has_mark else "utf-8"))
