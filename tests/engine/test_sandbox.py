"""What docs/sandbox.md promises. Files and the server that answers reach for are the test's own."""

import socket
from dataclasses import replace
from random import Random

import duckdb
import pytest

from packcore.checks.exam import mark_texts
from packcore.checks.finding import overall
from packcore.checks.sample import run_on_sample
from packcore.engine.connection import connect
from packcore.engine.limits import Limits
from packcore.engine.workers import Workers
from packcore.verdict import Rejected
from tests import abuse
from tests.courses import SHOP_DDL
from tests.effects import exam_of, finding


@pytest.fixture(scope="module")
def exams(tmp_path_factory):
    small = {"variants": [{"id": "sweep", "quotas": {"databases": 100}}]}
    return {
        kind: exam_of(tmp_path_factory.mktemp(kind), "duckdb", SHOP_DDL, kind, reference, **small)
        for kind, reference in abuse.REFERENCES.items()
    }


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "secret.csv").write_text("word\nswordfish\n")
    return tmp_path


def marked(exam, texts, workers=1):
    return [overall(findings.values()) for findings in mark_texts(exam, texts, Workers(workers))]


@pytest.mark.parametrize("kind", abuse.REFERENCES)
def test_what_reaches_outside_is_an_error(exams, folder, kind):
    found = {name: finding(exams[kind], text) for name, text in abuse.forbidden(folder).items()}
    assert {name: one.message for name, one in found.items() if one.verdict != "error"} == {}
    assert [path.name for path in folder.iterdir()] == ["secret.csv"]


@pytest.mark.parametrize(
    "name", ["read-csv", "read-by-name", "list-files", "copy-out", "copy-in", "export", "attach", "setting", "pragma"]
)
def test_the_engine_refuses_it_with_no_look_at_the_text(folder, name):
    connection = connect(Limits(), "CREATE TABLE orders (word TEXT)")
    with pytest.raises(duckdb.Error, match=r"disabled|locked"):
        connection.execute(abuse.forbidden(folder)[name])
    assert [path.name for path in folder.iterdir()] == ["secret.csv"]


def test_the_engine_loads_no_extension_and_opens_no_connection(folder):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        for sql in (f"FROM read_csv('{url}/a.csv')", f"INSTALL x FROM '{url}'", f"LOAD '{folder.as_posix()}/x'"):
            with pytest.raises(duckdb.Error, match=r"disabled|requires the extension"):
                connect(Limits()).execute(sql)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("kind", abuse.REFERENCES)
def test_no_answer_sways_another(exams, kind):
    honest = abuse.honest(kind, 12)
    alone = dict(zip(honest, marked(exams[kind], honest), strict=True))
    assert {"passed", "failed", "error"} <= {found.verdict for found in alone.values()}
    mixed = [*honest, *abuse.MEDDLING.values()]
    for seed in range(3):
        Random(seed).shuffle(mixed)
        found = {text: finding(exams[kind], text) for text in mixed}
        assert {text: found[text] for text in honest} == alone


@pytest.mark.parametrize("name", ["endless-recursion", "huge-constant"])
def test_an_answer_over_a_limit_loses_only_its_own_verdict(exams, name):
    exam, right = replace(exams["dml"], limits=Limits(cpu_seconds=0.5, memory_mb=64)), abuse.REFERENCES["dml"]
    found = marked(exam, [right, abuse.OVER_A_LIMIT[name], f"{right};"])
    assert [one.verdict for one in found] == ["passed", "limit", "passed"]


@pytest.mark.parametrize("kind", abuse.REFERENCES)
@pytest.mark.parametrize(
    ("text", "words"),
    [
        pytest.param("SELECT 1 -- " + "x" * 70_000, "size limit of 64 KB", id="size"),
        pytest.param(abuse.OVER_A_LIMIT["brackets"], "limit of 40", id="brackets"),
        pytest.param(abuse.OVER_A_LIMIT["nested-case"], "nest too deeply", id="nesting"),
        pytest.param(abuse.OVER_A_LIMIT["many-rows"], "rows", id="rows"),
    ],
)
def test_each_limit_is_named(exams, kind, text, words):
    found = finding(replace(exams[kind], limits=Limits(rows=5000)), text)
    assert found.verdict == "limit"
    assert words in found.message


def test_a_table_cannot_be_filled_past_the_row_limit(exams):
    doubling = "INSERT INTO customers SELECT max(id) OVER () + row_number() OVER (), 'a', '' FROM customers;"
    found = finding(replace(exams["dml"], limits=Limits(rows=500)), doubling * 12)
    assert found.verdict == "limit"
    assert 'fills "customers"' in found.message


@pytest.mark.parametrize(
    "text",
    [
        "SELECT random(), uuid(), uuidv7(), now(), current_date, current_time, localtimestamp",
        "SELECT id FROM range(1000) t(id) USING SAMPLE 3",
        "CREATE VIEW v AS SELECT random() AS r, uuid() AS u; SELECT * FROM v",
        "CREATE VIEW v AS SELECT id FROM range(1000) t(id) USING SAMPLE 3; SELECT * FROM v",
        "CREATE TABLE t (id UUID DEFAULT uuid(), n INT); INSERT INTO t (n) VALUES (1), (2) RETURNING *",
    ],
)
def test_chance_and_the_clock_repeat(exams, text):
    first = run_on_sample(exams["dml"], text).result
    run_on_sample(exams["dml"], "SELECT setseed(0.7), random() FROM range(17)")
    assert first.rows
    assert run_on_sample(exams["dml"], text).result == first


@pytest.mark.parametrize("table", ["orders", "memory.orders", "'orders'"])
def test_a_shown_run_sees_the_sample_and_nothing_else(exams, table):
    exam = exams["dml"]
    sample = run_on_sample(exam, "SELECT * FROM orders").result
    finding(exam, abuse.REFERENCES["dml"])
    run_on_sample(exam, "UPDATE orders SET total = 7; CREATE TABLE other.notes AS FROM orders; FROM other.notes")
    assert run_on_sample(exam, f"FROM {table}").result == sample
    names = run_on_sample(exam, "SELECT DISTINCT table_name FROM information_schema.columns ORDER BY 1").result
    assert names.rows == [("customers",), ("orders",)]
    with pytest.raises(Rejected):
        run_on_sample(exam, "FROM other.notes")
