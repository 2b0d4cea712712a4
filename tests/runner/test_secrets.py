"""Nothing sealed reaches a student, and nobody's text becomes markup."""

import pytest

from tests.courses import BIG
from tests.runner.sites import CANARY, DISCOUNT, MARKUP, NOTES, ON_THE_BOUNDARY, words

_ELSEWHERE = "FROM customers WHERE id > 9"
"""No row of the sample, so that only sealed rows raise the error."""
PRYING = [
    ("big", ON_THE_BOUNDARY),
    ("big", f"{BIG} /* fussy */"),
    (
        "big",
        f"SELECT id, total FROM orders WHERE total >= 100 + (SELECT count(error(name)) {_ELSEWHERE}) ORDER BY 2 DESC",
    ),
    ("big", f"SELECT id, error(name) {_ELSEWHERE}"),
    ("big", f"SELECT id, city::INTEGER {_ELSEWHERE}"),
    ("big", "SELECT table_name, table_catalog FROM information_schema.tables"),
    ("big", "SELECT 1, error(string_agg(sql)) FROM sqlite_master"),
    ("big", "SELECT * FROM duckdb_tables"),
    ("big", "SELECT * FROM duckdb_logs"),
    ("big", "SELECT * FROM pg_catalog.pg_prepared_statements"),
    ("big", "SELECT * FROM all_customers"),
    ("big", "SELECT * FROM read_text('packs/shop/solutions/big.sql')"),
    ("big", "SELECT * FROM 'packs/shop/tasks.json'"),
    ("counts", "SELECT name, 0 FROM customers"),
    ("discount", f"{DISCOUNT}; UPDATE customers SET city = error(name) WHERE id > 9"),
    ("discount", f"{DISCOUNT}; INSERT INTO customers SELECT * {_ELSEWHERE}"),
    ("discount", f"{DISCOUNT}; SELECT * FROM customers"),
    ("discount", "SELECT * FROM duckdb_views"),
    ("notes", f"{NOTES}; INSERT INTO notes SELECT name::INTEGER, 1, city {_ELSEWHERE}"),
]


@pytest.mark.parametrize(("task", "sql"), PRYING)
def test_no_answer_brings_out_a_canary(ann, task, sql):
    for reply in (ann.submit(task, sql), ann.run(task, sql)):
        assert reply["verdict"] != "internal"
        assert not CANARY.search(str(reply))
        assert not any(name in str(reply) for name in ("author-data", "generated-data", "sweep", "targeted"))


def test_the_teacher_does_see_what_those_answers_raise(canaries):
    canaries.write("homework/shop/ann/big.sql", PRYING[2][1])
    canaries.doit()
    assert "canary-name" in canaries.results()["ann", "big"]["message"]


def test_sealed_checks_are_one_line(ann):
    assert words(ann.submit("big", f"{ON_THE_BOUNDARY} /* fussy */")).count("sealed checks") == 1


def test_no_page_holds_a_canary_or_markup(ann):
    ann.submit("counts", f'SELECT name AS "{MARKUP}", 1 FROM customers -- </pre>{MARKUP}')
    paths = ["", "/theme.css", "/standings.json", "/big", "/counts", "/discount", "/notes", "/large"]
    pages = [ann.get(f"/packs/shop{path}").raise_for_status().text for path in paths]
    pages += [
        ann.run("counts", sql)["outcome"] for sql in (f'SELECT name "{MARKUP}" FROM customers', f'SELECT "{MARKUP}"')
    ]
    assert not any(CANARY.search(page) or "<img" in page for page in pages)
    assert sum("&lt;img src=x" in page for page in pages) == len(pages) - 2


@pytest.mark.parametrize(
    "path",
    [
        "/packs/shop/solutions/big.sql",
        "/packs/shop/domain.json",
        "/static/%2e%2e/site.py",
        "/ace/%2e%2e/widget.css",
        "/.access/links.json",
        "/homework/shop/bob",
    ],
)
def test_files_are_not_served(ann, path):
    assert ann.get(path).status_code == 404
