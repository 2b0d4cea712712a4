"""Validation, hashes, approval and versions."""

import json
import shutil

import jsonschema
import pytest

from packcore.pack.pack import load_pack, salvage_pack
from packcore.pack.schemas import json_schemas
from tests.courses import BIG, SHOP_DDL, Course


def test_every_fault_is_reported_at_once_by_file_and_field(course):
    objectives = [{"id": "joins", "count": [2, 3]}, {"id": "windows", "required": True, "titel": "Windows"}]
    course.add_pack("shop", SHOP_DDL, {"a": BIG, "b": "SELECT nope FROM orders"}, objectives=objectives, total=[5, 9])
    tasks = course.json("packs/shop/tasks.json")
    tasks[0] |= {"objectives": ["joins", "jions"], "dificulty": 2, "result": {"orderd": True}}
    course.write("packs/shop/tasks.json", [*tasks, tasks[1] | {"id": "A"}])
    output = course.packcore("approve", "shop", fails=True)
    for fault in (
        'domain.json: objectives[1].titel: Unknown key. Did you mean "title"?',
        'tasks.json: [a].dificulty: Unknown key. Did you mean "difficulty"?',
        'tasks.json: [a].result.orderd: Unknown key. Did you mean "ordered"?',
        "tasks.json: [a].id: Duplicate id",
        'tasks.json: [a].objectives: domain.json has no objective "jions". Did you mean "joins"?',
        "domain.json: objectives[joins].count: This asks for 2 to 3, and tasks.json has 1 task.",
        "domain.json: objectives[windows].required: No task covers",
        "domain.json: total: This asks for 5 to 9, and tasks.json has 3 tasks.",
        "solutions/b.sql: It does not run",
    ):
        assert f"packs/shop/{fault}" in output
    assert not (course.root / "packs/shop/state.json").exists()


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("tasks.json", [{"id": "../x", "kind": "select", "statement": ""}], '[../x].id: "../x" is not safe'),
        ("tasks.json", [{"id": "a=b", "kind": "select", "statement": ""}], '[a=b].id: "a=b" is not safe'),
        ("tasks.json", [{"id": "a", "kind": "query", "statement": ""}], "[a].kind: This should be 'select'"),
        ("tasks.json", [{"id": "a", "kind": "select"}], "[a].statement: This is required"),
        ("tasks.json", [7], "[0]: This should be an object"),
        ("tasks.json", {"id": "a"}, "This should be a list of tasks"),
        ("tasks.json", '[{"id": "a",}]', "line 1, column 1"),
        ("tasks.json", '[{"id": "a", "id": "b"}]', "id: This key is written twice"),
        ("tasks.json", "[" * 100_000, "The brackets nest too deeply"),
        ("domain.json", '{"description": "Книги"}'.encode("cp1251"), "byte 17: This is not UTF-8"),
        ("domain.json", {"description": "", "ddl": SHOP_DDL, "total": [3, 1]}, "total: The minimum is above"),
        ("domain.json", {"description": "", "ddl": "CREATE TABEL t (a INT)"}, "ddl: It does not run"),
        ("domain.json", {"description": "", "ddl": "CREATE TABLE t (a INT CHECK (b > 0))"}, "ddl: It does not run"),
        (
            "domain.json",
            {"description": "", "ddl": SHOP_DDL, "invariants": ["SELECT x"]},
            "invariants[0]: It does not run",
        ),
        ("domain.json", {"description": "", "ddl": SHOP_DDL, "columns": {"orders.totl": {}}}, "columns.orders.totl: "),
        ("data/sample.sql", "\nINSERT INTO customer VALUES (1)", "line 2: "),
        ("data/sample.sql", "INSERT INTO orders VALUES (1, 9, 5, NULL)", "The row (9) breaks the foreign key"),
        ("theme/theme.json", {"version": 2, "palette": []}, "version: This theme has version 2"),
        (
            "theme/theme.json",
            {"version": 1, "tokens": {"acent": "red"}},
            'tokens.acent: Unknown key. Did you mean "accent"?',
        ),
        ("manifest.json", {"format_version": 2, "new": 1}, "format_version: This pack has format version 2"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_bad_file_is_named_with_the_place(course, name, content, fault):
    course.add_pack("shop", SHOP_DDL, {"a": BIG})
    course.write(f"packs/shop/{name}", content)
    assert f"packs/shop/{name}: {fault}" in course.packcore("approve", "shop", fails=True)


def test_hashes_ignore_student_texts_key_order_spacing_and_encoding(shop):
    def hashes():
        pack = load_pack(shop.root / "packs/shop")
        return pack.domain.content_hash, pack.tasks["big"].source_hash

    before = hashes()
    shop.edit_domain("shop", table_docs={"orders": "What was bought."}, dialect="duckdb")
    shop.edit_task("shop", "big", business_statement="Who spends the most?")
    domain = dict(reversed(shop.json("packs/shop/domain.json").items()))
    shop.write("packs/shop/domain.json", json.dumps(domain, indent=8).replace("\n", "\r\n").encode("utf-8-sig"))
    assert hashes() == before
    shop.edit_domain("shop", notes="More ties, please.")
    shop.edit_task("shop", "big", title="Big orders")
    assert not set(hashes()) & set(before)


def test_a_changed_domain_makes_the_task_set_stale_and_leaves_the_grades(shop):
    assert list(shop.json("packs/shop/state.json")) == ["domain_approved", "tasks_approved", "tasks_domain_hash"]
    before = shop.snapshot("out")
    shop.edit_domain("shop", description="A bigger shop.")
    assert "run `packcore approve shop`" in shop.doit(fails=True)
    shop.packcore("approve", "shop", "--domain")
    assert "tasks_domain_hash: The task set is stale" in shop.doit("verify", fails=True)
    assert shop.snapshot("out") == before
    shop.packcore("approve", "shop")
    shop.doit()


def test_an_unapproved_pack_is_materialized_but_not_graded(course):
    course.add_pack("shop", SHOP_DDL, {"big": BIG})
    course.doit()
    assert BIG in course.read("packs/shop/report/index.md")
    assert course.read("packs/shop/migrations/common/001_schema.sql").strip() == SHOP_DDL.strip()
    assert not (course.root / "packs/shop/state.json").exists()
    assert "packcore approve shop" in course.doit("check:shop", fails=True)


def test_another_engine_is_refused_until_an_upgrade_says_what_moved(shop):
    shop.write("packs/shop/manifest.json", {"format_version": 1, "engine": {"name": "duckdb", "version": "1.4.0"}})
    made = shop.json("packs/shop/materializations/big.json")
    made["expected"]["sample"] |= {"result_hash": "of another engine", "result_rows": [[1, 2]]}
    shop.write("packs/shop/materializations/big.json", made)
    assert "Run `packcore upgrade shop`" in shop.doit(fails=True)
    output = shop.packcore("upgrade", "shop")
    assert "shop:big: the expected outcome moved on sample" in output
    assert "shop:counts: no expected outcome moved" in output
    shop.doit("verify")


def test_a_materialization_made_elsewhere_is_used_as_it_is(shop):
    verdicts = shop.verdicts()
    shutil.rmtree(shop.root / "packs/shop/solutions")
    made = shop.json("packs/shop/materializations/counts.json")
    foreign = {
        "task_id": "counts",
        "source_hash": "9d6654cf",
        "solution_sql": made["solution_sql"],
        "variants": [{"id": "sample", "kind": "base", "seed": 1, "quotas": {}}, {"id": "edge", "kind": "nulls"}],
        "checks": [{"type": "schema", "section": "public", "params": {}}, {"type": "result_hash", "section": "sealed"}],
        "expected": {"edge": {"result_hash": "hashed another way", "result_rows": [["Ann", 0]]}},
    }
    shop.write("packs/shop/materializations/counts.json", foreign)
    shop.write("packs/shop/migrations/tasks/counts/edge.sql", "INSERT INTO customers VALUES (1, 'Ann', NULL);")
    kept = shop.snapshot("packs/shop/materializations") | shop.snapshot("packs/shop/migrations")
    for arguments in ((), ("verify",), ("clean",)):
        shop.doit(*arguments)
    shop.packcore("upgrade", "shop")
    assert shop.verdicts() == verdicts
    assert shop.snapshot("packs/shop/materializations") | shop.snapshot("packs/shop/migrations") == kept


def test_verify_changes_nothing_and_sees_a_stale_pack(shop):
    shop.doit("verify")
    shop.write("packs/shop/solutions/big.sql", BIG + ", id")
    before = shop.snapshot("packs")
    assert "materializations/big.json: inputs_hash: Stale" in shop.doit("verify", fails=True)
    assert shop.snapshot("packs") == before


def test_line_ends_that_git_changes_make_nothing_stale(shop):
    for name, data in shop.snapshot("packs").items():
        if not name.endswith(".gz"):
            shop.write(name, data.replace(b"\n", b"\r\n"))
    before = shop.snapshot("packs")
    assert shop.rechecked() == set()
    assert shop.snapshot("packs") == before


def test_the_shipped_json_schemas_accept_a_built_pack(built_shop):
    schemas = json_schemas()
    by_name = {path.name.partition(".")[0]: json.loads(text) for path, text in schemas.items()}
    for name in ("domain", "tasks", "state", "manifest"):
        jsonschema.validate(built_shop.json(f"packs/shop/{name}.json"), by_name[name])
    jsonschema.validate(built_shop.json("packs/shop/materializations/big.json"), by_name["materialization"])
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate([{"id": "a", "kind": "select", "statment": ""}], by_name["tasks"])


def test_a_lost_schema_script_is_seen_and_restored(shop):
    before = shop.snapshot("packs")
    shutil.rmtree(shop.root / "packs/shop/migrations/common")
    assert "001_schema.sql: Stale" in shop.doit("verify", fails=True)
    assert shop.rechecked() == set()
    assert shop.snapshot("packs") == before


def test_verify_sees_that_the_task_of_an_only_copy_has_changed(shop):
    shutil.rmtree(shop.root / "packs/shop/solutions")
    shop.edit_task("shop", "big", forbid_constructs=["case"])
    shop.packcore("approve", "shop")
    assert "big.json: source_hash: Stale" in shop.doit("verify", fails=True)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"columns": {"orders.total": {"min": 9, "max": 1}}}, '"min" is above "max"'),
        ({"columns": {"orders.total": {"min": float("nan")}}}, "finite number"),
        ({"columns": {"orders.total": {"values": []}}}, '"values" is empty'),
        ({"now": "0001-01-01T00:00:00+05:00"}, "Use a year from"),
        ({"notes": "\ud800"}, "half of a character"),
    ],
)
def test_a_bad_value_in_the_domain_is_one_fault(tmp_path, fields, complaint):
    Course(tmp_path).write("p/domain.json", json.dumps({"description": "", "ddl": ""} | fields))
    (fault,) = salvage_pack(tmp_path / "p")[1]
    assert complaint in fault.problem


def test_a_ddl_with_no_statement_is_named(course):
    course.add_pack("p", "-- to do", {"first": "SELECT 1"})
    assert "ddl: It creates no table" in course.packcore("approve", "p", fails=True)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('timezone = "America/Lima"\n[[deadlines]]\nhard = 9999-12-31', "deadlines[0].hard"),
        ("[limits]\nmemory_mb = 99999999999999", "limits.memory_mb"),
        ("[limits]\nrows = 99999999999999999999", "limits.rows"),
        ("[limits]\nanswer_kb = 5000", "limits.answer_kb"),
    ],
)
def test_a_setting_past_what_can_be_reckoned_with_is_named(course, text, place):
    course.write("course.toml", text)
    assert f"course.toml: {place}:" in course.doit(fails=True)


def test_a_readme_is_no_homework_for_an_unapproved_pack(shop):
    shop.write("packs/next/domain.json", {"description": "", "ddl": SHOP_DDL})
    shop.write("homework/next/README.md", "Hand in here.")
    assert shop.rechecked() == set()
