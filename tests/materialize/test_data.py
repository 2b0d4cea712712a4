"""Generated data: it reaches the cases that tell answers apart, and stays legal and fair."""

import json
from random import Random

import duckdb
import pytest

from packcore.pack.sweep import unpack_sweep
from tests.builds import Builds
from tests.courses import BIG, COUNTS, SHOP_DDL
from tests.materialize.wide import LONG_JOIN, wide_ddl
from tests.sql_cases import cases_in

FIRM_DDL = """
CREATE TABLE grades (code CHAR(1) PRIMARY KEY, title TEXT NOT NULL);
CREATE TABLE depts (id INTEGER PRIMARY KEY, name TEXT, floor INTEGER);
CREATE TABLE staff (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, dept_id INTEGER NOT NULL REFERENCES depts (id),
  boss_id INTEGER REFERENCES staff (id), grade CHAR(1) NOT NULL REFERENCES grades (code), salary INTEGER
);
CREATE TABLE jobs (
  id INTEGER PRIMARY KEY, title TEXT NOT NULL, started TIMESTAMP NOT NULL, ended TIMESTAMP, billed INTEGER NOT NULL,
  CHECK (ended > started)
);
CREATE TABLE hours (
  staff_id INTEGER REFERENCES staff (id), job_id INTEGER REFERENCES jobs (id), hours INTEGER NOT NULL CHECK (hours > 0),
  PRIMARY KEY (staff_id, job_id)
);
"""
FIRM_SAMPLE = """
INSERT INTO grades VALUES ('J', 'junior'), ('S', 'senior');
INSERT INTO depts VALUES (1, 'Sales', 2), (2, 'Legal', 5);
INSERT INTO staff VALUES (1, 'Ida', 1, NULL, 'S', 61000);
INSERT INTO staff VALUES (2, 'Jon', 2, 1, 'J', 40000);
INSERT INTO jobs VALUES (1, 'Audit', '2024-01-10 09:00', NULL, 8), (2, 'Survey', '2024-02-01 10:00', NULL, 3);
INSERT INTO hours VALUES (1, 1, 8), (2, 2, 3);
"""
INVARIANT = "SELECT id FROM jobs j WHERE billed <> (SELECT COALESCE(SUM(hours), 0) FROM hours WHERE job_id = j.id)"
FACTS = {
    "depts.name": {"not_null": True, "unique": True},
    "depts.floor": {"values": "data"},
    "staff.salary": {"not_null": True, "min": 1000, "max": 90000},
}
BREACHES = (
    INVARIANT,
    "SELECT 1 FROM depts HAVING COUNT(*) <> COUNT(DISTINCT name)",
    "FROM depts WHERE floor NOT IN (2, 5)",
    "FROM staff WHERE salary IS NULL OR salary NOT BETWEEN 1000 AND 90000",
    "SELECT 1 FROM grades HAVING string_agg(code || title, ' ' ORDER BY code) IS DISTINCT FROM 'Jjunior Ssenior'",
)
CASES = dict(case.values for case in cases_in("reach.sql"))
REFERENCES = {title.partition(":")[0]: sql for title, sql in CASES.items() if title.endswith(": reference")}
SMALL_SWEEP = {"variants": [{"id": "sweep", "quotas": {"databases": 100}}]}


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    course = Builds.create(tmp_path_factory.mktemp("firm"))
    course.add_pack("firm", FIRM_DDL, REFERENCES, invariants=[INVARIANT], fixed_tables=["grades"], columns=FACTS)
    course.write("packs/firm/data/sample.sql", FIRM_SAMPLE)
    for title, sql in CASES.items():
        task, _, student = title.partition(": ")
        course.write(f"homework/firm/{student}/{task}.sql", sql)
    course.packcore("approve", "firm")
    course.doit()
    return course


@pytest.fixture
def course(tmp_path):
    return Builds.create(tmp_path / "course")


def materialized(course, references, tasks=None, ddl=SHOP_DDL, fails=False, **domain):
    course.add_pack(
        "shop", ddl, references, {id: SMALL_SWEEP | (tasks or {}).get(id, {}) for id in references}, **domain
    )
    return course.doit(fails=fails)


