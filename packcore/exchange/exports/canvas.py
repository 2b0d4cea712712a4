"""Fills in one assignment's column of a gradebook exported from Canvas.

Canvas takes a blank cell as a grade to erase, so a cell that gets no grade keeps what it held.
"""

import re
from pathlib import Path

from packcore.exchange.exports.consignment import Consignment, Dispatch
from packcore.exchange.exports.filling import number_in, rows_to_fill, scaled, write_back
from packcore.exchange.figures import figure, hundredths
from packcore.exchange.people import Person, name_key
from packcore.exchange.releases.record import TOTAL
from packcore.faults import suggestion
from packcore.grading.sheets import Row, Sheet, as_text, heading, read_sheet

_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.DOTALL)
_NEVER_IMPORTED = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")
_NAMES = ("student", "lastname", "firstname")
_KEYS = ("id", "sis user id", "sis login id", "integration id")
_UNTOUCHED = {"EX": "Canvas has them excused.", "N/A": "In Canvas, the assignment is not theirs."}


def read_gradebook(path: Path) -> Sheet:
    otherwise = 'No header has "Student" and "ID", as a Canvas gradebook\'s does. In Grades, choose Export.'
    return read_sheet(path, lambda names: "id" in names and ("student" in names or "lastname" in names), otherwise)


def fill_gradebook(goods: Consignment, sheet: Sheet, path: Path, is_partial: bool, title: str | None) -> Dispatch:
    column, dispatch = _column(sheet, title, goods.main.shelf.title), Dispatch(path)
    names, keys = ([one for one in map(sheet.column, group) if one is not None] for group in (_NAMES, _KEYS))
    possible = next((row for row in sheet.rows if "points possible" in heading(row.cells[names[0]])), None)
    most, people = _most(sheet, possible, column), {}
    for row in sheet.rows:
        person = Person(", ".join(row.cells[place] for place in names), tuple(row.cells[place] for place in keys))
        if any(person.keys) and row is not possible and person.name != "Student, Test":
            people[row] = person
    cells = {row: [as_text(c) if at in names else c for at, c in enumerate(row.cells)] for row in sheet.rows}
    filled = set()
    for row, student in rows_to_fill(goods, sheet, people, dispatch):
        total = goods.main.grades[student][TOTAL]
        if why := _UNTOUCHED.get(row.cells[column].upper()):
            dispatch.held.append(f"{student}: {why}")
        else:
            cells[row][column] = str(hundredths(scaled(total, most or total.max_score)))
            dispatch.sent.add(student)
            filled.add(row)
    rows = (row for row in sheet.rows if not row.is_total and (not is_partial or row in filled or row is possible))
    write_back(sheet, map(cells.__getitem__, rows), path, ";" if sheet.separator == ";" else ",")
    scale = f"scaled to its {figure(most)} points" if most else "unscaled, since it has no Points Possible"
    dispatch.notes.append(f'They are in the column "{sheet.header.cells[column]}", {scale}.')
    return dispatch


def _column(sheet: Sheet, title: str | None, pack: str) -> int:
    """The one asked for; or else the one named like the pack, or the only one."""
    found = {place: one for place, cell in enumerate(sheet.header.cells) if (one := _ASSIGNMENT.fullmatch(cell))}
    found = {place: one for place, one in found.items() if not _NEVER_IMPORTED.search(one[0])}
    if not found:
        problem = 'No column is an assignment\'s, like "Homework 1 (4021)". Publish one, and export the grades again.'
        raise sheet.refusal(sheet.header, problem)
    exact = [place for place, one in found.items() if heading(title or "") in map(heading, (one[0], *one.groups()))]
    alike = [place for place, one in found.items() if name_key(one["title"]) == name_key(title or pack)]
    meant = exact or alike or ([] if title else list(found))
    if len(meant) == 1:
        return meant[0]
    known = [found[place][0] for place in meant or found]
    if meant:
        raise sheet.refusal(sheet.header, f"Say with --column which assignment is meant: {'; '.join(known)}.")
    raise sheet.refusal(sheet.header, f'There is no assignment "{title}". {suggestion(title or "", known)}')


def _most(sheet: Sheet, possible: Row | None, column: int) -> float:
    """0 for an assignment that is worth no points, which gets the pack's own."""
    if possible is None:
        problem = 'It has no "Points Possible" row, so its scale is not known. Export the grades again.'
        raise sheet.refusal(sheet.header, problem)
    most = number_in(possible.cells[column] or "0")
    if most is None:
        raise sheet.refusal(possible, f'"{possible.cells[column]}" is not a number of points. Export the grades again.')
    return most
