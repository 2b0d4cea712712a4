import zipfile

import pytest

from tests.courses import BIG, COUNTS
from tests.platforms import MOODLE, participant, rows_in, table

GRADES = {"Ann Lee": 100, "Bob Ray": 0, "Cy Young": 0, "Dee Park": 0}
GERMAN = (
    *("ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung"),
    *("Bewertung kann geändert werden", "Zuletzt geändert (Abgabe)", "Zuletzt geändert (Bewertung)"),
    "Feedback als Kommentar",
)
RUSSIAN = (
    *("Идентификатор", "Полное имя", "Адрес электронной почты", "Статус", "Оценка", "Максимальная оценка"),
    *("Оценка может быть изменена", "Последнее изменение (ответ)", "Последнее изменение (оценка)"),
    "Отзыв в виде комментария",
)
UNLISTED = (
    *(
        "Identificador",
        "Nombre completo",
        "Correo",
        "Estado",
        "Calificación",
        "Calificación máxima",
        "Editable",
    ),
    *("Última modificación (entrega)", "Última modificación (calificación)", "Comentarios"),
)


def test_only_the_grade_and_the_comment_change(term):
    term.override("bob", "counts", 2)
    assert term.moodle() == GRADES | {"Bob Ray": 66.67}
    before, after = rows_in(term.root / "sheet.csv"), term.exported("moodle.csv")
    assert [row[:4] + row[5:9] for row in after] == [row[:4] + row[5:9] for row in before]
    assert after[2][9] == (
        "Automatic check:<br>big: 0/1. Not right.<br>counts: 2/2. Your teacher set this score.<br>Total: 2/3"
    )


@pytest.mark.parametrize(
    ("header", "separator", "encoding"),
    [(GERMAN, ";", "utf-8-sig"), (RUSSIAN, ";", "cp1251"), (UNLISTED, ",", "utf-8"), (MOODLE, "\t", "utf-16")],
)
def test_any_language_and_way_of_saving(term, header, separator, encoding):
    term.worksheet(header, separator, encoding, **{one: {"most": "7,50"} for one in ("ann", "bob", "cy", "dee")})
    said = term.packcore("export", "moodle", "sheet.csv")
    first, *rows = term.exported("moodle.csv", separator)
    assert tuple(first) == header
    assert [row[4] for row in rows] == ["7.50", "0.00", "0.00", "0.00"]
    assert rows[0][9].endswith("Total: 3/3")
    assert ('set "Separator"' in said) == (separator != ",")


def test_a_title_above_the_header_is_dropped_since_moodle_would_refuse_it(term):
    rows = rows_in(term.root / "sheet.csv")
    term.write("sheet.csv", table([["Databases, week 3"], [], *rows, []]))
    assert term.moodle() == GRADES


def test_an_unscored_answer_is_no_zero(term):
    term.mark_by_hand()
    assert term.moodle() == {"Cy Young": 0, "Dee Park": 0}
    assert "ann: No grade yet, since there is no score for shop:counts (unsupported)." in term.said
    assert term.exported("moodle.csv")[1] == rows_in(term.root / "sheet.csv")[1]


def test_a_submission_that_was_never_imported_is_no_zero(term):
    term.worksheet(dee={"submitted": "Monday, 1 February 2027, 9:00 AM"})
    assert "Dee Park" not in term.moodle()
    assert "dee: Moodle has a submission, but homework/ has no answer." in term.said
    term.override("dee", "big", 0, "A photograph of a cat")
    assert term.moodle() == GRADES


def test_a_submission_since_the_import_is_pointed_out_unless_it_is_too_late(term):
    term.write("homework/shop/dee/20270129T170500Z/big.sql", BIG)
    term.settings('timezone = "Europe/Berlin"\n[[deadlines]]\nhard = 2027-01-31\n')
    term.worksheet(bob={"submitted": "Friday, 29 January 2027, 6:06 PM"}, cy={"submitted": "1 February 2027, 9:00 AM"})
    term.moodle()
    assert "Moodle has 1 submission newer than any in homework/: bob." in term.said


def test_a_worksheet_from_before_the_release_is_pointed_out(term):
    term.moodle()
    assert "Download it again" not in term.said
    term.packcore("release")
    term.moodle()
    assert "Download it again" in term.said
    term.write("sheet.csv", term.read("sheet.csv").replace('PM",-', 'PM",2027-02-01 10:00'))
    term.moodle()
    assert "Download it again" not in term.said


