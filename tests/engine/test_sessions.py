import json
import re

import pytest

from packcore.checks.normalize import normal_row
from packcore.engine.bench import bench
from packcore.engine.ddl import schema_of
from packcore.engine.inserts import inserts_of
from packcore.engine.limits import Limits
from packcore.engine.loading import loaded
from packcore.engine.session import Script, State
from packcore.pack.domain import Domain
from packcore.verdict import Rejected
from tests.engine.session_cases import cases
from tests.programs import needs_postgres
from tests.servers import postgres_server

LIMITS = Limits()


def same_rows(rows, written):
    return sorted(repr(normal_row(row, 6)) for row in rows) == sorted(
        repr(normal_row(r, 6)) for r in json.loads(written)
    )


def run(case):
    schema = schema_of(Domain(description="", ddl=case.ddl, dialect=case.dialect))
    start = State.of(schema, loaded(case.rows, schema, LIMITS).dump())
    return Script(case.script, case.dialect, LIMITS).run(start, bench(schema, LIMITS, 0), wants_result=True).result


@pytest.mark.parametrize("case", list(cases()), ids=lambda case: case.title)
def test_a_script_does_what_its_dialect_would(case):
    """All cases of a section share one bench, so each also shows that the ones before it left no trace."""
    if case.outcome.startswith("["):
        rows = run(case).rows
        assert same_rows(rows, case.outcome), rows
        return
    verdict, words = case.outcome.split(": ", 1)
    with pytest.raises(Rejected) as refusal:
        run(case)
    assert refusal.value.verdict == verdict, refusal.value.message
    assert words in refusal.value.message


@pytest.mark.parametrize(
    ("dialect", "type", "value"),
    [
        ("sqlite", "BLOB", "X'615C7827FF00'"),
        ("postgres", "TEXT[]", "ARRAY['a, b', 'c']"),
        ("postgres", "INT[]", "ARRAY[1, NULL]"),
        ("mysql", "BIT(1)", "1"),
    ],
)
def test_rows_that_are_written_out_load_back(dialect, type, value):
    schema = schema_of(Domain(description="", ddl=f"CREATE TABLE t (a {type})", dialect=dialect))
    rows = loaded(f"INSERT INTO t VALUES ({value})", schema, LIMITS).dump()
    assert loaded(inserts_of(rows, schema), schema, LIMITS).dump() == rows != {}


@pytest.fixture(scope="module")
def server():
    with postgres_server() as url:
        yield url


def on_server(url, case):
    """The last statement's rows, or None if the script is refused."""
    psycopg = pytest.importorskip("psycopg")
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"DROP SCHEMA public CASCADE; CREATE SCHEMA public; {case.ddl}; {case.rows}")
        try:
            cursors = [connection.execute(text) for text in re.split(r";\s", case.script)]
        except psycopg.Error:
            return None
        return cursors[-1].fetchall()


@needs_postgres
def test_the_postgres_cases_say_what_the_server_does(server):
    for case in cases():
        is_our_refusal = case.outcome.startswith(("unsupported", "limit")) or "not allowed" in case.outcome
        if case.dialect == "postgres" and not is_our_refusal:
            rows = on_server(server, case)
            assert same_rows(rows, case.outcome) if case.outcome.startswith("[") else rows is None, case.title
