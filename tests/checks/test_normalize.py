import math
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from packcore.checks.diff import diff, may_differ
from packcore.checks.normalize import Form, normalize
from packcore.checks.selects.expected import matches, record
from packcore.engine.result import Result
from packcore.pack.materialization import Expected

ORDERED = Form(ordered=True)


def result(*rows, ranks=None, width=1):
    rows = [row if isinstance(row, tuple) else (row,) for row in rows]
    return Result(("c",) * (len(rows[0]) if rows else width), (), rows, ranks)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (40, Decimal("40.00")),
        (40, 40.0),
        (Decimal("0.29"), 0.285),
        (Decimal("2.68"), 2.675),
        (0, -0.001),
        (0.1 + 0.2, Decimal("0.3")),
        (10**20, 1e20),
        (True, 1),
        (math.nan, float("nan")),
        (date(2024, 3, 1), datetime(2024, 3, 1)),
        (date(2024, 3, 1), "2024-03-01"),
        (datetime(2024, 3, 1, 12, tzinfo=UTC), datetime(2024, 3, 1, 15, tzinfo=timezone(timedelta(hours=3)))),
        ([1, None], [Decimal("1.0"), None]),
        (1234567.894999999, 1234567.895000001),
    ],
)
def test_these_are_equal(one, other):
    assert diff(result(one), result(other), Form(precision=2)) is None
    assert diff(result(other), result(one), Form(precision=2)) is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (None, ""),
        (None, 0),
        (None, "NULL"),
        (None, math.nan),
        ("", 0),
        ("1", 1),
        ("a", "A"),
        ("a", "a "),
        (0.28, 0.29),
        (0.2849, 0.2851),
        (2**60, 2**60 + 1),
        (10**12, 1e12 + 1),
        (Decimal("1234567890123.01"), Decimal("1234567890123.02")),
        (math.inf, -math.inf),
        (datetime(2024, 3, 1, 0, 0, 1), date(2024, 3, 1)),
        ([1, 2], [2, 1]),
    ],
)
def test_these_differ(one, other):
    assert diff(result(one), result(other), Form(precision=2))
    assert diff(result(other), result(one), Form(precision=2))


def test_duplicates_count():
    found = diff(result(1, 1, 2), result(1, 2, 2), Form())
    assert (found.missing, found.extra, str(found)) == (((1,),), ((2,),), "1 row missing and 1 row extra")


def test_empty_results_differ_by_their_width():
    assert str(diff(result(width=2), result(width=1), Form())) == "it returns 1 column instead of 2"


def test_rows_that_tie_may_come_in_any_order():
    expected = result("a", "c", "b", "d", ranks=[1, 2, 2, 4])
    assert diff(expected, result("a", "b", "c", "d"), ORDERED) is None
    assert diff(expected, result("a", "b", "d", "c"), ORDERED).misplaced == 1
    assert diff(expected._replace(ranks=None), result("a", "b", "c", "d"), ORDERED).misplaced == 1


def test_an_answer_that_leaves_a_tie_open_is_a_suspect():
    expected = result("a", "b", "c", ranks=[1, 2, 2])
    assert may_differ(expected, result("a", "b", "c", ranks=[1, 1, 3]), ORDERED)
    assert not may_differ(expected, result("a", "c", "b", ranks=[1, 2, 3]), ORDERED)


def test_a_hash_that_differs_is_settled_on_the_rows():
    recorded = Expected(result_hash="made another way", result_rows=[[1, "x"]])
    assert matches(recorded, result((Decimal("1.0"), "x")), Form())
    assert not matches(recorded, result((2, "x")), Form())
    assert not matches(recorded, result(1), Form())


CELL = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.decimals(-(10**25), 10**25, places=4),
    st.text(max_size=3),
    st.dates(),
    st.datetimes(),
    st.timedeltas(timedelta(days=-99), timedelta(days=99)),
    st.lists(st.none() | st.integers(0, 2), max_size=2),
)
ROWS = st.lists(st.tuples(CELL, CELL), max_size=6)
FORM = st.builds(Form, st.booleans(), st.integers(0, 8))
law = settings(max_examples=200, derandomize=True, deadline=None)


@law
@given(ROWS, FORM)
def test_normalizing_twice_changes_nothing(rows, form):
    once = normalize(result(*rows, width=2), form)
    assert normalize(result(*once.rows, width=2), form) == once


@law
@given(ROWS, st.randoms(use_true_random=False))
def test_row_order_does_not_count_unless_asked_for(rows, rng):
    shuffled = rng.sample(rows, len(rows))
    assert normalize(result(*rows, width=2), Form()).hash == normalize(result(*shuffled, width=2), Form()).hash


@law
@given(ROWS, FORM)
def test_a_result_matches_its_record_after_a_trip_through_json(rows, form):
    stored = record(result(*rows, width=2), form).model_dump_json()
    recorded = Expected.model_validate_json(stored).model_copy(update={"result_hash": None})
    assert matches(recorded, result(*rows, width=2), form)
    assert not matches(recorded, result(*rows, (1, 2)), form)
