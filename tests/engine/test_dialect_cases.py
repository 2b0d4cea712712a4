"""Each case in fixtures/dialects/ against what the real server gave."""

import pytest

from tests.dialect_cases import FOLDER, cases_of, compare, embedded, recorded

CASES = [
    pytest.param(path, case, id=f"{path.stem}: {case.family}: {case.sql[:70]}")
    for path in sorted(FOLDER.glob("*.sql"))
    for case in cases_of(path)
]


@pytest.mark.parametrize(("path", "case"), CASES)
def test_a_case_comes_out_as_on_the_real_server(path, case):
    ours, theirs = embedded(case), recorded(path)[case.sql]
    assert compare(ours, theirs, case.is_ordered) == case.outcome, f"ours: {ours}\nreal: {theirs}"
