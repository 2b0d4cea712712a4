"""CheckResult → TaskScore → UserScore → FinalScore. Always in full, from today's results only."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from packcore.checks.finding import Finding, overall
from packcore.depot.passport import Kind, Passport
from packcore.depot.store import Depot, Stored
from packcore.grading.course import Course
from packcore.grading.registry import checks_of
from packcore.grading.results import counted_solutions, result_id
from packcore.pack.pack import Pack
from packcore.pack.tasks import Task
from packcore.verdict import Verdict


class TaskScore(NamedTuple):
    pack: str
    student: str
    task: str
    verdict: Verdict
    score: float | None
    """None while the answer is unscored."""
    max_score: float
    checked_at: int | None
    message: str


def students_of(depot: Depot, course: Course) -> list[str]:
    """The roster, or without one, everyone who has a folder for any graded pack."""
    if course.roster is not None:
        return list(course.roster)
    collections = (depot.get(Kind.COLLECTION.id(pack.name)) for pack in course.graded)
    return sorted({student for collection in collections if collection for student in collection.body["students"]})


def task_scores(depot: Depot, pack: Pack, task: Task, students: Iterable[str]) -> Iterator[TaskScore]:
    """A task is worth its difficulty, all or nothing."""
    checks, solutions = checks_of(depot, pack, task.id), counted_solutions(depot, pack, task.id)
    results = depot.under(Kind.CHECK_RESULT.id(pack.name, task.id))
    made = depot.get(Kind.MATERIALIZATION.id(pack.name, task.id))
    fault = made.body.get("fault") if made else None
    for student in students:
        if student not in solutions:
            finding, checked_at = Finding(Verdict.MISSING, "Nothing was handed in."), None
        elif fault:
            finding, checked_at = Finding(Verdict.INTERNAL, fault), None
        else:
            finding, checked_at = _outcome(solutions[student].passport, checks, results)
        points = task.difficulty if finding.verdict == Verdict.PASSED else 0
        score = points if finding.verdict.is_scored else None
        yield TaskScore(
            pack.name, student, task.id, finding.verdict, score, task.difficulty, checked_at, finding.message
        )


def total(scores: Iterable[float | None]) -> float | None:
    """A total that rests on an unscored answer stays blank."""
    known = list(scores)
    return None if None in known else sum(filter(None, known))


def _outcome(solution: Passport, checks: Sequence[Passport], results: dict[str, Stored]) -> tuple[Finding, int | None]:
    current = [
        result
        for check in checks
        if (result := results.get(result_id(solution, check))) and result.passport.is_made_from(solution, check)
    ]
    if not current or len(current) < len(checks):
        return Finding(Verdict.INTERNAL, "It has not been checked. Run doit again."), None
    findings = (Finding(Verdict(verdict), message) for verdict, message in (result.body for result in current))
    return overall(findings), max(result.made_at for result in current)
