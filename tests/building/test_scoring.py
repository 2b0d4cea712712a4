import os
import re
from datetime import UTC, datetime

import pytest

from packcore.build.vetting import vet_for
from packcore.faults import Refusal
from packcore.grading.checking.judging import judge, panel_of
from packcore.grading.course import load_course
from packcore.grading.homework.handing_in import hand_in
from packcore.grading.scoring.standings import todays_standings
from tests.builds import STYLE
from tests.courses import BIG

WRONG = BIG.replace("total >= 100", "total >= 100 AND id < 0")
DEADLINE = """
timezone = "Europe/Berlin"
[[deadlines]]
soft = 2027-03-27
hard = 2027-04-05T12:00:00
penalty_percent = [10, 25]
cap_percent = 50
"""
OVERRIDE = '[[overrides]]\nstudent = "Bob"\ntask = "shop:big"\nscore = 0.5\nreason = "The statement was unclear."\n'


def graded(built, settings, **options):
    built.write("course.toml", settings)
    return built.doit(**options)


def test_lateness_in_steps_up_to_a_cap_and_a_hard_deadline(built):
    versions = [
        "20270327T225959Z",
        "20270327T230000Z",
        "20270328T225959Z",
        "20270328T230000Z",
        "20270405T100000Z",
        "20270405T100001Z",
    ]
    for number, version in enumerate(versions):
        built.write(f"homework/shop/s{number}/{version}/big.sql", BIG)
    graded(built, DEADLINE)
    assert [built.score(f"s{number}", "big") for number in range(6)] == [1, 0.9, 0.9, 0.65, 0.5, 0]
    assert built.message("s1", "big") == "Late by 0:00:01: 10% off."
    assert built.verdicts()["s5", "big"] == "missing"
    assert built.score("ann", "big") == 1
    # The clocks go forward on 28 March, so one more day ends at 22:00 UTC.
    extensions = '[[extensions]]\nstudent = "S1"\ndays = 1\n[[extensions]]\nstudent = "s2"\ndays = 1\n'
    built.write("course.toml", DEADLINE + extensions + '[[extensions]]\nstudent = "s5"\nsoft = 2027-05-01')
    assert built.rechecked() == {("s5", "big")}
    assert [built.score(f"s{number}", "big") for number in range(6)] == [1, 1, 0.9, 0.65, 0.5, 1]


def test_the_last_version_counts_or_the_best(built):
    for version, text in {"20270301T000000Z": WRONG, "20270328T000000Z": BIG, "20270329T000000Z": WRONG}.items():
        built.write(f"homework/shop/dee/{version}/big.sql", text)
    graded(built, DEADLINE)
    assert built.score("dee", "big") == 0
    graded(built, DEADLINE + '[[credit]]\nversion = "best"')
    assert built.score("dee", "big") == 0.9
    assert "Nothing to explain" in built.packcore("explain", "shop", "dee")


def test_partial_credit(built):
    built.write("homework/shop/dee/big.sql", WRONG)
    built.write("homework/shop/eve/big.sql", f"SELECT * FROM ({BIG}) WHERE (SELECT COUNT(*) FROM orders) <> 1")
    graded(built, "[[credit]]\npoints = 10\nauthor_data_percent = 30")
    assert [built.score(student, "big") for student in ("ann", "cy", "dee", "eve")] == [10, 0, 0, 3]
    built.write("course.toml", "[[credit]]\npoints = 10\n[[credit]]\nby_check = true\nweights = { generated-data = 3 }")
    assert built.rechecked() == set()
    assert [built.score(student, "big") for student in ("ann", "cy", "dee", "eve")] == [10, 0, 2, 4]