def test_those_who_get_no_grade_are_listed(term):
    term.write("roster.csv", term.read("roster.csv") + "eve,Eve Stone,eve@example.org\n")
    term.worksheet(bob={"changeable": "No", "grade": "50.00"}, more=[participant(99, "Zed Fox", "zed@example.org")])
    assert term.moodle() == GRADES | {"Bob Ray": 50}
    for line in (
        "bob: Moodle has locked",
        "eve: The sheet has no row",
        "Zed Fox (Participant 99, zed@example.org), line 6",
    ):
        assert line in term.said


def test_two_rows_for_one_student_get_no_grade(term):
    term.worksheet(more=[participant(99, "Ann Lee", "ANN@example.org")])
    assert "Ann Lee" not in term.moodle()


def test_extra_credit_is_cut_since_moodle_would_skip_it(term):
    term.write("scoring.py", "def task_score(attempt, default):\n    return default * 2\n")
    assert term.moodle() == GRADES
    assert "ann: 200 is out of Moodle's range" in term.said


@pytest.mark.parametrize("line_break", ["<br>", ""])
def test_the_teachers_comment_stays_and_ours_is_replaced(term, line_break):
    term.worksheet(bob={"comment": "See me."})
    term.moodle()
    term.worksheet(bob={"comment": term.exported("moodle.csv")[2][9].replace("<br>", line_break) + " Thanks!"})
    term.override("bob", "big", 1)
    term.moodle()
    comment = term.exported("moodle.csv")[2][9]
    assert comment.startswith("See me.")
    assert comment.endswith("Total: 1/3 Thanks!")
    assert comment.count("Total") == 1
    term.moodle("--no-comments")
    assert term.exported("moodle.csv")[1][9] == ""


def test_a_name_stays_text(term):
    term.write("sheet.csv", term.read("sheet.csv").replace("Bob Ray", "=1+1"))
    assert "'=1+1" in term.moodle()


def test_a_scale_takes_the_courses_own_grades(term):
    header = tuple("Scale" if name == "Maximum Grade" else name for name in MOODLE)
    term.worksheet(header, **{one: {"most": "Fail\nPass"} for one in ("ann", "bob", "cy", "dee")})
    assert "grades are: Fail, Pass" in term.packcore("export", "moodle", "sheet.csv", fails=True)
    term.settings("[final]\nscale = { Pass = 50, Fail = 0 }\n")
    term.packcore("export", "moodle", "sheet.csv")
    assert [row[4] for row in term.exported("moodle.csv")[1:]] == ["Pass", "Fail", "Fail", "Fail"]


def test_feedback_files_are_named_as_moodle_takes_them(term):
    term.moodle("--feedback-files")
    with zipfile.ZipFile(term.root / "out/export/moodle-feedback.zip") as archive:
        assert len(archive.namelist()) == 4
        assert "totl" in archive.read("Participant_13_assignsubmission_file_/feedback.html").decode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("homework/shop/bob/big.sql", BIG),
        ("homework/shop/dee/counts.sql", COUNTS),
        ("packs/shop/solutions/big.sql", BIG + " LIMIT 5"),
        ("course.toml", "[limits]\ncpu_seconds = 9\n"),
    ],
)
def test_stale_grades_never_leave(term, name, content):
    term.write(name, content)
    before = term.snapshot("out")
    for command in ("export moodle sheet.csv", "export xlsx", "export feedback", "release", "publish"):
        assert "Run doit" in term.packcore(*command.split(), fails=True)
    assert term.snapshot("out") == before
    assert not (term.root / "releases").exists()


def test_a_mistyped_override_stops_the_export(term):
    term.settings('[[overrides]]\nstudent = "bobb"\ntask = "shop:big"\nscore = 1\nreason = "Appeal"', fails=True)
    assert 'no student "bobb"' in term.packcore("export", "moodle", "sheet.csv", fails=True)


def test_a_pack_that_nobody_has_answered_is_not_a_column_of_zeros(term):
    term.remove("homework")
    term.doit()
    assert "no graded answers" in term.packcore("export", "moodle", "sheet.csv", fails=True)
    assert "would be a zero" in term.packcore("export", "moodle", "sheet.csv", "--pack", "shop", fails=True)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["student", "grade"], ["ann", "1"]], "Download grading worksheet"),
        ([MOODLE, participant(1, "Zed Fox", "zed@example.org")], "None of its rows is a student"),
        ([MOODLE, participant(1, "Ann Lee", "ann@example.org", most="#DIV/0!")], 'line 2: The maximum grade is "#DIV'),
        ([MOODLE[:8], participant(1, "Ann Lee", "ann@example.org")[:8]], 'no "Last modified (grade)"'),
    ],
)
def test_a_wrong_sheet_is_refused_by_cause(term, rows, cause):
    term.write("sheet.csv", table(rows))
    assert cause in term.packcore("export", "moodle", "sheet.csv", fails=True)
    assert not (term.root / "out/export").exists()
