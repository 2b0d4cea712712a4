"""Run and Submit."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.courses import BIG, COUNTS
from tests.runner.sites import DISCOUNT, ENDLESS, LARGE, NOTES, ON_THE_BOUNDARY, eventually, marked, words


@pytest.mark.parametrize(
    ("task", "sql", "marks"),
    [
        ("big", BIG, []),
        ("big", BIG.replace("total FROM", "total::DOUBLE AS t FROM"), []),
        ("big", BIG.replace("100", "200"), [("missing", "3 120.5")]),
        ("big", BIG.replace("100", "1"), [("extra", "2 40")]),
        ("big", BIG.replace("total FROM", "round(total) FROM"), [("changed", "3 121"), ("changed", "3 120.5")]),
        ("big", BIG.replace("DESC", ""), [("misplaced", "3 120.5")]),
        ("large", LARGE, []),
        ("discount", DISCOUNT, []),
        ("discount", DISCOUNT.replace("100", "200"), [("missing", "updated 3 2 120.5 → 115.5 2025-04-02")]),
        ("discount", f"{DISCOUNT}; DELETE FROM customers WHERE id = 3", [("extra", "deleted 3 =1+1 Rome")]),
        ("notes", NOTES, []),
        ("notes", NOTES.replace("id > 0), CHECK (id < 900", "0 < id"), [("missing", "notes CHECK id < 900")]),
        (
            "notes",
            NOTES.replace("REFERENCES orders (id)", "UNIQUE"),
            [("extra", "notes UNIQUE (order_id)"), ("missing", "notes FK (order_id) REFERENCES orders (id)")],
        ),
        ("notes", f"{NOTES}; CREATE TABLE more (n DATE)", [("extra", "more.n DATE")]),
        ("notes", NOTES.replace(", body TEXT", ""), [("missing", "notes.body TEXT")]),
        (
            "notes",
            NOTES.replace("TEXT", "TEXT NOT NULL"),
            [("changed", "notes.body TEXT NOT NULL"), ("changed", "notes.body TEXT")],
        ),
    ],
)
def test_run_marks_the_rows_that_differ(ann, task, sql, marks):
    reply = ann.run(task, sql)
    assert (reply["verdict"], marked(reply)) == ("failed" if marks else "passed", marks)


@pytest.mark.parametrize(
    ("task", "sql", "line", "word"),
    [
        ("big", "-- totl\nSELECT id,\n  totl FROM orders", 3, "totl"),
        ("big", "SELECT id\nFROM ordrs", 2, "ordrs"),
        ("big", "SELECT 'я', id FROM orders\nWHERE total > 1 ORDR BY 1", 2, "ORDR"),
        ("discount", "UPDATE orders SET total = 1;\n\nUPDATE orders SET totl = 1", 3, "totl"),
    ],
)
def test_an_error_is_shown_at_its_place(ann, task, sql, line, word):
    reply = ann.run(task, sql)
    assert (reply["verdict"], reply["place"]["line"], reply["place"]["word"]) == ("error", line, word)


def test_run_names_each_public_check_and_stores_nothing(site):
    told = words(site.visitor("di").run("counts", "SELECT name, count(*) OVER () FROM customers"))
    assert "columns constructs It must not use a window function. sample On the sample," in told
    assert "sealed" not in told
    assert not list(site.course.root.glob("homework/shop/di/*/counts.sql"))


def test_a_query_in_a_dml_task_shows_its_rows(ann):
    assert "Your result rows: 1 city Oslo" in words(ann.run("discount", "SELECT city FROM customers WHERE id = 1"))


def test_submit_gives_the_verdict_that_doit_gives(site):
    answers = {
        ("bob", "big"): (ON_THE_BOUNDARY, "failed"),
        ("bob", "counts"): (f"\ufeff-- Имя\r\n{COUNTS}", "passed"),
        ("bob", "discount"): (DISCOUNT.replace(">=", ">"), "failed"),
        ("bob", "notes"): (NOTES, "passed"),
        ("bob", "large"): (f"{LARGE} /* wordy */", "failed"),
        ("cy", "big"): (f"{BIG} /* fussy */", "failed"),
        ("cy", "counts"): ("SELECT nme FROM customers", "error"),
        ("cy", "large"): (f"{LARGE}; {LARGE}", "unsupported"),
    }
    replies = {key: site.visitor(key[0]).submit(key[1], sql) for key, (sql, _) in answers.items()}
    site.course.doit(fails=None)
    graded = site.course.verdicts()
    for (student, task), (sql, verdict) in answers.items():
        reply = replies[student, task]
        assert reply["verdict"] == graded[student, task] == verdict
        assert (
            site.course.root / f"homework/shop/{student}/{reply['version']}/{task}.sql"
        ).read_bytes() == sql.encode()
    assert "the sealed ones do not" in words(replies["bob", "big"])
    assert "terse Say less." in words(replies["bob", "large"])
    standings = site.visitor("bob").get("/packs/shop/standings.json").json()
    assert {task: one["verdict"] for task, one in standings.items()} == {t: graded["bob", t] for t in standings}


def test_quick_submissions_are_all_kept_and_a_repeat_is_not_a_new_version(ann, site):
    versions = [ann.submit("large", f"{LARGE} -- {number}")["version"] for number in (1, 2, 3, 3)]
    assert versions[0] < versions[1] < versions[2] == versions[3]
    assert [site.course.read(f"homework/shop/ann/{one}/large.sql")[-1] for one in versions] == list("1233")


def test_an_undated_answer_is_left_alone(site):
    site.course.write("homework/shop/di/notes.sql", NOTES)
    reply = site.visitor("di").post("/packs/shop/notes/submit", content="SELECT 1")
    assert (reply.status_code, list(site.course.root.glob("homework/shop/di/*/notes.sql"))) == (409, [])


def test_an_endless_query_is_stopped(site):
    reply = site.visitor("di").run("big", ENDLESS)
    assert (reply["verdict"], "CPU limit" in words(reply)) == ("limit", True)


def test_an_endless_submission_is_stored_and_holds_up_nobody(site):
    eve = site.visitor("eve")
    with ThreadPoolExecutor() as pool:
        endless = pool.submit(site.visitor("cy").submit, "big", ENDLESS)
        eventually(lambda: any(ENDLESS in p.read_text() for p in site.course.root.glob("homework/shop/cy/*/big.sql")))
        assert (eve.run("big", BIG)["verdict"], endless.done()) == ("passed", False)
        assert endless.result()["verdict"] == "limit"


@pytest.mark.parametrize(
    ("task", "sql"),
    [
        ("big", b"\x00\xff\xfe\x00PK"),
        ("big", "-- only a comment"),
        ("big", "SELECT '"),
        ("big", "SELECT " + "(" * 100 + "1" + ")" * 100),
        ("big", "SELECT [1, NULL], {'a': [1]}"),
        ("big", "SELECT 'nan'::DOUBLE, '\\xAA'::BLOB"),
        ("big", "SELECT range, repeat('x', 900) FROM range(3000)"),
        ("discount", "DROP TABLE orders"),
        ("discount", "ALTER TABLE orders ADD COLUMN more DATE"),
        ("discount", "CREATE TABLE kept AS SELECT * FROM orders; DELETE FROM orders RETURNING *"),
        ("notes", "DROP TABLE orders; CREATE VIEW orders AS SELECT 1 + 1"),
        ("notes", "SELECT 1"),
    ],
)
def test_odd_answers_get_a_page_of_modest_size(site, ann, task, sql):
    reply = ann.run(task, sql)
    assert reply["verdict"] in ("failed", "error", "limit", "unsupported")
    assert len(reply["outcome"]) < 200_000
    assert "could not be shown" not in site.log