def sweep(course, pack, task):
    return unpack_sweep((course.root / f"packs/{pack}/migrations/tasks/{task}/sweep.jsonl.gz").read_bytes())


def verdict(course, task, sql, pack="shop"):
    course.write("answer.sql", sql)
    output = course.packcore("try", pack, task, "answer.sql", fails=None)
    return next(word for word in ("error", "failed", "passed") if word in output.split() or f"{word}:" in output)


def results(ddl, inserts, *queries):
    """In a stock DuckDB, which enforces the DDL's constraints."""
    with duckdb.connect(config={"threads": 1}) as database:
        database.execute(ddl + inserts)
        return [database.execute(query).fetchall() for query in queries]


def inserts(database):
    def literal(cell):
        return "NULL" if cell is None else "'" + cell.replace("'", "''") + "'"

    rows = ((table, row) for table, own in database.items() for row in own)
    return "".join(f"INSERT INTO {table} VALUES ({', '.join(map(literal, row))});" for table, row in rows)


@pytest.mark.parametrize("title", CASES)
def test_right_answers_pass_and_unforeseen_wrong_ones_fail(firm, title):
    task, _, student = title.partition(": ")
    assert firm.verdicts()[student, task] == ("failed" if student.startswith("failed") else "passed")


@pytest.mark.parametrize("task", ["chain", "under", "billed"])
def test_every_database_is_legal(firm, task):
    databases = sweep(firm, "firm", task)
    assert len(databases) == 1000
    named = [path.read_text() for path in (firm.root / "packs/firm/migrations/tasks" / task).glob("*.sql")]
    for script in named + [inserts(database) for database in Random(task).sample(databases, 12)]:
        assert not any(results(FIRM_DDL, script, *BREACHES))


def test_every_counterexample_is_legal_small_and_shows_the_fault(firm):
    lines = list(map(json.loads, firm.packcore("explain", "firm", "--json").splitlines()))
    assert len(lines) == sum(": failed" in title for title in CASES)
    for line in lines:
        answer = CASES[f"{line['task']}: {line['student']}"]
        expected, actual, *breaches = results(FIRM_DDL, line["inserts"], REFERENCES[line["task"]], answer, *BREACHES)
        assert expected != actual
        assert not any(breaches)
    (march,) = (line for line in lines if line["student"] == "failed in another year")
    assert results(FIRM_DDL, march["inserts"], "SELECT count(*) FROM jobs") == [[(1,)]]


def test_the_authors_values_are_drawn_on_and_the_sample_is_used_whole(firm):
    names = {row[1] for database in sweep(firm, "firm", "best") for row in database.get("staff", ())}
    assert {"Ida", "Jon"} <= names
    assert firm.read("packs/firm/migrations/tasks/chain/sample.sql") == FIRM_SAMPLE


def test_the_targeted_variants_alone_kill_the_mutants(firm):
    made = firm.json("packs/firm/materializations/march.json")
    assert len(made["negatives"]) > 10
    alive = [negative["sql"] for negative in made["negatives"]]
    for path in (firm.root / "packs/firm/migrations/tasks/march").glob("targeted-*.sql"):
        expected, *actual = map(sorted, results(FIRM_DDL, path.read_text(), REFERENCES["march"], *alive))
        alive = [sql for sql, rows in zip(alive, actual, strict=True) if rows == expected]
    assert alive == []


def test_a_hierarchy_has_circles_only_if_the_author_says_so(course):
    def has_circle(rows):
        bosses = dict(rows)
        for _ in rows:
            bosses = {id: boss for id, boss in bosses.items() if boss in bosses}
        return bool(bosses)

    ddl = "CREATE TABLE staff (id INTEGER PRIMARY KEY, boss_id INTEGER REFERENCES staff (id));"
    for cycles in (False, True):
        materialized(course, {"all": "FROM staff"}, ddl=ddl, columns={"staff.boss_id": {"cycles": cycles}})
        assert any(has_circle(database.get("staff", ())) for database in sweep(course, "shop", "all")) == cycles


