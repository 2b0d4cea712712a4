"""`doit bundle:<pack>`."""

import csv
import shutil
import subprocess
import sys

import duckdb
import pytest

from tests.builds import Builds
from tests.courses import BIG, COUNTS
from tests.programs import needs_postgres
from tests.runner.sites import CANARY, DISCOUNT, LARGE, NOTES, ON_THE_BOUNDARY, serving, words
from tests.servers import postgres_programs, postgres_server


@pytest.fixture(scope="module")
def bundle(built_canaries, tmp_path_factory):
    """Moved away from its course."""
    folder = tmp_path_factory.mktemp("bundle")
    course = Builds(shutil.copytree(built_canaries.root, folder / "course"))
    course.doit("bundle:shop")
    return Builds(shutil.move(course.root / "out/bundles/shop", folder / "handout"))


def test_it_holds_no_canary_and_no_reference(bundle):
    held = {name: content.decode() for name, content in bundle.snapshot().items()}
    assert {"index.html", "README.md", "answers/big.sql", "expected/discount.orders.csv"} <= held.keys()
    for name, text in held.items():
        assert not CANARY.search(name + text), name
        assert not any(sealed in text for sealed in ("LEFT JOIN", "total - 5", "generated-data", "sweep")), name


def test_markup_stays_text(bundle):
    page, markdown = bundle.read("index.html"), bundle.read("README.md")
    assert ("<img" in page, "&lt;img src=x" in page, "#123456" in page) == (False, True, True)
    assert markdown.count("<img") == markdown.count(r"\<img") > 3
    assert "'=1+1,0" in bundle.read("expected/counts.csv")
    assert all(line.startswith("--") for line in bundle.read("answers/big.sql").splitlines() if line)


@pytest.mark.parametrize(
    ("task", "sql", "scripts"), [("big", BIG, ["schema", "sample"]), ("large", LARGE, ["tasks/large"])]
)
def test_its_sql_gives_its_expected_results(bundle, task, sql, scripts):
    with duckdb.connect() as database:
        database.execute("".join(bundle.read(f"sql/{name}.sql") for name in scripts))
        rows = database.execute(sql).fetchall()
    _, *expected = csv.reader(bundle.read(f"expected/{task}.csv").splitlines())
    assert [list(map(float, row)) for row in rows] == [list(map(float, row)) for row in expected] != []


@pytest.mark.parametrize(
    ("task", "right", "wrong"),
    [
        ("big", ON_THE_BOUNDARY, BIG.replace("DESC", "")),
        ("counts", COUNTS, COUNTS.replace("LEFT", "")),
        ("discount", DISCOUNT, DISCOUNT.replace("5", "6")),
        ("notes", NOTES, NOTES.replace("NOT NULL", "")),
        ("large", LARGE, "SELECT 7"),
    ],
)
def test_try_runs_its_public_checks(bundle, tmp_path, task, right, wrong):
    for sql, fails in ((right, False), (wrong, True)):
        (tmp_path / "answer.sql").write_text(bundle.read(f"answers/{task}.sql") + sql, encoding="utf-8")
        assert ("failed" in bundle.packcore("try", "shop", task, str(tmp_path / "answer.sql"), fails=fails)) == fails


def test_serve_runs_on_it_for_one_person(bundle, tmp_path):
    with serving(Builds(shutil.copytree(bundle.root, tmp_path / "copy"))) as site:
        me = site.visitor()
        assert "This copy has no sealed checks." in words(me.submit("discount", DISCOUNT))
        assert me.run("big", "SELECT 1, 2")["verdict"] == "failed"
        assert len(list(site.course.root.glob("homework/shop/me/*/discount.sql"))) == 1
        for header in ({"host": "other.test"}, {"origin": "http://other.test"}, {"x-forwarded-for": "192.0.2.1"}):
            assert me.get("/packs/shop", headers=header).status_code == 403


def test_it_is_written_again_only_when_it_or_the_pack_changes(canaries):
    canaries.doit("bundle:shop")
    first = canaries.snapshot("out/bundles")
    assert "handout" not in canaries.doit("bundle:shop")
    canaries.write("out/bundles/shop/homework/shop/me/big.sql", BIG)
    assert "handout" in canaries.doit("bundle:shop")
    assert canaries.snapshot("out/bundles") == first
    canaries.edit_task("shop", "big", business_statement="Reworded.")
    canaries.doit("bundle:shop")
    assert "Reworded." in canaries.read("out/bundles/shop/README.md")


def test_an_unapproved_pack_is_not_bundled(canaries):
    canaries.remove("packs/shop/state.json")
    assert "packcore approve shop" in canaries.doit("bundle:shop", fails=True)
    assert not (canaries.root / "out/bundles/shop").exists()


def test_a_sealed_outcome_is_not_in_it(canaries):
    canaries.edit_task("shop", "notes", sections={"db_schema": "sealed"})
    canaries.edit_task("shop", "large", sections={"result_exact": "sealed"})
    canaries.packcore("approve", "shop")
    canaries.doit("bundle:shop")
    held = canaries.snapshot("out/bundles/shop")
    assert not any(b"order_id" in content or name.endswith("large.csv") for name, content in held.items())


def test_it_needs_no_web_framework():
    loaded = "import sys, packcore.runner.bundle, packcore.runner.handout; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", loaded], capture_output=True, text=True, check=True).stdout.split()
    assert not {"starlette", "uvicorn", "limits", "django"} & set(modules)


@needs_postgres
def test_psql_loads_it_and_numbers_the_next_row(tmp_path):
    course = Builds.create(tmp_path / "course")
    ddl = 'CREATE TABLE "People" (Номер SERIAL PRIMARY KEY, name TEXT NOT NULL) -- no semicolon'
    adding = "INSERT INTO \"People\" (name) VALUES ('Яна')"
    course.add_pack("pg", ddl, {"add": adding}, {"add": {"kind": "dml", "data": "author"}}, dialect="postgres")
    course.write("packs/pg/data/sample.sql", "INSERT INTO \"People\" VALUES (1, 'O''Hara'), (7, 'Лев');")
    course.packcore("approve", "pg")
    course.doit("bundle:pg")
    with postgres_server() as url:
        command = [postgres_programs() / "psql", url, "-qAt", "-v", "ON_ERROR_STOP=1"]
        command += ["-f", "sql/schema.sql", "-f", "sql/sample.sql", "-c", f"{adding} RETURNING Номер"]
        done = subprocess.run(command, cwd=course.root / "out/bundles/pg", capture_output=True, text=True, check=True)
    assert done.stdout.split()[-1] == "8"
    assert "8,Яна" in course.read("out/bundles/pg/expected/add.people.csv")
