"""The batched query equals a plain run on each database."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from packcore.checks.diff import diff
from packcore.checks.normalize import Form
from packcore.checks.selects.ranked import Ranked
from packcore.engine.batch import Batch, scratch
from packcore.engine.ddl import schema_of
from packcore.engine.limits import Limits
from packcore.engine.query import prepare
from packcore.engine.ranking import is_ordered
from packcore.pack.domain import Domain
from packcore.verdict import Rejected
from tests.sql_cases import cases_in

DDL = """
CREATE SCHEMA s;
CREATE TABLE t (id INTEGER PRIMARY KEY, x INTEGER, y INTEGER, name VARCHAR);
CREATE TABLE s.u (id INTEGER PRIMARY KEY, t_id INTEGER, z INTEGER);
CREATE VIEW v (a, b) AS SELECT x, COUNT(*) FROM t GROUP BY x;
CREATE VIEW w AS SELECT a, b, z FROM v LEFT JOIN s.u ON z = a;
"""


class CountingBatch(Batch):
    plain_runs = 0

    def plain(self, query, number):
        self.plain_runs += 1
        return super().plain(query, number)


@pytest.fixture(scope="module")
def batch():
    rng = Random(1)

    def value():
        return rng.choice([None, "1", "2", "3"])

    databases = [
        {
            "t": [
                (str(id), value(), value(), rng.choice([None, "a", "A", ""]))
                for id in rng.sample(range(1, 7), rng.randint(0, 6))
            ],
            "s.u": [(str(id), value(), value()) for id in range(rng.randint(0, 4))],
        }
        for _ in range(40)
    ]
    return CountingBatch(databases, schema_of(Domain(description="", ddl=DDL)), Limits())


def ranked(sql, batch):
    query = prepare(sql, batch.schema)
    return Ranked(query, scratch(batch.schema, batch.limits).shape(query.sql), Form(ordered=is_ordered(query)))


def plain_runs_to_agree(sql, batch):
    query, before = ranked(sql, batch), batch.plain_runs
    outcomes = list(query.outcomes(batch))
    spent = batch.plain_runs - before
    for number, batched in enumerate(outcomes):
        plain = batch.plain(query.query, number)
        assert isinstance(batched, Rejected) == isinstance(plain, Rejected), batch.databases[number]
        if not isinstance(plain, Rejected):
            assert diff(batched, plain, query.form) is None, batch.databases[number]
    return spent


@pytest.mark.parametrize(("title", "sql"), cases_in("batched.sql"))
def test_known_shapes(title, sql, batch):
    assert plain_runs_to_agree(sql, batch) <= (12 if "may return two rows" in title else 0)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT id, random() FROM t",
        "SELECT id FROM t WHERE (x, y) <> ALL (SELECT t_id, z FROM u)",
        "SELECT table_name FROM information_schema.tables",
        "SELECT rowid FROM t",
    ],
)
def test_other_shapes_take_the_plain_loop(sql, batch):
    assert plain_runs_to_agree(sql, batch) == len(batch.databases)


def test_a_fingerprint_follows_behaviour_and_not_spelling(batch):
    def fingerprint(sql):
        return ranked(sql, batch).fingerprint(batch)

    assert fingerprint("SELECT x FROM t WHERE x > 1") == fingerprint("SELECT x FROM t WHERE x IN (3, 2)")
    others = [
        "x FROM t",
        "DISTINCT x FROM t",
        "x FROM t ORDER BY x",
        "x FROM t ORDER BY x DESC",
        "x, y FROM t",
        "y, x FROM t",
    ]
    others += ["name COLLATE NOCASE FROM t", "upper(name) COLLATE NOCASE FROM t", "x FROM t WHERE false"]
    assert len({fingerprint(f"SELECT {rest}") for rest in others} - {None}) == len(others)


SUBQUERY = st.builds(
    "SELECT {} FROM u{}".format,
    st.sampled_from(["z", "MAX(z)", "COUNT(*)", "DISTINCT t_id"]),
    st.sampled_from(["", " WHERE u.t_id = t.x", " WHERE u.z <> t.y", " WHERE u.z > 1"]),
)
CONDITION = st.recursive(
    st.sampled_from(["t.x > t.y", "t.y IS NULL", "t.name = 'a'", "(t.x, t.y) IN (SELECT z, t_id FROM u)"])
    | st.builds("{} ({})".format, st.sampled_from(["EXISTS", "t.x IN", "t.y >= ALL", "t.x < ANY"]), SUBQUERY),
    lambda inner: (
        st.builds("NOT ({})".format, inner)
        | st.builds("({}) {} ({})".format, inner, st.sampled_from(["AND", "OR"]), inner)
    ),
    max_leaves=3,
)
QUERY = st.builds(
    lambda shape, join, condition, tail: shape.format(f"FROM t {join} WHERE {condition}") + tail,
    st.sampled_from(
        [
            "SELECT t.x, t.y {}",
            "SELECT DISTINCT t.x, t.y {}",
            "SELECT COUNT(*), SUM(t.y) {}",
            "SELECT t.x, COUNT(DISTINCT t.y) {} GROUP BY t.x HAVING COUNT(*) > 1",
            "SELECT t.x, DENSE_RANK() OVER (ORDER BY t.y) {}",
        ]
    ),
    st.sampled_from(["", *(f"{side} JOIN s.u AS o ON o.t_id = t.id" for side in ("", "LEFT", "RIGHT", "FULL"))]),
    CONDITION,
    st.sampled_from(["", " ORDER BY 2 DESC", " ORDER BY 1, 2 LIMIT 2"]),
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(sql=QUERY)
def test_random_queries(sql, batch):
    plain_runs_to_agree(sql, batch)


@pytest.mark.parametrize(
    ("sql", "is_seen"),
    [
        ("SELECT * FROM (SELECT id, x FROM t ORDER BY x DESC, id) AS s", True),
        ("SELECT id + 1 FROM (SELECT id, y FROM t ORDER BY x, id LIMIT 4) AS s WHERE y > 1", True),
        ("WITH s AS (SELECT x, count(*) AS n FROM t GROUP BY 1 ORDER BY 1) SELECT n, s.x FROM s", True),
        ("SELECT * FROM (SELECT id FROM t) AS s", False),
        ("SELECT DISTINCT y FROM (SELECT y FROM t ORDER BY id) AS s", False),
        ("SELECT *, 1 FROM (SELECT id FROM t ORDER BY id) AS s", False),
        ("SELECT sum(id) OVER (PARTITION BY x) FROM (SELECT id, x FROM t ORDER BY id) AS s", False),
        ("WITH s AS (SELECT id FROM t ORDER BY id) SELECT s.id FROM s JOIN t USING (id)", False),
    ],
)
def test_the_order_of_a_sorted_subquery_is_seen_only_where_it_lasts(sql, is_seen, batch):
    query = replace(ranked(sql, batch), form=Form(ordered=True))
    assert query.keeps_order == is_seen
    for number, outcome in enumerate(query.outcomes(batch)):
        assert outcome.rows == batch.plain(query.query, number).rows