def test_the_generated_sample_has_rows_out_of_order_and_stating_them_fails(course):
    reference = "SELECT id FROM orders WHERE total > 9000 AND placed < '1999-01-01' ORDER BY total DESC, id"
    materialized(course, {"old": reference})
    sample = course.read("packs/shop/migrations/tasks/old/sample.sql")
    expected, stored = results(SHOP_DDL, sample, reference, reference.partition(" ORDER")[0])
    assert len(expected) > 1
    assert expected != stored
    assert verdict(course, "old", f"VALUES {', '.join(f'({id})' for (id,) in expected)}") == "failed"


def test_quotas_and_seeds_are_honoured_and_the_same_sources_give_the_same_bytes(course):
    wishes = [*SMALL_SWEEP["variants"], {"id": "sample", "seed": 1, "quotas": {"customers": 3, "orders": 30}}]
    materialized(course, {"big": BIG}, {"big": {"variants": [*wishes, {"id": "idle", "quotas": {"orders": 0}}]}})
    for variant, count in (("sample", 30), ("idle", 0)):
        script = course.read(f"packs/shop/migrations/tasks/big/{variant}.sql")
        assert results(SHOP_DDL, script, "SELECT count(*) FROM orders") == [[(count,)]]
    assert len(sweep(course, "shop", "big")) == 100

    first = course.snapshot("packs/shop/migrations")
    course.remove("packs/shop/materializations")
    super(Builds, course)._run("doit", ())  # in another process, where sets have another order
    assert course.snapshot("packs/shop/migrations") == first
    wishes[1]["seed"] = 2
    materialized(course, {"big": BIG}, {"big": {"variants": wishes}})
    changed = [name for name, data in course.snapshot("packs/shop/migrations").items() if data != first[name]]
    assert changed == ["packs/shop/migrations/tasks/big/sample.sql"]


def test_a_quota_may_outgrow_the_authors_sample(course):
    course.write("packs/shop/data/sample.sql", "INSERT INTO customers VALUES (1, 'Ida', 'Oslo'), (2, 'Jon', 'Rome');")
    wishes = [*SMALL_SWEEP["variants"], {"id": "many", "quotas": {"customers": 40}}]
    materialized(course, {"all": "SELECT name FROM customers"}, {"all": {"variants": wishes}})
    script = course.read("packs/shop/migrations/tasks/all/many.sql")
    assert results(SHOP_DDL, script, "SELECT count(*) FROM customers") == [[(40,)]]


def test_a_task_may_use_the_authors_data_alone(course):
    course.write("packs/shop/data/sample.sql", "INSERT INTO customers VALUES (1, 'Ida', 'Oslo');")
    course.write("packs/shop/data/more.sql", "INSERT INTO customers VALUES (1, 'Ida', 'Oslo'), (2, 'Jon', 'Rome');")
    reference = "SELECT id FROM customers WHERE city = 'Oslo'"
    materialized(course, {"oslo": reference}, {"oslo": {"data": "author", "variants": []}})
    assert verdict(course, "oslo", "SELECT id FROM customers WHERE name = 'Ida'") == "passed"
    assert verdict(course, "oslo", "SELECT id FROM customers") == "failed"


def test_an_alt_takes_the_databases_that_it_disagrees_on_out(course):
    by_name = COUNTS.replace("c.id, c.name", "c.name")
    course.write("packs/shop/solutions/counts.alt-by-name.sql", by_name)
    materialized(course, {"counts": COUNTS})
    assert verdict(course, "counts", by_name.replace("c.name", "name")) == "passed"
    assert verdict(course, "counts", by_name.replace("LEFT ", "")) == "failed"
    assert "Survivor group-by-name:customers" in course.read("packs/shop/report/index.md")


def test_the_ddl_may_create_a_schema(course):
    materialized(course, {"all": "FROM shop.items"}, ddl="CREATE SCHEMA shop; CREATE TABLE shop.items (id INTEGER);")
    assert verdict(course, "all", "SELECT DISTINCT id FROM shop.items") == "failed"


