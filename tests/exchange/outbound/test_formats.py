import shutil

import pytest
from openpyxl import load_workbook

from tests.courses import BIG
from tests.platforms import table

GRADEBOOK = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Essay (71)", "Joins (72)", "Current Score"],
    ["", "", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "", "20.00", "10.00", "(read only)"],
    ["Lee, Ann", "501", "", "ann", "A", "18.00", "", "90.00"],
    ["Ray, Bob", "502", "", "bob", "A", "EX", "4.00", "40.00"],
    ["Young, Cy", "503", "", "cy", "A", "", "EX", ""],
    ["Park, Dee", "504", "", "dee@example.org", "A", "", "", ""],
    ["Student, Test", "509", "", "f00d", "A", "", "", ""],
]


def canvas(term, *options, rows=GRADEBOOK, separator=","):
    term.write("canvas.csv", table(rows, separator, "utf-8"))
    term.said = term.packcore("export", "canvas", "canvas.csv", *options)
    return term.exported("canvas.csv", separator)


@pytest.mark.parametrize(("column", "separator"), [("joins", ","), ("72", ";"), ("Joins (72)", ",")])
def test_canvas_gets_one_column_filled(term, column, separator):
    rows = canvas(term, "--column", column, separator=separator)
    assert [row[6] for row in rows[1:]] == ["Manual Posting", "10.00", "10.00", "0.00", "EX", "0.00", ""]
    assert [row[1:6] + row[7:] for row in rows] == [row[1:6] + row[7:] for row in GRADEBOOK]
    assert "No grade was written for 1:\n  cy: Canvas has them excused." in term.said


def test_canvas_keeps_the_cell_of_an_unscored_student_since_a_blank_would_erase_it(term):
    term.mark_by_hand()
    assert [row[6] for row in canvas(term, "--column", "Joins")[3:5]] == ["", "4.00"]


@pytest.mark.parametrize(("points", "grade", "note"), [("1,500.00", "1500.00", "its 1500"), ("", "3.00", "unscaled")])
def test_canvas_says_what_it_scaled_to(term, points, grade, note):
    rows = [[points if cell == "10.00" else cell for cell in row] for row in GRADEBOOK]
    assert canvas(term, "--column", "Joins", rows=rows)[3][6] == grade
    assert note in term.said


def test_canvas_column_is_never_guessed(term):
    term.write("canvas.csv", table(GRADEBOOK))
    assert "--column which assignment is meant: Essay (71); Joins (72)" in term.packcore(
        "export", "canvas", "canvas.csv", fails=True
    )
    assert "no assignment" in term.packcore("export", "canvas", "canvas.csv", "--column", "Current Score", fails=True)
    assert canvas(term, rows=[[cell.replace("Joins", "Shop") for cell in row] for row in GRADEBOOK])[3][6] == "10.00"


def test_canvas_changes_keep_the_points_row(term):
    term.packcore("release")
    term.override("bob", "big", 1)
    rows = canvas(term, "--column", "72", "--changes", "--accept")
    assert [(row[0], row[6]) for row in rows[1:]] == [("Points Possible", "10.00"), ("Ray, Bob", "3.33")]


def test_a_course_of_two_packs_exports_one_of_them_or_the_final_percent(term):
    shutil.copytree(term.root / "packs/shop", term.root / "packs/exam")
    term.doit()
    assert "counts a zero for exam" in term.packcore("export", "xlsx")
    assert term.moodle()["Ann Lee"] == 100
    term.write("homework/exam/bob/big.sql", BIG)
    term.settings("[packs.shop]\nweight = 1\n[packs.exam]\nweight = 3\n")
    assert "--final, or --pack with one of exam, shop" in term.packcore("export", "moodle", "sheet.csv", fails=True)
    assert term.moodle("--pack", "exam")["Bob Ray"] == 33.33
    assert term.moodle("--final") == {"Ann Lee": 25, "Bob Ray": 25, "Cy Young": 0, "Dee Park": 0}
    term.packcore("release")
    shelves = ("packs/exam", "packs/shop", "final")
    assert set(term.snapshot("releases")) == {f"releases/{shelf}/001.json" for shelf in shelves}


def test_gradescope_results(term):
    term.packcore("export", "gradescope")
    results = term.json("out/export/gradescope/ann/results.json")
    assert (results["score"], results["visibility"], results["test_output_format"]) == (3, "after_published", "text")
    tests = [(test["name"], test["score"], test["max_score"], test["status"]) for test in results["tests"]]
    assert tests == [("big", 1, 1, "passed"), ("counts", 2, 2, "passed")]
    term.packcore("export", "gradescope", "--student", "CY", "-o", "results.json", "--visibility", "visible")
    assert "totl" in term.json("results.json")["tests"][0]["output"]
    assert "Add --student" in term.packcore("export", "gradescope", "-o", "results.json", fails=True)


def test_gradescope_gets_no_file_for_an_unscored_student_and_keeps_no_old_one(term):
    term.packcore("export", "gradescope")
    term.write("out/export/gradescope/mine.txt", "The teacher's own.")
    term.mark_by_hand()
    term.packcore("export", "gradescope")
    assert {path.name for path in term.root.glob("out/export/gradescope/[a-z]*")} == {"cy", "dee", "mine.txt"}
    term.packcore("export", "gradescope", "--student", "ann", "-o", "results.json", fails=True)
    assert not (term.root / "results.json").exists()


def test_workbook_has_numbers_blanks_and_no_formula(term):
    term.write("roster.csv", term.read("roster.csv").replace("Bob Ray", "=1+1") + "007,#N/A,x@example.org\n")
    term.mark_by_hand()
    term.override("ann", "counts", 1.5, "\x07 Nearly")
    term.packcore("export", "xlsx")
    workbook = load_workbook(term.root / "out/export/grades.xlsx")
    assert list(workbook["Grades"].values) == [
        ("Student", "Name", "shop", "Out of", "Percent"),
        ("ann", "Ann Lee", 2.5, 3, 83.33),
        ("bob", "=1+1", None, 3, None),
        ("cy", "Cy Young", 0, 3, 0),
        ("dee", "Dee Park", 0, 3, 0),
        ("007", "#N/A", 0, 3, 0),
    ]
    assert list(workbook["shop"].values)[2] == ("bob", "=1+1", 0, None, None)
    assert any("totl" in row[-1] for row in workbook["Remarks"].values)
    assert {cell.data_type for sheet in workbook for row in sheet for cell in row} == {"s", "n"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("moodle", "needs the SHEET"),
        ("moodle absent.csv", "absent.csv: No such file"),
        ("canvas sheet.csv", "choose Export"),
        ("xlsx grades.xlsx", "with -o"),
        ("xlsx --column 1", "only for canvas"),
        ("xlsx --pack shpo", 'Did you mean "shop"'),
        ("xlsx --student anne", 'Did you mean "ann"'),
        ("xlsx --accept --never-lower", "not both"),
        ("xlsx --changes", "not been released"),
        ("xlsx -o homework", "homework"),
        ("feedback --final", "no --final"),
        ("feedback -o roster.csv", "roster.csv"),
        ("moodle sheet.csv --student ann -o sheet.csv", "would be lost"),
    ],
)
def test_a_wrong_command_says_why(term, arguments, cause):
    assert cause in term.packcore("export", *arguments.split(), fails=True)