def test_weights_drops_and_a_scale(built):
    for name, data in built.snapshot("packs/shop").items():
        built.write(name.replace("shop", "exam", 1), data)
    built.write("homework/exam/ANN/big.sql", BIG)
    scale = "[final]\nscale = { A = 90, B = 50, F = 0 }\n"

    def final(settings):
        graded(built, settings)
        (row,) = (row for student, row in built.grades().items() if student.lower() == "ann")
        return row["total"], row["max_total"], row["percent"], row["grade"]

    assert final(scale) == ("4", "6", "66.67", "B")
    assert final(scale + "[packs.exam]\nweight = 90\n[packs.shop]\nweight = 10") == ("4", "6", "40", "F")
    assert final(scale + "[packs.exam]\ndrop_lowest = 5") == ("4", "4", "100", "A")
    assert final(scale + "drop_lowest = 1") == ("3", "3", "100", "A")
    assert "packs.shop.weight" in graded(built, scale + "[packs.exam]\nweight = 90", fails=True)
    assert {row["percent"] + row["grade"] for row in built.grades().values()} == {""}


def test_an_unscored_answer_is_never_dropped_as_the_lowest(built):
    graded(built, '[packs.shop]\ndrop_lowest = 1\n[[credit]]\ntasks = "shop:big"\nby_hand = true')
    assert built.grades()["ann"]["total"] == ""


def test_an_override_survives_regrading_and_is_flagged_when_the_answer_changes(built):
    quoted = re.search(r'answer = "\w+"', graded(built, OVERRIDE))[0]
    built.doit("-a")
    assert (built.score("bob", "big"), built.message("bob", "big")) == (0.5, "Override: The statement was unclear.")
    built.write("homework/shop/bob/big.sql", WRONG)
    assert "The answer has changed since this override" in built.doit()
    built.doit("clean", "generated")
    requoted = re.search(r'answer = "\w+"', graded(built, OVERRIDE + quoted))[0]
    assert built.message("bob", "big").startswith("The answer has changed")
    assert built.score("bob", "big") == 0.5
    assert "override" not in graded(built, OVERRIDE + requoted)


def test_an_override_above_the_maximum_counts_and_is_pointed_out(built):
    assert "bob's shop:big: 5 is above the task's maximum of 1" in graded(built, OVERRIDE.replace("0.5", "5"))
    assert built.score("bob", "big") == 5
    assert "maximum" not in graded(built, OVERRIDE.replace("0.5", "1"))


def test_a_task_marked_by_hand_needs_no_reference(built):
    essay = {"id": "essay", "kind": "select", "statement": "Explain your index."}
    built.write("packs/shop/tasks.json", [*built.json("packs/shop/tasks.json"), essay])
    built.packcore("approve", "shop")
    built.write("homework/shop/ann/essay.sql", "-- Because it is selective.")
    by_hand = '[[credit]]\ntasks = "shop:essay"\nby_hand = true\npoints = 5\n'
    assert "1 answer left to mark by hand" in graded(built, by_hand)
    assert [built.grades()[student]["total"] for student in ("ann", "bob")] == ["", "0"]
    graded(built, by_hand + '[[overrides]]\nstudent = "ann"\ntask = "shop:essay"\nscore = 4\nreason = "Good."')
    assert built.grades()["ann"]["total"] == "7"
    assert built.plan() == {}
    built.doit("verify")
    built.write("course.toml", "")
    assert "has no reference" in built.doit("verify", fails=True)


