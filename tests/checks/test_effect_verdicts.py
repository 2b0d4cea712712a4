from functools import cache

import pytest

from tests.effects import exam_of, finding
from tests.sql_cases import cases_in


def answers(kind):
    for case in cases_in(f"{kind}_answers.sql"):
        title, sql = case.values
        match title.split(" ", 1):
            case "pack", dialect:
                domain = dialect, sql
            case "task", id:
                task = (*domain, kind, sql)
                yield pytest.param(task, sql, "passed", "", id=f"{id}: the reference")
            case verdict, rest:
                name, _, words = rest.partition(" => ")
                yield pytest.param(task, sql, verdict.rstrip(":"), words, id=f"{id}: {name}")


@pytest.fixture(scope="module")
def exams(tmp_path_factory):
    return cache(lambda task: exam_of(tmp_path_factory.mktemp("course"), *task))


@pytest.mark.parametrize(("task", "answer", "verdict", "words"), [*answers("dml"), *answers("ddl")])
def test_an_answer_gets_its_verdict(exams, task, answer, verdict, words):
    found = finding(exams(task), answer)
    assert found.verdict == verdict, found.message
    assert words in found.message
