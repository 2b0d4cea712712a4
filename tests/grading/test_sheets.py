"""Rosters and other tables, saved in the usual ways."""

import pytest
from openpyxl import Workbook

from packcore.faults import Refusal
from packcore.grading.roster import read_roster
from packcore.grading.sheets import read_sheet

CLEAN = 'student,name,group\nivanov,"Иванов, Пётр",A\nlee,Anna Lee,\n'
ROSTER = {
    "ivanov": {"student": "ivanov", "name": "Иванов, Пётр", "group": "A"},
    "lee": {"student": "lee", "name": "Anna Lee", "group": ""},
}
SEMICOLONS = "student;name;group\nivanov;Иванов, Пётр;A\nlee;Anna Lee;\n"
SAVED = {
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Russian Excel": SEMICOLONS.encode("cp1251"),
    "Unicode text": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "separator line": f"sep=;\n{SEMICOLONS}".encode(),
    "title": f"Databases, autumn, group A;;\n;;\n{SEMICOLONS};;\n".encode(),
    "title that is a header's word": f"Student\n\n{CLEAN}".encode(),
    "headers' case": CLEAN.replace("student,name", " Student , NAME").encode(),
    "total": f"{CLEAN}Total,2,\n".encode(),
    "empty last column": CLEAN.replace("\n", ",\n").encode(),
    "short row": CLEAN.replace("Lee,", "Lee").encode(),
}


def saved(tmp_path, data):
    path = tmp_path / "roster.csv"
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_reads_the_same_however_it_is_saved(tmp_path, way):
    assert read_roster(saved(tmp_path, SAVED[way])) == ROSTER


def test_a_workbook_reads_as_its_csv_does(tmp_path):
    book = Workbook()
    for row in [["Class list"], [], ["student", "name", "group"], *(list(row.values()) for row in ROSTER.values())]:
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx") == ROSTER


def test_a_canvas_gradebook_is_a_roster(tmp_path):
    text = 'Student,ID,SIS Login ID,HW (1)\n    Points Possible,,,10\n"Lee, Anna",7,alee,\n"Student, Test",9,f00,\n'
    assert list(read_roster(saved(tmp_path, text.encode()))) == ["alee"]


def test_decimal_commas_are_not_separators(tmp_path):
    sheet = read_sheet(saved(tmp_path, b"id;price;tax\n1;2,5;0,5\n2;3,5;0,7\n"))
    assert (sheet.headings, sheet.rows[1]) == (["id", "price", "tax"], (3, ("2", "3,5", "0,7")))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "No header names the students"),
        (b'student,name\na,"Anna\nb,Boris\n', "line 2: Not valid CSV"),
        (b"student,name\na,Lee, Anna\nb,Boris\n", "line 2: It has more cells than the header on line 1"),
        (b"student\nlee\nLEE\n", 'line 3: "LEE" is listed twice'),
        (b"student,name\n,Anna\n", 'line 2: Its "student" is empty'),
        (b"id;name\n2,02301E+11;Anna\n", "line 2: A spreadsheet has turned an id into 2,02301E"),
        (b"student,student\na,b\n", 'Two columns are called "student"'),
        ("student,name\nm,Müller\n".encode("cp1252"), "line 2: A letter here cannot be read"),
        (b"PK\3\4 cut short", "Not a readable xlsx file"),
    ],
)
def test_a_roster_that_could_be_misread_is_refused(tmp_path, data, message):
    with pytest.raises(Refusal, match=message):
        read_roster(saved(tmp_path, data))