def test_scoring_py_replaces_any_level(built):
    built.write(
        "scoring.py",
        "def task_score(attempt, default):\n  return default or 0.25\n"
        "def user_score(tasks, default):\n  return default._replace(score=max(task.score for task in tasks))\n"
        "def final_score(packs, default):\n  return default._replace(score=default.score + 1)\n",
    )
    built.write("course.toml", "[final]\nscale = { pass = 100, fail = 0 }")
    assert built.rechecked() == set()
    assert [(row["total"], row["grade"]) for row in built.grades().values()] == [
        ("3", "pass"),
        ("1.25", "fail"),
        ("1.25", "fail"),
    ]
    assert built.score("cy", "counts") == 0


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("def task_score(attempt, default):\n  return 1 / 0", "scoring.py: line 2: ZeroDivisionError"),
        ("def task_score(attempt, default):\n  return '1'", "a score is a number"),
        ("def user_score(tasks, default):\n  return 1", "default._replace"),
        ("def finalscore(packs, default): ...", 'Did you mean "final_score"?'),
        ("def (", "scoring.py: line 1: SyntaxError"),
    ],
)
def test_a_broken_formula_leaves_the_grades_as_they_were(built, code, said):
    before = built.snapshot("out")
    built.write("scoring.py", code)
    assert said in built.doit(fails=True)
    assert built.snapshot("out") == before


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("[[deadlines]]\nhard = 2027-01-01", "has no time zone"),
        ('timezone = "Mars/Base"', "timezone"),
        ('[[deadlines]]\nhard = "01.02.2027"', "deadlines[0].hard: 01.02.2027 is not a date"),
        ("[[deadline]]\nhard = 2027-01-01", 'Did you mean "deadlines"?'),
        ('[[deadlines]]\ntasks = "shop:bgi"', 'Did you mean "shop:big"?'),
        ('[[reveal]]\ntasks = "shop:bgi"\nwhen = "never"', 'reveal[0].tasks: "shop:bgi" matches no task'),
        ("[[deadlines]]\npenalty_percent = 10", "no soft deadline"),
        ("[[deadlines]]\nsoft = 2027-02-01T00:00:00Z\nhard = 2027-01-01T00:00:00Z", "hard deadline before"),
        ('[[extensions]]\nstudent = "anne"\ndays = 1', 'Did you mean "ann"?'),
        ('[[extensions]]\nstudent = "ann"', "Give either"),
        (OVERRIDE.replace("shop:big", "big"), "overrides[0].task"),
        (OVERRIDE * 2, "same answer"),
        ("[[credit]]\nweights = { sampel = 1 }", 'Did you mean "sample"?'),
        ("[[credit]]\npoints = nan", "credit[0].points"),
        ("[[rules]]\nweight = 1", "names no checker"),
        ("[packs.shpo]\ndrop_lowest = 1", 'Did you mean "shop"?'),
        ("[final]\nscale = { A = 90 }", "the last of them 0"),
    ],
)
def test_a_mistake_in_the_settings_is_named(built, settings, said):
    assert said in graded(built, settings, fails=True)


def test_everyone_in_the_roster_has_a_row_and_nobody_else(built):
    built.write("roster.csv", "\ufeffAutumn term\r\nName;Login\r\nAnn A;ANN\r\n;\r\nZed;=zed\r\n")
    assert "homework/shop/bob: Not graded" in built.doit()
    assert {student: row["total"] for student, row in built.grades().items()} == {"ANN": "3", "'=zed": "0"}


def test_handing_in_judging_and_reading_scores_agree_with_the_build(built):
    built.write("checkers/style.py", STYLE)
    graded(built, DEADLINE + '[[credit]]\nby_check = true\n[[rules]]\nchecker = "short"\nargs = { most = 9 }')
    course, at = load_course(built.root), datetime(2027, 3, 28, tzinfo=UTC)
    pack = course.packs["shop"]
    for _ in range(2):
        path = hand_in(course, pack, "dee", "big", BIG.encode(), at)
    for student, content, when in [("DEE", b"other", at), ("dee", b"x", None), ("ann", b"x", at), ("../up", b"x", at)]:
        with pytest.raises(Refusal):
            hand_in(course, pack, student, "big", content, when)
    panel = panel_of(course, pack, "big", {}, vet_for(pack, course.workers))
    judged = judge(panel, pack, {"dee": ((path.parent.name, BIG),)})["dee"].score
    with pytest.raises(Refusal, match="Run doit"):
        todays_standings(course)
    built.doit()
    assert todays_standings(course).students["dee"].tasks[0]._replace(checked_at=None) == judged
    assert judged.score == 0.75 * 0.9


def test_a_student_keeps_one_folder_however_the_name_is_spelled(built):
    course = load_course(built.root)
    hand_in(course, course.packs["shop"], "Dee", "big", BIG.encode(), None)
    hand_in(course, course.packs["shop"], "DEE", "counts", b"", None)
    built.write("homework/shop/Eve/big.sql", BIG)
    os.utime(built.root / "homework/shop", (0, 0))
    hand_in(course, course.packs["shop"], "eve", "counts", b"", None)
    assert {path.name for path in (built.root / "homework/shop").iterdir()} == {"ann", "bob", "cy", "Dee", "Eve"}
