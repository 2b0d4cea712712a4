"""A pack written from the format's description alone: another generator's spellings, and no solutions/."""

import json

import pytest

from packcore.faults import Refusal
from packcore.pack.generated import fresh_generated
from packcore.pack.pack import load_pack
from tests.courses import Course

DDL = "CREATE TABLE orders (id INTEGER PRIMARY KEY, total DECIMAL(8, 2), placed TIMESTAMP)"
BIG = "SELECT id, total, placed FROM orders WHERE total >= 100 ORDER BY id"
PURGE = "DELETE FROM orders WHERE total >= 100"
MEMOS = "CREATE TABLE memos (id INTEGER PRIMARY KEY, body TEXT NOT NULL)"
VARIANTS = [{"id": "edge", "kind": "hidden", "seed": 2, "quotas": None}, {"id": 1, "kind": "base", "seed": 1}]
RIGHT = {"big": BIG, "purge": PURGE, "memos": MEMOS}


def checks(*pairs):
    return [{"type": type, "section": section, "params": {}} for type, section in pairs]


@pytest.fixture
def course(tmp_path):
    course = Course.create(tmp_path)
    course.write("course.toml", "workers = 1")
    course.write("packs/p/domain.json", {"description": "", "ddl": DDL, "notes": None})
    shape = {"columns": ["id", "total", "placed"], "cardinality": "many"}
    tasks = [
        {"id": "big", "kind": "select", "result": shape, "state_tables": None, "forbid_constructs": ["MAX"]},
        {"id": "purge", "kind": "dml", "result": None, "state_tables": ["orders"]},
        {"id": "memos", "kind": "ddl"},
    ]
    course.write("packs/p/tasks.json", [task | {"statement": "Do it."} for task in tasks])
    row = {"id": 7, "placed": "2024-03-01T10:00:00", "total": "100.00"}
    made = {
        "big": {
            "variants": VARIANTS,
            "checks": checks(*((type, "public") for type in ("schema", "result_exact", "sql_constraints"))),
            "expected": [{"variant_id": "edge", "result_hash": "x", "result_rows": [row]}, {"result_rows": 2}],
        },
        "purge": {
            "variants": VARIANTS,
            "checks": checks(("table_state", "sealed")),
            "expected": {"edge": {"table_state_hashes": {"orders": "x"}, "table_state_rows": {"orders": 0}}},
        },
        "memos": {"variants": [], "checks": checks(("db_schema", "public")), "expected": [{"schema_snapshot": []}]},
    }
    for id, fields in made.items():
        named = {"task_id": id, "source_hash": "9d6654cf", "solution_sql": RIGHT[id], "negatives": None}
        course.write(f"packs/p/materializations/{id}.json", named | fields)
    for id in ("big", "purge"):
        data = f"packs/p/migrations/tasks/{id}"
        course.write(f"{data}/001_edge.sql", "INSERT INTO orders VALUES (7, 100, '2024-03-01 10:00') -- sealed")
        course.write(f"{data}/variant_1/a.sql", "INSERT INTO orders VALUES (1, 40, NULL), (3, 150, NULL)")
        course.write(f"{data}/variant_1/b.sql", "INSERT INTO orders VALUES (2, 200, NULL)")
    return course


def test_every_variant_and_all_that_the_task_asks_counts(course):
    wrong = {
        ("boundary", "big"): BIG.replace(">=", ">"),
        ("names", "big"): BIG.replace("id,", "id AS n,"),
        ("forbidden", "big"): BIG.replace("100", "(SELECT MAX(100))"),
        ("boundary", "purge"): PURGE.replace(">=", ">"),
        ("sample", "purge"): "DELETE FROM orders",
        ("nullable", "memos"): MEMOS.replace(" NOT NULL", ""),
    }
    right = {("ann", task): sql for task, sql in RIGHT.items()}
    for (student, task), sql in (wrong | right).items():
        course.write(f"homework/p/{student}/{task}.sql", sql)
    kept = course.snapshot("packs")
    course.packcore("approve", "p")
    course.doit()
    verdicts = {key: verdict for key, verdict in course.verdicts().items() if verdict != "missing"}
    assert verdicts == dict.fromkeys(wrong, "failed") | dict.fromkeys(right, "passed")
    assert "edge: no quotas" in course.read("packs/p/report/index.md")
    course.doit("verify")
    course.packcore("upgrade")
    assert kept.items() <= course.snapshot("packs").items()


def test_its_bundle_checks_answers_and_holds_no_sealed_row(course):
    course.packcore("approve", "p")
    course.doit("bundle:p")
    bundle = Course(course.root / "out/bundles/p")
    assert not any(b"2024-03-01" in content for content in bundle.snapshot().values())
    bundle.packcore("try", "p", "big", str(course.write("a.sql", BIG)))
    bundle.packcore("try", "p", "memos", str(course.write("a.sql", MEMOS)))
    assert "failed" in bundle.packcore("try", "p", "big", str(course.write("a.sql", f"{BIG} DESC")), fails=True)


def test_a_query_runs_on_its_own_sample_and_so_does_one_in_its_bundle(course):
    def ids(where):
        query = course.write("q.sql", "SELECT id FROM orders ORDER BY id")
        return json.loads(where.packcore("query", "p", str(query), "--json"))["rows"]

    course.packcore("approve", "p")
    course.doit("bundle:p")
    assert ids(course) == ids(Course(course.root / "out/bundles/p")) == [[1], [2], [3]]
    course.write("packs/p/materializations/big.json", "((")
    assert ids(course) == [[1], [2], [3]]
    course.write("packs/p/data/sample.sql", "INSERT INTO orders VALUES (9, 1, NULL)")
    assert ids(course) == [[9]]


def test_data_that_does_not_load_is_named_and_is_nobodys_zero(course):
    course.write("packs/p/migrations/tasks/big/001_edge.sql", "INSERT INTO nowhere VALUES (1)")
    course.write("homework/p/ann/big.sql", BIG)
    course.packcore("approve", "p")
    assert "migrations/tasks/big/" in course.doit(fails=True)
    assert course.verdicts()["ann", "big"] == "internal"


def test_a_sample_on_which_the_reference_has_no_row_fails_no_right_answer(course):
    path = "packs/p/materializations/big.json"
    course.write(path, course.json(path) | {"checks": checks(("cardinality", "public"), ("result_hash", "sealed"))})
    course.write("packs/p/migrations/tasks/big/1.sql", "INSERT INTO orders VALUES (1, 40, NULL)")
    course.write("homework/p/ann/big.sql", BIG)
    course.packcore("approve", "p")
    course.doit()
    assert course.verdicts()["ann", "big"] == "passed"


def test_a_record_that_is_untrue_fails_verification(course):
    path = "packs/p/materializations/big.json"
    course.write(path, course.read(path).replace("100.00", "101.00"))
    course.packcore("approve", "p")
    assert "expected.edge" in course.doit("verify", fails=True)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"task_id": "purge"}, 'made for "purge"'),
        ({"checks": checks(("table_state", "public"))}, "checks of a dml task"),
        ({"variants": VARIANTS[:1]}, "All are sealed"),
        ({"variants": [{"id": "other", "kind": "base"}]}, '"other" has no data'),
    ],
)
def test_one_that_cannot_be_used_says_why(course, fields, complaint):
    path = "packs/p/materializations/big.json"
    course.write(path, json.dumps(course.json(path) | fields))
    with pytest.raises(Refusal, match=complaint):
        fresh_generated(load_pack(course.root / "packs/p"), "big")
