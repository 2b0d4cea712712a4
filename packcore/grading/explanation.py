"""Why answers fail. Worked out from the sources on demand, so the depot keeps no counterexamples."""

from collections.abc import Iterator
from typing import NamedTuple

from packcore.checks.exam import Exam, mark_texts
from packcore.checks.finding import Finding, Findings, overall
from packcore.faults import Fault, Refusal, suggestion
from packcore.files import decode
from packcore.grading.course import Course
from packcore.grading.homework import read_pile
from packcore.grading.roster import folded
from packcore.pack.approval import require_approval
from packcore.pack.generated import fresh_generated
from packcore.pack.pack import Pack
from packcore.verdict import Verdict


class Explanation(NamedTuple):
    student: str
    task: str
    findings: Findings

    @property
    def verdict(self) -> Verdict:
        return overall(self.findings.values()).verdict


def most_telling(findings: Findings) -> tuple[str, Finding]:
    """The check to show: of those that gave the answer its verdict, the one with the shortest counterexample."""
    verdict = overall(findings.values()).verdict
    deciding = [(name, finding) for name, finding in findings.items() if finding.verdict == verdict]
    return min(deciding, key=lambda pair: len(shown.inserts) if (shown := pair[1].counterexample) else float("inf"))


def explanations(course: Course, pack: Pack, student: str | None, task: str | None) -> Iterator[Explanation | Refusal]:
    """One for each answer that did not pass, and a refusal for each task whose answers cannot be checked."""
    require_approval(pack)
    pile = read_pile(course, pack)
    known = [*pile.students, *(course.roster or ())]
    if student and folded(student) not in map(folded, known):
        problem = f'There is no student "{student}". {suggestion(student, known)}'
        raise Refusal(Fault(course.homework_folder(pack.name), "", problem))
    counted = pile.counted()
    for task_id in [pack.task(task).id] if task else pack.tasks:
        answers = {
            name: decode(homework.answers[task_id])
            for name, homework in counted[task_id].items()
            if not student or folded(name) == folded(student)
        }
        try:
            exam = Exam(pack.domain, fresh_generated(pack, task_id), course.settings.limits) if answers else None
        except Refusal as refusal:
            yield refusal
            continue
        found = mark_texts(exam, list(answers.values()), course.workers, explain=True) if exam else []
        explained = (Explanation(name, task_id, findings) for name, findings in zip(answers, found, strict=True))
        yield from (one for one in explained if one.verdict != Verdict.PASSED)