def test_an_array_holds_the_references_literals(course):
    ddl = "CREATE TABLE posts (id INTEGER PRIMARY KEY, tags TEXT[] NOT NULL);"
    materialized(course, {"sql": "SELECT id FROM posts WHERE 'sql' = ANY(tags)"}, ddl=ddl, dialect="postgres")
    assert verdict(course, "sql", "SELECT id FROM posts WHERE tags[1] = 'sql'") == "failed"


@pytest.mark.parametrize("bound", ["n/a", float("nan")])
def test_a_bound_that_is_no_value_of_the_column_is_refused(course, bound):
    course.add_pack("shop", SHOP_DDL, {"big": BIG}, columns={"orders.total": {"min": bound}})
    assert "orders.total" in course.packcore("approve", "shop", fails=True)


def test_a_negative_that_survives_fails_the_build(course):
    course.write("packs/shop/solutions/big.wrong-same.sql", BIG.replace(">= 100", "> 99.99"))
    assert "big.wrong-same.sql: This negative passes every check" in materialized(course, {"big": BIG}, fails=True)


def test_the_report_warns_the_author(course):
    references = {
        "empty": "SELECT id FROM orders WHERE total < 0",
        "tie": "SELECT id FROM orders ORDER BY total LIMIT 1",
        "constant": "SELECT 1",
        "unordered": "SELECT name FROM customers",
        "worded": BIG,
    }
    tasks = {
        "unordered": {"statement": "Names, sorted alphabetically."},
        "worded": {"business_statement": "Look into Orders.", "objectives": ["where"]},
    }
    materialized(course, references, tasks, objectives=[{"id": "where"}, {"id": "joins"}])
    _, objectives, *sections = course.read("packs/shop/report/index.md").split("\n## ")
    assert "| where | any number | worded |\n| joins | any number | none |" in objectives
    warnings = ("is always empty", "depends on a tie", "reads no table", "asks for an order", "names the table")
    assert [[warning for warning in warnings if warning in section] for section in sections] == [[w] for w in warnings]
    assert "| boundary:total | values of total right on the boundary are mishandled |" in sections[-1]


def test_the_report_suggests_the_facts_that_the_authors_data_obeys(course):
    rows = "(1, 'Ida', 'Oslo'), (2, 'Jon', 'Oslo'), (3, 'Kai', 'Rome'), (4, 'Liv', 'Rome'), (5, 'Mo', 'Bern')"
    course.write("packs/shop/data/sample.sql", f"INSERT INTO customers VALUES {rows};")
    references = {"names": "SELECT name FROM customers WHERE city IS DISTINCT FROM 'Oslo'"}
    trusting = "SELECT DISTINCT name FROM customers WHERE city <> 'Oslo'"
    materialized(course, references)
    assert verdict(course, "names", trusting) == "failed"
    suggested = course.read("packs/shop/report/index.md").split("`domain.json`.")[1].split("##")[0]
    facts = json.loads(f"{{{suggested}}}")
    assert facts == {"customers.city": {"not_null": True}, "customers.name": {"unique": True}}
    materialized(course, references, columns=facts)
    assert verdict(course, "names", trusting) == "passed"
    assert "your data suggests" not in course.read("packs/shop/report/index.md")


def test_a_wide_schema_with_composite_keys(course):
    ddl = wide_ddl(tables=9, columns=24)
    materialized(course, {"long": LONG_JOIN}, ddl=ddl)
    made = course.json("packs/shop/materializations/long.json")
    assert made["expected"]["sample"]["result_rows"]
    assert {"boundary:c8", "pattern:c17", "boundary:count"} <= {negative["label"] for negative in made["negatives"]}
    (counted,) = results(ddl, course.read("packs/shop/migrations/tasks/long/targeted-1.sql"), "FROM t6")
    assert counted
    assert verdict(course, "long", LONG_JOIN.replace("c.c8", "c.c16")) == "failed"
