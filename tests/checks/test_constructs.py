import pytest
import sqlglot

from packcore.checks.constructs import uses
from packcore.engine.ddl import schema_of
from packcore.pack.constructs import CONSTRUCTS
from packcore.pack.domain import Domain
from tests.courses import SHOP_DDL
from tests.sql_cases import cases_in

SCHEMA = schema_of(Domain(description="", ddl=SHOP_DDL))
CASES = cases_in("constructs.sql")


@pytest.mark.parametrize(("title", "sql"), CASES)
def test_a_query_uses_exactly_the_constructs_in_its_title(title, sql):
    tree = sqlglot.parse_one(sql, read="duckdb")
    known = [*CONSTRUCTS, "function:coalesce", "function:sum"]
    assert {construct for construct in known if uses(tree, construct, SCHEMA)} == set(title.split()) - {"nothing"}


def test_every_construct_has_a_case():
    assert set(CONSTRUCTS) <= {word for case in CASES for word in case.id.split()}
