import json
import re
import shutil

import duckdb

from tests.courses import BIG, COUNTS, SHOP_DDL


def test_a_class_gets_its_verdicts_and_grades(built_shop):
    assert built_shop.verdicts() == {
        ("ann", "big"): "passed",
        ("ann", "counts"): "passed",
        ("bob", "big"): "failed",
        ("bob", "counts"): "failed",
        ("cy", "big"): "error",
        ("cy", "counts"): "missing",
    }
    assert {student: row["total"] for student, row in built_shop.grades().items()} == {
        "ann": "3",
        "bob": "0",
        "cy": "0",
    }
    line = built_shop.results()["ann", "counts"]
    assert list(line) == ["pack", "student", "task", "verdict", "score", "max_score", "checked_at", "message"]
    assert (line["score"], line["max_score"]) == (2, 2)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}\+00:00", line["checked_at"])


def test_a_second_run_checks_nothing(shop):
    before = shop.snapshot("out")
    assert "Checked 0 answers" in shop.doit()
    assert shop.snapshot("out") == before


def test_editing_one_answer_rechecks_only_that_one(shop):
    shop.write("homework/shop/bob/big.sql", BIG)
    assert shop.rechecked() == {("bob", "big")}
    assert shop.verdicts()["bob", "big"] == "passed"


def test_a_fresh_clone_changes_no_file_of_the_pack(shop):
    before, verdicts = shop.snapshot("packs"), shop.verdicts()
    times = {name: (shop.root / name).stat().st_mtime_ns for name in before}
    shop.doit("clean", "generated")
    assert not (shop.root / ".depot").exists()
    assert not (shop.root / "out").exists()
    shop.doit()
    assert {name: (shop.root / name).stat().st_mtime_ns for name in shop.snapshot("packs")} == times
    assert shop.verdicts() == verdicts


def test_the_same_sources_give_the_same_bytes(shop):
    before = shop.snapshot("packs")
    for folder in ("materializations", "migrations", "report"):
        shutil.rmtree(shop.root / "packs/shop" / folder)
    assert shop.rechecked("-n", "2") == set()
    assert shop.snapshot("packs") == before


def test_every_counterexample_replays_under_the_real_ddl(built_shop):
    lines = [json.loads(line) for line in built_shop.packcore("explain", "shop", "--json").splitlines()]
    assert [(line["student"], line["task"]) for line in lines] == [("bob", "big"), ("bob", "counts")]
    for line, reference in zip(lines, (BIG, COUNTS), strict=True):
        database = duckdb.connect()
        database.execute(SHOP_DDL + line["inserts"])
        expected = database.execute(reference).fetchall()
        actual = database.execute(built_shop.read(f"homework/shop/bob/{line['task']}.sql")).fetchall()
        assert sorted(expected) != sorted(actual)
        assert (len(expected), len(actual)) == (len(line["expected"]), len(line["actual"]))


def test_a_reference_that_does_not_run_stops_no_other_task(shop):
    shop.write("packs/shop/solutions/big.sql", "SELECT nothing FROM orders")
    shop.write("homework/shop/bob/counts.sql", COUNTS)
    assert "packs/shop/solutions/big.sql: It does not run" in shop.doit(fails=True)
    assert shop.verdicts()["bob", "counts"] == "passed"
    assert (shop.results()["ann", "big"]["verdict"], shop.results()["ann", "big"]["score"]) == ("internal", None)
    assert shop.grades()["ann"]["total"] == ""
    shop.doit(fails=True)
    shop.doit("materialize:shop:big", fails=True)
    shop.doit("check:shop:counts")
    shop.write("packs/shop/solutions/big.sql", BIG)
    assert "Checked 0 answers" in shop.doit()
    assert shop.grades()["ann"]["total"] == "3"


def test_a_name_that_matches_nothing_is_an_error(shop):
    shop.doit("check:shop:nope", fails=True)
    shop.doit("check:nope:*", fails=True)


def test_a_counterexample_to_wrong_columns_has_a_row_to_show(shop):
    shop.write("homework/shop/bob/big.sql", "SELECT id FROM orders WHERE total >= 100")
    shown = json.loads(shop.packcore("explain", "shop", "bob", "big", "--json"))
    assert [len(row) for row in (*shown["expected"], *shown["actual"])] == [2, 1]
