"""Texts that translate to one query share their findings. Nothing else may."""

import pytest

from packcore.checks.finding import overall
from packcore.checks.marking import Request, judge_all
from packcore.engine.ddl import schema_of
from packcore.engine.query import prepare
from tests.effects import exam_of

DDL = "CREATE TABLE staff (id INT PRIMARY KEY, boss INT, pay INT NOT NULL);"
PAIRS = """
WITH {with} AS (SELECT id AS {id}, boss, pay AS {pay} FROM staff)
SELECT {shown}.{id} AS {name} FROM {with} {one} JOIN {with} {other} ON {one}.boss = {other}.{id}
WHERE {one}.{pay} > {other}.{pay}
"""


def pairs(one="e", other="b", shown=None, name="id", **names):
    usual = {"with": "paid", "id": "who", "pay": "amount"}
    return PAIRS.format(**usual | names, one=one, other=other, shown=shown or one, name=name)


@pytest.fixture(scope="module", params=["mysql", "postgres", "sqlite"])
def exam(request, tmp_path_factory):
    small = {"variants": [{"id": "sweep", "quotas": {"databases": 100}}], "result": {"columns": ["id"]}}
    return exam_of(tmp_path_factory.mktemp("staff"), request.param, DDL, "select", pairs(), **small)


def test_aliases_make_no_difference_to_the_query(exam):
    texts = [pairs(), pairs("b", "e"), pairs("staff", "x", id="pay", pay="id", **{"with": "w"})]
    texts.append(pairs().replace("e.boss = b.who", "b.who = e.boss"))
    assert len(set(texts)) == 4
    assert len({prepare(text, schema_of(exam.domain)).sql for text in texts}) == 1


def test_texts_that_differ_in_what_an_alias_stands_for_are_judged_apart(exam):
    verdicts = {pairs(): "passed", pairs(shown="b"): "failed", pairs("b", "e"): "passed", pairs(name="who"): "failed"}
    verdicts |= {pairs(shown="nobody"): "error"}
    found = judge_all(exam, [Request(text, tuple(check.name for check in exam.checks)) for text in verdicts])
    assert [overall(findings.values()).verdict for findings in found] == list(verdicts.values())


def test_a_star_gives_a_subquery_s_columns_their_own_names(exam):
    query = prepare("SELECT * FROM (SELECT * FROM (SELECT id AS who, pay FROM staff) a) b", schema_of(exam.domain))
    assert query.tree.named_selects == ["who", "pay"]
