"""Why answers fail. Worked out from the sources on demand, so the depot keeps no counterexamples."""

from collections.abc import Iterator
from typing import NamedTuple

from packcore.checks.finding import Findings, overall
from packcore.faults import Refusal
from packcore.files import decode
from packcore.grading.checking.judging import histories_of, judge, panel_of
from packcore.grading.checking.student_rows import Vet
from packcore.grading.course import Course
from packcore.grading.homework.pile import read_pile
from packcore.grading.roster import folded, student_named
from packcore.pack.approval import require_approval
from packcore.pack.pack import Pack
from packcore.verdict import Verdict


class Explanation(NamedTuple):
    student: str
    task: str
    findings: Findings

    @property
    def verdict(self) -> Verdict:
        return overall(self.findings.values()).verdict


def explanations(
    course: Course, pack: Pack, student: str | None, task: str | None, vet: Vet
) -> Iterator[Explanation | Refusal]:
    """One for each answer that did not pass, and a refusal for each task whose answers cannot be checked."""
    require_approval(pack)
    pile = read_pile(course, pack)
    if student:
        student = student_named(student, {*pile.students, *(course.roster or ())}, course.homework_folder(pack.name))
    for task_id in [pack.task(task).id] if task else pack.tasks:
        handin, terms = pile.handins[task_id], pile.terms[task_id]
        names = [
            name for name, own in handin.answers.items() if own and (not student or folded(name) == folded(student))
        ]
        if not names or terms.credit.by_hand:
            continue
        authors = handin.rows if terms.student_checks == "everyone" else handin.rows.keys() & names
        rows = {name: decode(handin.rows[name].rows[task_id]) for name in authors}
        try:
            panel = panel_of(course, pack, task_id, rows, vet, explain=True)
        except Refusal as refusal:
            yield refusal
            continue
        for name, (score, findings) in judge(panel, pack, histories_of(handin, task_id, names)).items():
            if score.verdict != Verdict.PASSED:
                deciding = {c: f for c, f in findings.items() if f.verdict != Verdict.FAILED or not terms.is_advice(c)}
                yield Explanation(name, task_id, deciding)
