"""All that judges a task's answers: its own checks, its rules' checkers, and students' rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from packcore.checks.exam import Exam
from packcore.checks.finding import Finding
from packcore.checks.marking import Markable, Request, mark
from packcore.digest import digest
from packcore.engine.workers import Workers
from packcore.grading.checking.rating import History, rate
from packcore.grading.checking.rules import call_of
from packcore.grading.checking.student_rows import RowsExam, Vetted, exam_on, harmless
from packcore.grading.course import Course
from packcore.grading.terms import ROWS_PREFIX, RULE_PREFIX, Terms
from packcore.verdict import Verdict


class Ask(NamedTuple):
    history: History
    check: str


@dataclass(frozen=True)
class Panel:
    course: Course
    exam: Exam
    terms: Terms
    rows: Mapping[str, Vetted]
    """By the name of their check."""
    workers: Workers
    explain: bool = False

    def findings(self, asks: Iterable[Ask]) -> Iterator[dict[Ask, Finding]]:
        """A few at a time, as they come."""
        own: dict[History, list[str]] = defaultdict(list)
        ruled: dict[str, list[History]] = defaultdict(list)
        tried = []
        for ask in asks:
            if ask.check.startswith(RULE_PREFIX):
                ruled[ask.check].append(ask.history)
            elif ask.check.startswith(ROWS_PREFIX):
                tried.append(ask)
            else:
                own[ask.history].append(ask.check)
        yield from self._marked(self.exam, [(history, tuple(checks)) for history, checks in own.items()])
        for check, histories in ruled.items():
            yield from self._rated(check, histories)
        if tried:
            yield from self._tried_on_rows(tried)

    def _marked(self, exam: Markable, asked: Iterable[tuple[History, tuple[str, ...]]]) -> Iterator[dict[Ask, Finding]]:
        askers: dict[Request, list[History]] = defaultdict(list)
        for history, checks in asked:
            askers[Request(history[-1][1], checks, self.explain)].append(history)
        for marked in mark(exam, askers, self.workers):
            yield {
                Ask(history, check): findings[check]
                for request, findings in marked.items()
                for history in askers[request]
                for check in request.checks
            }

    def _rated(self, check: str, histories: Sequence[History]) -> Iterator[dict[Ask, Finding]]:
        call = call_of(self.course, self.terms.rules[check])
        if isinstance(call, str):
            yield {Ask(history, check): Finding(Verdict.INTERNAL, call) for history in histories}
            return
        for rated in rate(self.exam, call, histories, self.course.settings.checker_seconds, self.workers):
            yield {Ask(history, check): finding for history, finding in rated.items()}

    def _tried_on_rows(self, asks: Sequence[Ask]) -> Iterator[dict[Ask, Finding]]:
        yield {ask: Finding(Verdict.INTERNAL, fault) for ask in asks if (fault := self.rows[ask.check].fault)}
        inserts = {ask.check: rows for ask in asks if (rows := self.rows[ask.check].inserts) is not None}
        exam = RowsExam(exam_on(self.exam, ""), inserts, digest([self.exam.hash, inserts]))
        by_rows = sorted((ask for ask in asks if ask.check in inserts), key=lambda ask: ask.check)
        for marked in self._marked(exam, [(ask.history, (ask.check,)) for ask in by_rows]):
            yield {ask: harmless(finding) for ask, finding in marked.items()}


def has_run(verdicts: Iterable[str]) -> bool:
    """Only an answer that ran under the task's own checks meets checkers and students' rows."""
    return all(verdict in (Verdict.PASSED, Verdict.FAILED) for verdict in verdicts)


def further_checks(terms: Terms, rows: Mapping[str, Vetted], student: str) -> list[str]:
    names = {"everyone": rows, "own": [ROWS_PREFIX + student], "nobody": []}[terms.student_checks]
    return [*terms.rules, *(name for name in names if name in rows and rows[name].refusal is None)]
