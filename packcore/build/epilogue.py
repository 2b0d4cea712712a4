"""The words that end a build which wrote grades."""

from collections.abc import Iterator
from pathlib import Path

from packcore.build.reporter import MOST_LISTED, Epilogue
from packcore.depot.store import open_depot
from packcore.faults import counted
from packcore.grading.scoring.gradebook import GRADES_FILE, NOTES_FILE, RESULTS_FILE, Summary, read_summary
from packcore.verdict import Verdict


def epilogue_of(root: Path) -> Epilogue:
    with open_depot(root) as depot:
        summary = read_summary(depot)
    return Epilogue(list(_notes(summary)), list(_totals(summary))) if summary else Epilogue([], [])


def _notes(summary: Summary) -> Iterator[str]:
    yield from summary.notes[:MOST_LISTED]
    if more := summary.notes[MOST_LISTED:]:
        yield f"… and {counted(len(more), 'more file')}: {NOTES_FILE.as_posix()} lists them all."
    yield from summary.overrides


def _totals(summary: Summary) -> Iterator[str]:
    verdicts = ", ".join(f"{summary.verdicts[v]:,} {v}" for v in Verdict if v in summary.verdicts)
    yield f"{counted(summary.students, 'student')}: {verdicts or 'no answers'}."
    if summary.unsupported:
        yield f"{counted(summary.unsupported, 'answer')} left unscored as unsupported: see `packcore explain PACK`."
    if summary.by_hand:
        yield f"{counted(summary.by_hand, 'answer')} left to mark by hand, with overrides in course.toml."
    yield f"Grades are in {GRADES_FILE.as_posix()}, and verdicts in {RESULTS_FILE.as_posix()}."
