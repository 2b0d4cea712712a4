"""A command with nothing to do imports little, and yet no change gets past it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from packcore.build.rest import tasks_at_rest
from tests.courses import BIG

ENGINE = {"duckdb", "sqlglot"}


def imported(course, *arguments):
    command = [sys.executable, "-X", "importtime", "-m", "doit", *arguments]
    done = subprocess.run(command, cwd=course.root, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_a_no_op_loads_no_engine_and_at_rest_parses_nothing(shop):
    assert imported(shop) & {"pydantic", *ENGINE} == {"pydantic"}
    before = shop.snapshot()
    assert not imported(shop) & {"pydantic", *ENGINE}
    assert not imported(shop, "list") & {"pydantic", *ENGINE}
    assert shop.snapshot() == before


def test_a_bare_list_shows_what_a_full_one_does(built):
    assert built.doit("list").split() == [word for word in built.doit("list", "-s").split() if word not in ("R", "U")]


def with_the_same_size_and_time(course):
    path = course.root / "homework/shop/cy/big.sql"
    status = path.stat()
    path.write_text(path.read_text().replace("totl", "id*2"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    ("change", "runs"),
    [
        (lambda course: None, None),
        (with_the_same_size_and_time, "check:shop:big"),
        (lambda course: course.write("homework/shop/dee/big.sql", BIG), "check:shop:big"),
        (lambda course: (course.root / "homework/shop/dee").mkdir(), "score"),
        (lambda course: course.write("course.toml", "[[credit]]\npoints = 3"), "score"),
        (lambda course: course.write("roster.csv", "student\nann"), "score"),
        (lambda course: course.write("out/grades.csv", ""), "score"),
        (lambda course: course.remove("packs/shop/report"), "report:shop"),
        (lambda course: course.remove(".depot/depot.sqlite"), "check:shop:big"),
        (lambda course: course.doit("forget", "check"), "check:shop:big"),
    ],
)
def test_any_change_ends_the_rest(built, monkeypatch, change, runs):
    monkeypatch.chdir(built.root)
    totals = built.doit().splitlines()[-2:]
    assert tasks_at_rest(Path())
    change(built)
    output = built.doit().splitlines()
    assert f".  {runs}" in output if runs else output[1:] == totals


def test_a_course_with_work_left_is_not_at_rest(built, monkeypatch):
    monkeypatch.chdir(built.root)
    built.write("homework/shop/bob/counts.sql", BIG)
    built.doit("check:shop:big")
    assert not tasks_at_rest(Path())
    built.write("course.toml", '[[rules]]\nchecker = "gone"')
    built.doit(fails=True)
    assert not tasks_at_rest(Path())
