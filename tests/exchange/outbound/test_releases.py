import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from packcore.exchange.releases.keeping import settled
from packcore.exchange.releases.record import Line
from tests.courses import BIG
from tests.platforms import MOODLE, participant, table

RECORD = "releases/packs/shop/001.json"


@pytest.fixture
def released(term):
    term.moodle()
    assert f"recorded 4 grades, as exported, in {RECORD}" in term.packcore("release")
    return term


def test_a_mended_reference_shows_who_moves_and_why_and_writes_nothing(released):
    released.mend()
    before = released.snapshot("out") | released.snapshot("releases")
    shown = released.packcore("release", "--dry-run")
    assert "2 grades moved" in shown
    assert "ann: 3/3 → 2/3.\n    big: 1/1 → 0/1. The reference changed: passed before, failed now. On " in shown
    assert "bob: 0/3 → 1/3.\n    big: 0/1 → 1/1. The reference changed: failed before, passed now." in shown
    for command in ("export moodle sheet.csv", "export xlsx", "export feedback", "export gradescope", "release"):
        refused = released.packcore(*command.split(), fails=True)
        assert shown in refused
        assert "--never-lower" in refused
    assert released.snapshot("out") | released.snapshot("releases") == before


def test_only_the_changes_go_out(released):
    released.mend()
    assert released.moodle("--changes", "--accept") == {"Ann Lee": 66.67, "Bob Ray": 33.33}
    assert len(released.exported("moodle.csv")) == 3
    first = released.read(RECORD)
    released.packcore("release")
    assert released.read(RECORD) == first
    assert "no grade has moved" in released.packcore("release", "--dry-run")
    assert released.moodle("--changes") == {}


def test_a_kept_grade_stays_kept_without_the_option_and_without_the_depot(released):
    released.mend()
    assert released.moodle("--changes", "--never-lower") == {"Bob Ray": 33.33}
    released.packcore("release")
    released.doit("clean", "generated")
    released.doit()
    assert released.moodle() == {"Ann Lee": 100, "Bob Ray": 33.33, "Cy Young": 0, "Dee Park": 0}
    assert "big: 1/1. Your earlier score stands." in released.exported("moodle.csv")[1][9]
    assert released.moodle("--final")["Ann Lee"] == 100
    released.override("ann", "big", 0, "Copied")
    assert "1/1 → 0/1. Override: 0, Copied" in released.packcore("export", "xlsx", fails=True)


def test_each_task_is_kept_on_its_own(released):
    released.override("ann", "counts", 1)
    released.packcore("release", "--accept")
    released.write("course.toml", "")
    released.mend()
    assert released.moodle("--never-lower")["Ann Lee"] == 100
    assert released.moodle("--accept")["Ann Lee"] == 66.67


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("homework/shop/bob/big.sql", BIG, "Another answer counts: failed before, passed now."),
        ("course.toml", '[[credit]]\ntasks = "shop:big"\npoints = 4', "1/1 → 4/4. The points, the credit or the"),
        ("course.toml", "[packs.shop]\ndrop_lowest = 1", "3/3 → 1/1. The way that tasks are summed changed."),
        ("course.toml", '[[credit]]\ntasks = "shop:big"\nby_hand = true', "ann: 3/3 → unscored."),
        ("scoring.py", "def task_score(attempt, default):\n    return default / 2", "scoring.py"),
    ],
)
def test_each_cause_is_named(released, name, content, why):
    released.write(name, content)
    released.doit()
    assert why in released.packcore("release", "--dry-run")


def test_a_release_records_what_was_exported_even_if_the_course_has_moved_on(term):
    term.moodle()
    term.mend()
    assert "was not released, and 1 grade would now be lower" in term.packcore(
        "export", "moodle", "sheet.csv", "--never-lower", fails=True
    )
    assert "last exported are other ones" in term.packcore("release", "--accept", fails=True)
    term.packcore("release")
    assert term.moodle("--never-lower")["Ann Lee"] == 100


def test_a_grade_that_did_not_go_out_is_still_a_change(term):
    term.write("sheet.csv", table([MOODLE, participant(11, "Ann Lee", "ann@example.org")]))
    term.moodle()
    term.write("sheet.csv", table([MOODLE, participant(12, "Bob Ray", "bob@example.org")]))
    term.moodle()
    assert "recorded 2 grades" in term.packcore("release")
    term.worksheet()
    assert term.moodle("--changes") == {"Cy Young": 0, "Dee Park": 0}


def test_a_released_score_outlives_a_spell_without_one(released):
    released.mark_by_hand()
    released.packcore("release")
    released.override("ann", "counts", 0)
    assert released.moodle("--never-lower")["Ann Lee"] == 100


def test_a_first_score_needs_no_decision(term):
    term.mark_by_hand()
    term.packcore("release")
    term.override("ann", "counts", 2)
    assert term.moodle("--changes") == {"Ann Lee": 100}


def test_a_stricter_scale_lowers_no_letter(term):
    term.override("bob", "counts", 2)
    rest = term.read("course.toml")
    term.settings(rest + "[final]\nscale = { Pass = 50, Fail = 0 }")
    term.packcore("release", "--final")
    term.settings(rest + "[final]\nscale = { Pass = 70, Fail = 0 }")
    assert "66.67/100 (Pass) → 66.67/100 (Fail). The scale" in term.packcore("release", "--final", fails=True)
    term.packcore("release", "--final", "--never-lower")
    assert "final grade: no grade has moved" in term.packcore("release", "--final", "--dry-run")


def test_where_no_score_can_be_kept_the_teacher_is_told(term):
    term.moodle("--never-lower")
    assert "no score to keep" in term.said
    term.packcore("release")
    term.write("roster.csv", term.read("roster.csv").replace("dee,", "dee2,"))
    term.doit()
    term.moodle()
    assert "no longer in the course under that name: dee." in term.said


def test_releasing_twice_writes_once(released):
    assert "already released" in released.packcore("release")
    assert list(released.snapshot("releases")) == [RECORD]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-20],
        lambda text: text.replace('"ann", "big", 1', '"ann", "big", "one"'),
        lambda text: text.replace('"ann", "big"', '"ann", "counts"'),
        lambda text: text.replace('"ann", ""', '"ann", "other"'),
        lambda text: text.replace('"score",', '"points",'),
    ],
)
def test_a_damaged_record_is_never_taken_for_none(released, damage):
    released.write(RECORD, damage(released.read(RECORD)))
    assert RECORD in released.packcore("export", "moodle", "sheet.csv", fails=True)


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.tuples(st.floats(0, 1), st.sampled_from([1, 2, 3, 7.5, 100])), min_size=1, max_size=6))
def test_a_share_that_is_never_lowered_is_the_best_so_far(history):
    line, best = None, 0
    for share, most in history:
        today = Line("ann", "big", round(share * most, 2), most, round(share * most, 2))
        line, best = settled(today, line, never_lower=True), max(best, today.share)
        assert line.share == pytest.approx(best, abs=1e-5)
        assert settled(today, line, never_lower=False) == line
