import re

import pytest
from sqlglot import parse_one

from packcore.engine.ddl import schema_of
from packcore.materialize.mutants import mutants
from packcore.pack.domain import Domain
from packcore.pack.mistakes import MISTAKES, mutant_hint
from tests.courses import SHOP_DDL
from tests.sql_cases import FIXTURES

SCHEMA = schema_of(Domain(description="shop", ddl=SHOP_DDL))
CASES = re.findall(r"^-- (\S+)\n(.+)\n(.+)$", (FIXTURES / "mutants.sql").read_text(encoding="utf-8"), re.M)


def mutants_of(sql):
    tree = parse_one(sql, dialect="duckdb")
    found = [(mutant.label, mutant.tree.sql("duckdb")) for mutant in mutants(tree, SCHEMA)]
    assert tree.sql("duckdb") == sql
    assert len(dict(found)) == len(found)
    return dict(found)


@pytest.mark.parametrize(("label", "sql", "mutant"), CASES, ids=[case[0] for case in CASES])
def test_a_mistake_is_made_under_its_label(label, sql, mutant):
    assert mutants_of(sql)[label] == mutant


def test_the_step_of_a_recursion_is_left_alone():
    sql = "WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 5) SELECT i FROM n"
    assert all("i + 1 FROM n WHERE i < 5" in mutant or "UNION" not in mutant for mutant in mutants_of(sql).values())


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_hint_names_its_subject(language):
    assert all("orders" in mutant_hint(f"{mistake}:orders#2", language) for mistake in MISTAKES)
