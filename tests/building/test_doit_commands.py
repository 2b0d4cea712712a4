import json
import re

import pytest

from tests.builds import Builds, of_kind
from tests.courses import BIG

BIG_ANSWERS = {("ann", "big"), ("bob", "big"), ("cy", "big")}
ALL_ANSWERS = BIG_ANSWERS | {("ann", "counts"), ("bob", "counts")}


def to_run(built):
    """Of the default build's tasks."""
    names = (line.split()[1] for line in built.doit("list", "-s", "--all").splitlines() if line.startswith("R "))
    return {name for name in names if not name.startswith(("verify", "bundle"))}


def test_list_and_info_see_an_edit_upstream(built):
    assert to_run(built) == set()
    built.write("homework/shop/bob/big.sql", BIG)
    assert to_run(built) == {"collect", "collect:shop", "check", "check:shop", "check:shop:big", "score"}
    assert "check:shop:big: every result was made from" in built.doit("info", "score", fails=True)
    assert "up-to-date" in built.doit("info", "check:shop:counts")
    built.doit()
    built.write("packs/shop/solutions/big.sql", BIG + " -- the same")
    assert {name for name in to_run(built) if name.count(":") == 2} == {"materialize:shop:big", "check:shop:big"}
    assert {"report:shop", "score"} < to_run(built)


def test_questions_change_nothing(built):
    built.write("homework/shop/bob/big.sql", BIG)
    for _ in ("with a depot", "without"):
        before = {name: data for name, data in built.snapshot().items() if not name.endswith(("-wal", "-shm"))}
        built.packcore("plan")
        built.doit("list", "-s")
        assert {name: data for name, data in built.snapshot().items() if not name.endswith(("-wal", "-shm"))} == before
        built.doit("clean", "generated")


@pytest.mark.parametrize(
    ("forgotten", "rechecked"),
    [
        (["check:shop:big"], BIG_ANSWERS),
        (["check:shop"], ALL_ANSWERS),
        (["--all"], ALL_ANSWERS),
        (["-s", "score"], ALL_ANSWERS),
        (["score"], set()),
        (["collect:shop"], set()),
        (["materialize:shop:big"], set()),
    ],
)
def test_forget(built, forgotten, rechecked):
    packs = built.snapshot("packs")
    built.doit("forget", *forgotten)
    assert to_run(built)
    assert built.cleaned() == set()
    assert built.rechecked() == rechecked
    assert to_run(built) == set()
    assert built.snapshot("packs") == packs


def test_always_skips_nothing_inside_even_beside_an_edit(built):
    built.write("homework/shop/bob/big.sql", BIG)
    assert {place.split("/")[1] for place in of_kind("result", built.redone("-a", "check:shop:big"))} == {"big"}
    assert built.rechecked() == BIG_ANSWERS
    assert built.rechecked("-a") == ALL_ANSWERS


def test_a_failure_is_not_a_forget(built):
    built.write("homework/shop/bob/20270101T000000Z/big.sql", BIG)
    before = built.snapshot("out")
    assert "also has a dated version" in built.doit(fails=True)
    assert built.snapshot("out") == before
    built.remove("homework/shop/bob/20270101T000000Z")
    assert built.rechecked() == set()


@pytest.mark.parametrize("options", [[], ["--no-continue"], ["--reporter", "zero"], ["--reporter", "console"]])
def test_a_fault_fails_the_build_after_the_grades_are_written(built, options):
    built.write("course.toml", '[[rules]]\ntasks = "shop:big"\nchecker = "gone"')
    built.doit(*options, fails=True)
    assert built.verdicts()["ann", "big"] == "internal"
    assert built.score("ann", "counts") == 2
    built.doit(*options, "check:shop:big", fails=True)
    built.doit(*options, "check:shop:counts")


def test_two_processes(shop):
    shop.write("homework/shop/bob/big.sql", BIG)
    assert shop.rechecked("-n", "2") == {("bob", "big")}
    shop.write(
        "dodo.py",
        "import multiprocessing\nfrom packcore.dodo import *\nmultiprocessing.set_start_method('spawn', True)",
    )
    shop.write("course.toml", '[[overrides]]\nstudent = "anne"\ntask = "shop:big"\nscore = 1\nreason = "appeal"')
    assert shop.rechecked("-n", "2", "-a", fails=True) == ALL_ANSWERS
    assert to_run(Builds(shop.root)) == {"score"}


def test_tasks_run_side_by_side_with_no_flag(built):
    """Each task's checker waits until the other task's has begun."""
    meeting = built.write("meeting/.keep", "").parent
    built.write(
        "checkers/meet.py",
        "import pathlib, time\n"
        "def meet(answer):\n"
        f"  meeting = pathlib.Path({str(meeting)!r})\n"
        "  (meeting / f'{len(answer.reference)}.here').touch()\n"
        "  while len(list(meeting.glob('*.here'))) < 2: time.sleep(0.01)\n"
        "  return 1, ''",
    )
    built.write("course.toml", 'workers = 2\nchecker_seconds = 60\n[[rules]]\nchecker = "meet"')
    built.doit()
    assert built.grades()["ann"]["total"] == "3"


def test_a_teachers_own_task_runs_in_the_order_in_which_it_is_named(shop):
    own = "def task_keep():\n  return dict(actions=[(shutil.copy, ['out/grades.csv', 'kept.csv'])])\n"
    shop.write("dodo.py", "import shutil\n" + shop.read("dodo.py") + own)
    shop.write("homework/shop/bob/big.sql", BIG)
    shop.doit("score", "keep")
    assert "bob,1," in shop.read("kept.csv")


def test_a_teachers_own_tasks_live_beside_ours(shop):
    own = "def task_copy():\n  return dict(actions=['echo copied'], file_dep=['out/grades.csv'])\n"
    shop.write("dodo.py", shop.read("dodo.py") + own)
    assert "copied" in shop.doit("copy")
    assert "copied" not in shop.doit("copy")


def test_the_plan_is_in_dependency_order_and_can_be_drawn(built):
    built.write("homework/shop/o'neil & [co]/big.sql", BIG)
    built.doit("clean", "generated")
    planned = [json.loads(line) for line in built.packcore("plan", "--json").splitlines()]
    levels = {one["id"]: one["level"] for one in planned}
    assert list(levels.values()) == sorted(levels.values())
    assert all(one["reason"] and levels[need] < one["level"] for one in planned for need in one["needs"])
    edges = sum(len(one["needs"]) for one in planned)
    mermaid, dot = (built.packcore("plan", "--graph", form) for form in ("mermaid", "dot"))
    assert mermaid.count(" --> ") == dot.count(" -> ") == edges > len(planned)
    assert "o#39;neil #38; #91;co#93;" in mermaid
    assert re.search(r"Level 3\n  missing  result/shop/big/ann/undated/columns: it has not", built.packcore("plan"))
    assert built.redone() == set(levels)
