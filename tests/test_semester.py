"""docs/semester.md from end to end, with a class of 300. Each grade is worked out here from what the student wrote."""

from tests.cohorts import ANSWER_SHEET, AT_LEAST, DEADLINE, DUMP, cohort, roster, submissions, worksheet
from tests.courses import Course
from tests.platforms import rows_in

SETTINGS = """timezone = "Europe/Berlin"

[[deadlines]]
tasks = "shop"
soft = 2027-01-31
penalty_percent = 10
"""
POINTS_A_TASK = 10
"""In Moodle, whose maximum is 30."""


def earned(student, passing_t1):
    passed = [task for task, kind in student.kinds.items() if kind in (passing_t1 if task == "t1" else ["right"])]
    return len(passed) * (POINTS_A_TASK - 1 if passed and student.submitted > DEADLINE else POINTS_A_TASK)


def grades_in(course):
    return {int(row[0].split()[1]): float(row[4]) for row in rows_in(course.root / "out/export/moodle.csv")[1:]}


def test_from_a_dump_to_the_filled_worksheet(tmp_path):
    students, course = cohort(300), Course(tmp_path)
    course.write("shop.sql", DUMP)
    course.write("answers.sql", ANSWER_SHEET)
    course.packcore("init", "--pack", "shop", "--from", "shop.sql", "--answers", "answers.sql")
    course.doit("report:shop")
    course.packcore("approve", "shop")

    course.write("course.toml", SETTINGS)
    course.write("roster.csv", roster(students))
    course.write("worksheet.csv", worksheet(students))
    course.write("submissions.zip", submissions(students))
    course.packcore("import", "shop", "submissions.zip", "--worksheet", "worksheet.csv")
    course.doit()
    course.packcore("export", "moodle", "worksheet.csv")
    first = {one.number: earned(one, ["boundary"]) for one in students}
    assert grades_in(course) == first
    assert set(first.values()) == {0, 9, 10, 18, 20, 27, 30}
    assert "recorded 300 grades" in course.packcore("release")

    course.write("packs/shop/solutions/t1.sql", AT_LEAST)
    assert "Run doit" in course.packcore("export", "moodle", "worksheet.csv", fails=True)
    course.doit()
    up, down = ([one for one in students if one.kinds.get("t1") == kind] for kind in ("right", "boundary"))
    moves = course.packcore("export", "moodle", "worksheet.csv", "--changes", fails=True)
    assert f"{len(down)} down, {len(up)} up." in moves
    assert moves.count("The reference changed") == len(up) + len(down)
    assert grades_in(course) == first
    course.packcore("export", "moodle", "worksheet.csv", "--changes", "--never-lower")
    second = {one.number: earned(one, ["boundary", "right"]) for one in students}
    assert grades_in(course) == {one.number: second[one.number] for one in up}
    course.packcore("release")

    appellant = next(one for one in down if one.kinds.get("t3") == "wrong")
    appeal = f'[[overrides]]\nstudent = "{appellant.login}"\ntask = "shop:t3"\nscore = 0.5\nreason = "Appeal upheld"\n'
    course.write("course.toml", f"{SETTINGS}\n{appeal}")
    course.doit()
    assert "Appeal upheld" in course.packcore("export", "moodle", "worksheet.csv", "--changes", "--accept")
    last = second | {appellant.number: second[appellant.number] + POINTS_A_TASK / 2}
    assert grades_in(course) == {appellant.number: last[appellant.number]}
    course.packcore("release")

    course.packcore("export", "moodle", "worksheet.csv")
    assert grades_in(course) == last
    course.packcore("publish")
    assert "Nothing awaits your decision" in course.read("out/site/index.html")
    assert len(course.snapshot("releases")) == 3
