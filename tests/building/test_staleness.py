"""Cold, edit, warm: exactly what was redone."""

import os

import pytest

from tests.builds import ON_THE_BOUNDARY, STYLE, of_kind
from tests.courses import BIG, COUNTS

BOOK = "gradebook/course"
RULE = '[[rules]]\ntasks = "shop:big"\nchecker = "short"\n'


def results_of(built, place):
    return {id for id in built.objects() if id.startswith(f"result/shop/{place}")}


def test_nothing_changed(built):
    assert built.plan() == {}
    assert built.redone() == set()


def test_one_edited_answer_redoes_its_own_line_of_descent(built):
    built.write("homework/shop/bob/big.sql", BIG)
    planned = built.plan()
    descent = {"homework/shop/bob/undated", "solution/shop/big/bob/undated", "task-score/shop/big/bob"}
    descent |= {"user-score/shop/bob", "final-score/bob", BOOK} | results_of(built, "big/bob/")
    assert built.redone() == descent == set(planned)


def test_touching_every_file_redoes_nothing(built):
    for path in built.root.rglob("*"):
        os.utime(path)
    assert built.redone() == set()


def test_saving_an_answer_with_other_line_ends_rechecks_nothing(built):
    built.write("homework/shop/bob/big.sql", BIG + "\n")
    built.doit()
    built.write("homework/shop/bob/big.sql", b"\xef\xbb\xbf" + BIG.encode() + b"\r\n")
    assert built.redone() == {"homework/shop/bob/undated"}


def test_rewording_rechecks_nothing_yet_refreshes_what_shows_the_text(built):
    built.doit("bundle:shop")
    built.edit_task("shop", "big", business_statement="Which orders are worth a call?")
    built.edit_domain("shop", table_docs={"orders": "One row a purchase."})
    assert set(built.plan()) == built.redone() == {"report/shop"}
    assert "Which orders are worth a call?" in built.read("packs/shop/report/index.md")
    built.doit("bundle:shop")
    for text in ("Which orders are worth a call?", "One row a purchase."):
        assert text in built.read("out/bundles/shop/index.html")


def test_an_edit_that_keeps_size_and_mtime_is_seen(built):
    path = built.write("homework/shop/bob/big.sql", BIG.replace(">=", "> "))
    built.doit()
    before = path.stat()
    path.write_text(BIG)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert built.rechecked() == {("bob", "big")}
    assert built.score("bob", "big") == 1


def test_a_new_student_gets_the_missing_objects(built):
    built.write("homework/shop/dee/counts.sql", COUNTS)
    planned, redone = built.plan(), built.redone()
    assert {one["state"] for id, one in planned.items() if "dee" in id} == {"missing"}
    assert redone == set(planned)
    assert {id for id in redone if "dee" not in id} == {"policy/course", BOOK}
    assert built.grades()["dee"]["total"] == "2"


def test_a_new_task_picks_up_the_answers_that_were_strays(built):
    built.write("homework/shop/ann/names.sql", "SELECT name FROM customers")
    assert "homework/shop/ann/names.sql: Not graded" in built.doit()
    assert "names.sql" in built.read("out/notes.txt")
    built.write(
        "packs/shop/tasks.json",
        [*built.json("packs/shop/tasks.json"), {"id": "names", "kind": "select", "statement": "?"}],
    )
    built.write("packs/shop/solutions/names.sql", "SELECT name FROM customers")
    assert "packcore approve shop" in built.packcore("plan", fails=True)
    built.packcore("approve", "shop")
    assert built.plan()["result/shop/names/ann/undated/*"]["state"] == "missing"
    assert built.rechecked() == {("ann", "names")}
    assert built.read("out/notes.txt") == ""


def test_a_changed_reference_rechecks_its_own_task(built):
    built.write("packs/shop/solutions/big.sql", BIG.replace(">=", ">"))
    planned = built.plan()
    assert planned["materialization/shop/big"]["needs"] == ["reference/shop/big"]
    redone = built.redone()
    assert redone <= set(planned)
    assert {place.split("/")[1] for place in of_kind("result", redone)} == {"big"}
    assert (built.score("ann", "big"), built.score("bob", "big")) == (0, 1)


def test_changed_limits_recheck_everything(built):
    built.write("course.toml", "[limits]\ncpu_seconds = 3")
    assert results_of(built, "") <= built.redone()


@pytest.fixture
def ruled(built):
    built.write("checkers/style.py", STYLE)
    built.write("course.toml", RULE)
    planned = built.plan()
    assert built.redone() >= ASKED
    assert {id for id in planned if id.startswith("result/")} == ASKED
    return built


ASKED = {"result/shop/big/ann/undated/rule.short", "result/shop/big/bob/undated/rule.short"}


@pytest.mark.parametrize(
    ("name", "content", "rerun"),
    [
        ("checkers/style.py", STYLE + "# reworded\n", ASKED),
        ("course.toml", RULE + "args = { most = 10 }", ASKED),
        ("course.toml", RULE + 'weight = 3\nsection = "sealed"', set()),
        ("checkers/other.py", "def other(answer): ...", set()),
    ],
)
def test_a_checkers_code_and_arguments_are_in_its_hash(ruled, name, content, rerun):
    ruled.write(name, content)
    assert {id for id in ruled.redone() if id.startswith("result/")} == rerun


def test_so_is_a_module_that_it_imports(ruled):
    ruled.write("checkers/sizes.py", "MOST = 1000")
    ruled.write("checkers/style.py", "from .sizes import MOST\n" + STYLE.replace("1000", "MOST"))
    ruled.doit()
    ruled.write("checkers/sizes.py", "MOST = 5")
    assert ruled.redone() >= ASKED
    assert ruled.message("ann", "big") == "Over 5 characters."


def test_a_deleted_rule_stops_counting_before_any_clean(ruled):
    ruled.write("course.toml", RULE + "args = { most = 10 }")
    ruled.doit()
    assert ruled.score("ann", "big") == 0
    ruled.write("course.toml", "")
    assert not of_kind("result", ruled.redone())
    assert ruled.score("ann", "big") == 1


def test_shared_rows_are_tried_on_everyone_and_nothing_else_is_redone(built):
    built.write("homework/shop/cy/big.check.sql", ON_THE_BOUNDARY)
    assert not of_kind("result", built.redone())
    built.write("course.toml", '[[rules]]\nstudent_checks = "everyone"')
    assert of_kind("result", built.redone()) == {"shop/big/ann/undated/rows.cy", "shop/big/bob/undated/rows.cy"}


def test_moving_a_deadline_reruns_no_sql_that_was_run(built):
    built.write("homework/shop/dee/20270110T000000Z/big.sql", BIG.replace(">=", ">"))
    built.write("homework/shop/dee/20270120T000000Z/big.sql", BIG)
    seen = []
    for day in (25, 15, 26, 14, 5):
        built.write("course.toml", f"[[deadlines]]\nhard = 2027-01-{day:02}T00:00:00Z")
        versions = {place.split("/")[3][:8] for place in of_kind("result", built.redone())}
        seen.append((versions, built.verdicts()["dee", "big"]))
        assert built.cleaned() == set()
    assert seen == [
        ({"20270120"}, "passed"),
        ({"20270110"}, "failed"),
        (set(), "passed"),
        (set(), "failed"),
        (set(), "missing"),
    ]


def test_an_output_that_was_edited_or_removed_is_written_again(built):
    before = built.snapshot("out")
    built.write("out/grades.csv", "student,total\nbob,100\n")
    built.remove("out/results.jsonl")
    assert not of_kind("result", built.redone())
    assert built.snapshot("out") == before
