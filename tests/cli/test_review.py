"""`packcore review`: groups, flags, accepting an answer, and the deep search."""

import json
import shutil

import duckdb
import pytest

from tests.builds import Builds
from tests.courses import COUNTS, SHOP_DDL

CITIES = "SELECT id FROM customers WHERE city IS DISTINCT FROM 'Oslo'"
REFERENCES = {"counts": COUNTS, "cities": CITIES, "big": "SELECT id FROM orders WHERE total > 100"}
INNER = COUNTS.replace("LEFT ", "")
ANSWERS = {
    "counts": {
        "ann": COUNTS,
        "bob": INNER,
        "cy": "SELECT name, count(*) FROM orders, customers c WHERE c.id = customer_id GROUP BY c.id, name",
        "di": INNER.lower(),
        "ed": COUNTS.replace("COUNT(o.id)", "COUNT(*)"),
        "flo": "SELECT nothing",
    },
    "cities": {
        "ann": CITIES,
        "bob": "SELECT id FROM customers WHERE city <> 'Oslo'",
        "cy": f"{CITIES} AND name <> 'Zebulon'",
        "di": "SELECT id FROM customers WHERE lower(coalesce(city, '')) <> 'oslo'",
    },
    "big": dict.fromkeys(("ann", "bob", "cy"), "SELECT id FROM orders WHERE total >= 100"),
}
SAMPLE = """
INSERT INTO customers VALUES (1, 'Ida', 'Oslo'), (2, 'Jon', 'Bergen'), (3, 'Kai', 'Bergen');
INSERT INTO orders VALUES (1, 1, 250, '2025-03-01'), (2, 1, 40, '2025-03-02'), (3, 2, 75, '2025-04-01');
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Builds.create(tmp_path_factory.mktemp("review") / "course")
    course.add_pack("shop", SHOP_DDL, REFERENCES)
    course.write("packs/shop/data/sample.sql", SAMPLE)
    course.write("packs/shop/solutions/counts.wrong-inner-join.sql", f"-- hint: keep customers with no order\n{INNER}")
    for task, answers in ANSWERS.items():
        for student, sql in answers.items():
            course.write(f"homework/shop/{student}/{task}.sql", sql)
    course.packcore("approve", "shop")
    course.doit()
    return course


@pytest.fixture
def copy(built, tmp_path):
    return Builds(shutil.copytree(built.root, tmp_path / "course"))


def groups(course, *arguments):
    lines = course.packcore("review", "shop", *arguments, "--json").splitlines()
    return [json.loads(line) for line in lines if line.startswith("{")]


def replayed(inserts, *queries):
    with duckdb.connect() as database:
        database.execute(SHOP_DDL + inserts)
        return [sorted(map(list, database.execute(query).fetchall())) for query in queries]


def test_answers_are_grouped_by_behaviour_and_the_largest_group_comes_first(built):
    inner, star = groups(built, "counts")
    assert (sorted(inner["students"]), star["students"]) == (["bob", "cy", "di"], ["ed"])
    assert inner["hint"] == "keep customers with no order"
    assert star["hint"] == "rows are counted even where id is NULL"
    for group in (inner, star):
        assert replayed(group["inserts"], COUNTS, group["sql"]) == [group["expected"], group["actual"]]
        assert group["expected"] != group["actual"]
        assert replayed(group["inserts"], "SELECT count(*) FROM customers", "FROM orders") == [[[1]], []]
        assert not group["only_on_generated"]
        assert not group["suspects_reference"]


def test_the_page_flags_what_may_be_unfair_and_changes_nothing(built):
    before = built.snapshot()
    counts, cities, big = built.packcore("review", "shop", "--most", "1").split("== ")[1:]
    assert built.snapshot() == before
    assert counts.startswith("counts: 1 passed, 4 failed, 1 error")
    assert "1 smaller group with 1 answer" in counts
    assert "only on generated data" not in counts
    assert "suspect the reference" not in counts + cities
    assert "only on generated data" in cities
    assert '"customers.city": {"not_null": true}' in cities
    assert "packcore review shop cities --accept bob" in cities
    assert "suspect the reference, solutions/big.sql" in big


def test_the_suggested_fact_clears_the_group(copy):
    ((column,), _, fact) = groups(copy, "cities")[0]["cause"].values()
    copy.edit_domain("shop", columns={column: json.loads(fact)})
    copy.packcore("approve", "shop")
    copy.doit("materialize:shop:cities")
    assert groups(copy, "cities") == []


def test_an_accepted_answer_passes_and_wrong_ones_still_fail(copy):
    copy.write("homework/shop/ed/cities.sql", "SELECT id FROM customers")
    assert "These mutants now pass too: null-lost:city" in copy.packcore("review", "shop", "cities", "--accept", "Bob")
    (alt,) = (copy.root / "packs/shop/solutions").glob("cities.alt-*.sql")
    assert alt.read_text().strip() == ANSWERS["cities"]["bob"]
    copy.doit()
    assert [copy.verdicts()[student, "cities"] for student in ("bob", "ed")] == ["passed", "failed"]


@pytest.mark.parametrize(
    ("task", "student", "sql", "why"),
    [
        ("counts", "cy", None, "counts.wrong-inner-join.sql: This negative passes"),
        ("counts", "flo", None, "does not run"),
        ("big", "ed", "SELECT id FROM orders WHERE false", "only where that returns no rows"),
        ("big", "ed", "SELECT id, total FROM orders WHERE total > 100", "2 columns instead of 1"),
        ("big", "bobb", None, 'no answer to "big" from "bobb"'),
    ],
)
def test_accepting_refuses_to_spoil_a_task(copy, task, student, sql, why):
    if sql:
        copy.write(f"homework/shop/{student}/{task}.sql", sql)
    before = copy.snapshot("packs")
    assert why in copy.packcore("review", "shop", task, "--accept", student, fails=True)
    assert copy.snapshot("packs") == before


def test_a_deep_search_uses_the_answers_literals_and_grades_everyone_on_what_it_adds(copy):
    assert copy.verdicts()["cy", "cities"] == "passed"
    before = copy.snapshot("packs")
    (found,) = (line for line in groups(copy, "cities", "--deep", "--depth", "1") if line["verdict"] == "passed")
    assert found["students"] == ["cy"]
    assert "Zebulon" in found["inserts"]
    assert replayed(found["inserts"], CITIES, found["sql"]) == [found["expected"], []]
    assert copy.snapshot("packs") == before

    assert "refutes 1 of the 3 answers" in copy.packcore("review", "shop", "cities", "--deep", "--depth", "1", "--add")
    (added,) = (copy.root / "packs/shop/data").glob("cities.found-*.sql")
    copy.write("homework/shop/ed/cities.sql", f"{CITIES} AND NOT name = 'Zebulon'")
    assert {task for _, task in copy.rechecked()} == {"cities"}
    failing = {
        student for (student, task), verdict in copy.verdicts().items() if (task, verdict) == ("cities", "failed")
    }
    assert failing == {"bob", "cy", "ed"}

    copy.write("packs/shop/solutions/cities.alt-no-zebulon.sql", ANSWERS["cities"]["cy"])
    copy.doit()
    assert copy.verdicts()["cy", "cities"] == "passed"
    assert f"{added.name} is not used" in copy.read("packs/shop/report/index.md")


def test_found_rows_that_break_a_rule_are_left_out(copy):
    copy.write("packs/shop/data/big.found-1.sql", "INSERT INTO orders VALUES (1, 7, 500, NULL);")
    copy.write("packs/shop/data/gone.found-1.sql", "")
    copy.doit()
    report = copy.read("packs/shop/report/index.md")
    assert "big.found-1.sql is not used" in report
    assert "gone.found-1.sql: Not used: there is no such task" in report


def test_scripts_are_grouped_too(course):
    course = Builds(course.root)
    course.add_pack("shop", SHOP_DDL, {"drop": "DELETE FROM orders WHERE total < 50"}, {"drop": {"kind": "dml"}})
    for student, test in {"ann": "total < 50", "bob": "total <= 50", "cy": "NOT total > 50", "di": "true"}.items():
        course.write(f"homework/shop/{student}/drop.sql", f"DELETE FROM orders WHERE {test}")
    course.packcore("approve", "shop")
    course.doit()
    assert [group["students"] for group in groups(course)] == [["bob", "cy"], ["di"]]
    assert "drop is not searched deeper" in course.packcore("review", "shop", "--deep")


def test_a_stale_task_stops_no_other(copy):
    copy.write("packs/shop/solutions/counts.sql", f"{COUNTS} -- edited")
    output = copy.packcore("review", "shop", fails=True)
    assert "doit materialize:shop:counts" in output


@pytest.mark.parametrize("arguments", [["--add"], ["--accept", "bob"], ["countz"]])
def test_wrong_arguments_are_refused(built, arguments):
    assert any(
        word in built.packcore("review", "shop", *arguments, fails=True) for word in ("--deep", "TASK", "counts")
    )
