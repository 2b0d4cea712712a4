"""How a class did on one task, and the mistakes that it made, commonest first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from packcore.checks.finding import Finding, most_telling
from packcore.checks.groups import Grouping, grouped
from packcore.exchange.built import Built
from packcore.exchange.releases.book import Book
from packcore.exchange.site.spread import Spread, spread_of
from packcore.grading.checking.registry import exam_of
from packcore.pack.pack import Pack
from packcore.pack.tasks import Task
from packcore.verdict import Verdict


class Mistake(NamedTuple):
    students: Sequence[str]
    text: str
    """The shortest of their answers."""
    finding: Finding
    only_on_generated: bool = False


class TaskReview(NamedTuple):
    task: Task
    points: float
    reference: str
    verdicts: Counter[str]
    spread: Spread
    mistakes: list[Mistake]
    suspects_reference: bool


def review_of(built: Built, book: Book, pack: Pack, task: str) -> TaskReview:
    place, source = (pack.name, task), pack.solutions[task].reference
    verdicts = {score.student: score.verdict for score in built.standings.columns[place].scores}
    return TaskReview(
        task=pack.tasks[task],
        points=built.course.terms[place].points,
        reference=source.text if source else "",
        verdicts=Counter(verdicts.values()),
        spread=spread_of(grade[task] for grade in book.grades.values()),
        mistakes=[] if built.course.terms[place].credit.by_hand else _mistakes(built, pack, task, verdicts),
        suspects_reference=source is not None and Grouping(verdicts, []).suspects_reference,
    )


def _mistakes(built: Built, pack: Pack, task: str, verdicts: dict[str, Verdict]) -> list[Mistake]:
    """Wrong answers go together if they behave alike. Those that do not run, or fail a checker, go by the message."""
    answers, course = built.answers[pack.name, task], built.course
    failed = {student: answer.text for student, answer in answers.items() if verdicts[student] == Verdict.FAILED}
    groups = grouped(exam_of(course, pack, task), failed, course.workers).groups if failed else []
    mistakes = [Mistake(one.students, one.text, most_telling(one.findings)[1], one.only_on_generated) for one in groups]
    placed = {student for group in groups for student in group.students}
    by_finding = defaultdict(list)
    for student, answer in answers.items():
        if student not in placed and verdicts[student] in (Verdict.FAILED, Verdict.ERROR, Verdict.LIMIT):
            message = next(mark.message for mark in answer.marks if mark.verdict == verdicts[student])
            by_finding[Finding(verdicts[student], message)].append(student)
    for finding, students in by_finding.items():
        mistakes.append(Mistake(students, min((answers[student].text for student in students), key=len), finding))
    return sorted(mistakes, key=lambda mistake: -len(mistake.students))
