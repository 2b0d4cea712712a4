"""`packcore init`, `query` and `try`."""

import json

import pytest

from tests.courses import BIG, SHOP_DDL, Course


@pytest.mark.parametrize("dialect", ["duckdb", "postgres", "mysql", "sqlite"])
def test_a_new_course_builds_and_grades(tmp_path, dialect):
    Course(tmp_path).packcore("init", "new", "--dialect", dialect)
    course = Course(tmp_path / "new")
    course.packcore("approve", "starter")
    course.doit()
    assert {student: row["total"] for student, row in course.grades().items()} == {
        "example-right": "3",
        "example-wrong": "0",
    }


def test_init_overwrites_nothing(shop):
    before = shop.snapshot()
    assert "already exists" in shop.packcore("init", "--pack", "shop", fails=True)
    shop.packcore("init", "--pack", "second")
    assert before.items() <= shop.snapshot().items()
    assert not (shop.root / "homework/second").exists()


def test_query_needs_no_approval_and_no_tasks(course):
    course.write("packs/shop/domain.json", {"description": "", "ddl": SHOP_DDL})
    assert json.loads(
        course.packcore("query", "shop", "-", "--json", stdin="SELECT COUNT(*) > 5 AS many FROM orders")
    ) == {
        "columns": ["many"],
        "rows": [[True]],
    }
    course.write("packs/shop/data/sample.sql", "INSERT INTO customers VALUES (1, 'Аня', NULL)")
    script = "INSERT INTO orders VALUES (1, 1, 2.5, '2024-01-31'); SELECT name, total, placed FROM orders, customers"
    assert json.loads(course.packcore("query", "shop", "-", "--json", stdin=script))["rows"] == [
        ["Аня", 2.5, "2024-01-31"]
    ]
    assert (
        json.loads(course.packcore("query", "shop", "-", "--json", stdin="SELECT x", fails=True))["verdict"] == "error"
    )


def test_try_marks_the_rows_that_differ(built_shop):
    assert built_shop.packcore("try", "shop", "big", "-", stdin=BIG).rstrip().endswith("passed")
    output = built_shop.packcore("try", "shop", "big", "homework/shop/bob/big.sql", fails=True)
    assert "INSERT INTO orders" in output
    assert any(line.split()[1:] == ["100", "<-", "missing"] for line in output.splitlines())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("try", "shpo", "big", "x.sql"), 'There is no pack "shpo". Did you mean "shop"?'),
        (("try", "shop", "bgi", "homework/shop/bob/big.sql"), 'There is no task "bgi". Did you mean "big"?'),
        (("try", "shop", "big", "x.sql"), "x.sql: No such file"),
        (("explain", "shop", "bobb"), 'There is no student "bobb". Did you mean "bob"?'),
    ],
)
def test_a_wrong_name_gets_a_suggestion(built_shop, arguments, message):
    assert message in built_shop.packcore(*arguments, fails=True)


def test_a_counterexample_that_was_cut_down_is_counted_anew(built_shop):
    built_shop.write("none.sql", "SELECT id, total FROM orders WHERE total < 0")
    headline = (
        built_shop.packcore("try", "shop", "big", "none.sql", fails=True).partition("failed: ")[2].splitlines()[0]
    )
    assert headline.endswith(" rows missing. Cut down to the rows below, 1 row missing.")


@pytest.mark.parametrize(
    ("dialect", "settings"),
    [
        ("mysql", "SET FOREIGN_KEY_CHECKS = 0; SET SQL_MODE = 'NO_AUTO_VALUE_ON_ZERO'; SET time_zone = '+00:00';"),
        ("sqlite", "PRAGMA foreign_keys=OFF;"),
        ("postgres", "SET datestyle = 'ISO, DMY'; SET TIME ZONE 'UTC';"),
    ],
)
def test_an_authors_scripts_may_open_with_the_servers_settings(course, dialect, settings):
    course.add_pack("p", f"{settings} CREATE TABLE t (id INTEGER PRIMARY KEY)", {}, dialect=dialect)
    course.write("packs/p/data/sample.sql", f"{settings} INSERT INTO t VALUES (7)")
    assert json.loads(course.packcore("query", "p", "-", "--json", stdin="SELECT id FROM t"))["rows"] == [[7]]
