"""What translation promises beyond agreeing with the servers on single cases."""

import pytest

from packcore.engine.inserts import inserts_of
from packcore.engine.limits import Limits
from packcore.engine.loading import loaded
from packcore.engine.parsing import parse
from packcore.engine.query import prepare, query_of
from packcore.verdict import Rejected, Verdict
from tests.dialect_cases import AGREES, FOLDER, cases_of, recorded

FILES = pytest.mark.parametrize("path", sorted(FOLDER.glob("*.sql")), ids=lambda path: path.stem)


@FILES
def test_a_database_written_as_inserts_loads_as_itself(path):
    case = next(cases_of(path))
    database = loaded(case.data, case.schema, Limits()).dump()
    assert loaded(inserts_of(database, case.schema), case.schema, Limits()).dump() == database


@FILES
def test_translation_leaves_the_written_tree_as_it_is(path):
    """Mutants are made from that tree afterwards."""
    for case in cases_of(path):
        if (
            case.is_query
            and ";" not in case.sql
            and case.outcome == AGREES
            and isinstance(recorded(path)[case.sql], list)
        ):
            (statement,) = parse(case.sql, case.dialect)
            before = statement.tree.copy()
            query_of(statement.tree, case.schema)
            assert statement.tree == before


@pytest.mark.parametrize(
    ("file", "call"),
    [
        ("postgres", "substr({}, 1, 9)"),
        ("mysql", "substring({}, 1, 9)"),
        ("mysql", "greatest({}, 'a')"),
        ("sqlite", "({} + 1) || ''"),
        ("sqlite", "{} / rate"),
    ],
)
def test_calls_within_calls_are_refused_before_they_grow_huge(file, call):
    expression = "name"
    for _ in range(18):
        expression = call.format(expression)
    with pytest.raises(Rejected) as raised:
        prepare(f"SELECT {expression} FROM emp", next(cases_of(FOLDER / f"{file}-classroom.sql")).schema)
    assert raised.value.verdict == Verdict.UNSUPPORTED
