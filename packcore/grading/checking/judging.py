"""Judges answers by all of their checks and rules, without the depot. The verdicts are those that a build gives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from packcore.checks.finding import Finding, Findings
from packcore.digest import digest
from packcore.files import decode
from packcore.grading.checking.marks import Mark, Marked, telling
from packcore.grading.checking.panel import Ask, Panel, further_checks, has_run
from packcore.grading.checking.rating import History
from packcore.grading.checking.registry import exam_of, on_generated
from packcore.grading.checking.student_rows import Vet
from packcore.grading.course import Course
from packcore.grading.homework.pile import Handin
from packcore.grading.scoring.credit import TaskScorer
from packcore.grading.scoring.formulas import Formulas
from packcore.grading.scoring.scores import TaskScore
from packcore.grading.terms import ROWS_PREFIX
from packcore.pack.pack import Pack


class Judged(NamedTuple):
    score: TaskScore
    findings: Findings
    """Of the version that counts, by check. Sealed ones are among them."""


def histories_of(handin: Handin, task: str, students: Sequence[str]) -> dict[str, History]:
    return {
        student: tuple((homework.version, decode(homework.answers[task])) for homework in handin.answers[student])
        for student in students
    }


def panel_of(course: Course, pack: Pack, task: str, rows: Mapping[str, str], vet: Vet, explain: bool = False) -> Panel:
    """`rows` holds each student's check.sql. Refuses if the task's generated files are stale."""
    exam, terms = exam_of(course, pack, task), course.terms[pack.name, task]
    vetted = dict(vet(exam, list(dict.fromkeys(rows.values())))) if rows and terms.student_checks != "nobody" else {}
    by_check = {ROWS_PREFIX + student: vetted[text] for student, text in sorted(rows.items()) if text in vetted}
    return Panel(course, exam, terms, by_check, course.workers, explain)


def judge(panel: Panel, pack: Pack, histories: Mapping[str, History]) -> dict[str, Judged]:
    """Each student's versions, oldest first, give one score. Those past the hard deadline are passed over."""
    terms, task = panel.terms, panel.exam.generated.materialization.task_id
    cases: dict[str, list[History]] = {}
    for student, history in histories.items():
        in_time = tuple(version for version in history if terms.due(student).admits(version[0]))
        prefixes = [in_time[: count + 1] for count in range(len(in_time))]
        cases[student] = prefixes if terms.credit.version == "best" else prefixes[-1:]
    found = _findings(panel, cases)
    scorer = TaskScorer(pack.name, task, terms, on_generated(panel.exam), Formulas(panel.course))
    judged = {}
    for student, own in cases.items():
        by_version = {case[-1][0]: found[student, case] for case in own}
        score = scorer.score(student, [_marked(case, found[student, case]) for case in own])
        judged[student] = Judged(score, by_version.get(score.version or "", {}))
    return judged


def _findings(panel: Panel, cases: Mapping[str, Sequence[History]]) -> dict[tuple[str, History], Findings]:
    def answered(checks: Mapping[tuple[str, History], Sequence[str]]) -> dict[tuple[str, History], Findings]:
        asks = dict.fromkeys(Ask(history, check) for (_, history), names in checks.items() for check in names)
        given: dict[Ask, Finding] = {ask: one for some in panel.findings(asks) for ask, one in some.items()}
        return {key: {check: given[Ask(key[1], check)] for check in names} for key, names in checks.items()}

    own = [] if panel.terms.credit.by_hand else [check.name for check in panel.exam.checks]
    found = answered({(student, history): own for student, histories in cases.items() for history in histories})
    ran = [key for key, findings in found.items() if has_run(finding.verdict for finding in findings.values())]
    further = answered({key: further_checks(panel.terms, panel.rows, key[0]) for key in ran})
    return {key: findings | further.get(key, {}) for key, findings in found.items()}


def _marked(history: History, findings: Findings) -> Marked:
    version, text = history[-1]
    return Marked(version, digest(text), telling(Mark.of(*pair) for pair in findings.items()), None)
