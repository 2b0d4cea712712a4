"""Dml, ddl and setup tasks, through the commands."""

import json
from dataclasses import replace

import pytest

from packcore.checks.exam import Exam
from packcore.engine.limits import Limits
from packcore.faults import Refusal
from tests.courses import SHOP_DDL, Course
from tests.effects import exam_of, finding

RAISE = "UPDATE orders SET total = total + 5 WHERE total < 100"
NOTES = "CREATE TABLE notes (id INTEGER PRIMARY KEY, body VARCHAR(50) NOT NULL)"
ARCHIVE = "CREATE TABLE archive AS SELECT * FROM orders WHERE total < 50; DELETE FROM orders WHERE total < 50"
SMALL = "SELECT id FROM archive WHERE total >= 10"
SAMPLE = """
INSERT INTO customers VALUES (1, 'Ann', NULL);
INSERT INTO orders VALUES (1, 1, 20, NULL), (2, 1, 150, '2025-01-01');
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course.create(tmp_path_factory.mktemp("kinds") / "course")
    tasks = {
        "raise": {"kind": "dml", "state_tables": ["orders"], "variants": [{"id": "big", "quotas": {"orders": 30}}]},
        "notes": {"kind": "ddl"},
        "small": {"setup": ARCHIVE, "variants": [{"id": "sweep", "quotas": {"databases": 150}}]},
    }
    course.add_pack("shop", SHOP_DDL, {"raise": RAISE, "notes": NOTES, "small": SMALL}, tasks)
    course.write("packs/shop/data/sample.sql", SAMPLE)
    answers = {
        "ann": (RAISE.replace("< 100", "<= 99.99"), NOTES.replace("INTEGER", "INT4"), SMALL.replace(">= 10", "> 9.99")),
        "bob": (RAISE.replace("<", "<="), NOTES.replace(" NOT NULL", ""), SMALL.replace(">=", ">")),
    }
    for student, texts in answers.items():
        for task, text in zip(tasks, texts, strict=True):
            course.write(f"homework/shop/{student}/{task}.sql", text)
    course.packcore("approve", "shop")
    course.doit()
    return course


def test_a_class_is_graded_on_every_kind(graded):
    tasks = ("raise", "notes", "small")
    assert graded.verdicts() == {("ann", task): "passed" for task in tasks} | {("bob", t): "failed" for t in tasks}
    assert graded.results()["bob", "notes"]["message"] == "notes.body should be NOT NULL."
    graded.doit("verify")


def test_outcomes_are_recorded_under_the_formats_names(graded):
    dml, ddl = (graded.json(f"packs/shop/materializations/{task}.json") for task in ("raise", "notes"))
    assert dml["expected"]["sample"]["table_state_rows"] == {"orders": [[1, 1, 25, None], [2, 1, 150, "2025-01-01"]]}
    assert set(dml["expected"]["sample"]["table_state_hashes"]) == {"orders"}
    assert next(variant for variant in dml["variants"] if variant["id"] == "big")["quotas"]["orders"] == 30
    body = ddl["expected"]["sample"]["schema_snapshot"]["tables"]["notes"]["columns"]["body"]
    assert body == {"type": "VARCHAR(50)", "not_null": True}


def test_a_counterexample_is_the_one_row_on_the_boundary(graded):
    line = json.loads(graded.packcore("explain", "shop", "bob", "raise", "--json"))
    assert [[row[2] for row in line[side]] for side in ("expected", "actual")] == [[100], [105]]
    assert line["inserts"].count("INSERT INTO orders") == 1
    assert "100 -> 105" in graded.packcore("try", "shop", "raise", "homework/shop/bob/raise.sql", fails=True)


def test_query_shows_what_a_script_changes(graded):
    script = "INSERT INTO customers VALUES (2, 'Bob', NULL); UPDATE customers SET city = 'Oslo'; DROP TABLE archive"
    shown = graded.packcore("query", "shop", "-", "--task", "small", stdin=script)
    assert "customers: 1 row added, 1 changed" in shown
    assert "NULL -> Oslo" in shown
    assert "archive: dropped" in shown


@pytest.mark.parametrize(
    ("kind", "reference", "right", "wrong"),
    [
        ("dml", RAISE, RAISE.replace("total + 5", "5.0 + total"), RAISE.replace("5", "6")),
        ("dml", RAISE, f"{RAISE} RETURNING id", f"{RAISE}; UPDATE customers SET name = ''"),
        ("ddl", f"{NOTES}; CREATE VIEW v AS FROM orders", f"CREATE VIEW v AS FROM orders; {NOTES}", NOTES),
    ],
)
def test_the_record_is_enough_to_judge_by(tmp_path, kind, reference, right, wrong):
    Course(tmp_path).write("packs/pack/data/sample.sql", SAMPLE)
    full = exam_of(tmp_path, "duckdb", SHOP_DDL, kind, reference, data="author")
    materialization = full.generated.materialization.model_copy(update={"solution_sql": ""})
    copy = Exam(full.domain, replace(full.generated, materialization=materialization), Limits())
    assert [finding(copy, text, explain=True).verdict for text in (right, wrong)] == ["passed", "failed"]


@pytest.mark.parametrize(
    ("kind", "reference", "fields", "words"),
    [
        ("dml", NOTES, {}, 'its kind is "ddl"'),
        ("ddl", RAISE, {}, "leaves the schema as it was"),
        ("dml", "UPDATE orders SET total = 1 + random()", {}, "random values"),
        ("dml", "UPDATE orders SET totl = 1", {}, 'Did you mean "total"'),
        ("dml", RAISE, {"state_tables": ["order"]}, "state_tables"),
        ("dml", RAISE, {"setup": "DROP TABLE nothing"}, "setup"),
        ("dml", "DELETE FROM orders WHERE total < 0", {}, "changes nothing on any database"),
    ],
)
def test_an_author_is_told_what_is_wrong_with_a_task(tmp_path, kind, reference, fields, words):
    with pytest.raises(Refusal, match=words):
        exam_of(tmp_path, "duckdb", SHOP_DDL, kind, reference, **fields)


ITEMS = (
    "CREATE TABLE items (id INT PRIMARY KEY, price NUMERIC(8, 2) NOT NULL DEFAULT 1 CHECK (price > 0), tag TEXT UNIQUE)"
)


@pytest.fixture(scope="module")
def items(tmp_path_factory):
    return exam_of(tmp_path_factory.mktemp("items"), "postgres", SHOP_DDL, "ddl", ITEMS)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (" NOT NULL", "", "items.price should be NOT NULL."),
        ("TEXT", "TEXT NOT NULL", "items.tag should allow NULL."),
        ("(8, 2)", "(8, 3)", "items.price should be DECIMAL(8,2), not DECIMAL(8,3)."),
        ("DEFAULT 1", "DEFAULT 2", "items.price should default to 1."),
        ("> 0", ">= 0", "items should refuse a row with price = 0.00, by a CHECK."),
        ("> 0", "> 0.01", "items should accept a row with price = 0.01."),
        ("PRIMARY KEY", "NOT NULL", "items should have the primary key (id)."),
        ("id INT", "id SERIAL", "items.id should not be numbered by the database."),
        (" UNIQUE", "", "items should have a UNIQUE constraint on (tag)."),
        ("id INT", "id INT REFERENCES orders", "items should have no foreign key from (id) to orders (id)."),
        ("UNIQUE)", "UNIQUE, more INT)", "items.more should not be there, as a column."),
        ("UNIQUE)", "UNIQUE); CREATE INDEX ON items (price)", "items should have no index on (price)."),
    ],
)
def test_a_schemas_difference_is_told_in_words(items, old, new, message):
    assert finding(items, ITEMS.replace(old, new))[:2] == ("failed", message)
