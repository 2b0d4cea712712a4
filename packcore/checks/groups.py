"""A task's failed answers, grouped by how they behave. A teacher reads each mistake once, not once a student."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from packcore.checks.exam import Exam, mark_texts
from packcore.checks.finding import Findings, overall
from packcore.digest import digest
from packcore.engine.worker import outcome
from packcore.engine.workers import Workers
from packcore.verdict import Rejected, Verdict

if TYPE_CHECKING:
    from packcore.checks.selects.causes import Cause

_ANSWERS_A_JOB = 250
_SUSPECT_SHARE = 0.9
_SUSPECT_ANSWERS = 3


@dataclass(frozen=True)
class Group:
    students: tuple[str, ...]
    """The first wrote `text`."""
    text: str
    """The shortest of the group's answers."""
    findings: Findings
    """On that answer, with counterexamples."""
    only_on_generated: bool
    """It passes on the sample and the author's data, so it may rest on something that the author takes for granted."""
    cause: "Cause | None"


@dataclass(frozen=True)
class Grouping:
    verdicts: dict[str, Verdict]
    """By student."""
    groups: list[Group]
    """Largest first."""

    @property
    def suspects_reference(self) -> bool:
        """When nearly everyone is wrong, it is more likely that the reference is."""
        counts = Counter(self.verdicts.values())
        ran = counts[Verdict.FAILED] + counts[Verdict.PASSED]
        return ran >= _SUSPECT_ANSWERS and counts[Verdict.FAILED] > _SUSPECT_SHARE * ran


class _Conduct(NamedTuple):
    behaviour: str
    cause: "Cause | None" = None


_UNWATCHED = _Conduct("")
"""Scripts are not watched on a sweep: what the checks said of them has to do."""


def grouped(exam: Exam, answers: Mapping[str, str], workers: Workers) -> Grouping:
    """`answers` are texts by student."""
    texts = list(dict.fromkeys(answers.values()))
    findings = dict(zip(texts, mark_texts(exam, texts, workers), strict=True))
    verdicts = {student: overall(findings[text].values()).verdict for student, text in answers.items()}
    failed = [student for student, verdict in verdicts.items() if verdict == Verdict.FAILED]
    conducts = _conducts(exam, list(dict.fromkeys(answers[student] for student in failed)), workers)
    alike: dict[object, list[str]] = defaultdict(list)
    for student in sorted(failed, key=lambda student: (len(answers[student]), student)):
        text = answers[student]
        alike[tuple(findings[text].values()), conducts.get(text, _UNWATCHED).behaviour].append(student)
    members = sorted(alike.values(), key=lambda students: (-len(students), students[0]))
    shown = [answers[students[0]] for students in members]
    groups = [
        Group(tuple(students), text, found, _only_on_generated(exam, found), conducts.get(text, _UNWATCHED).cause)
        for students, text, found in zip(members, shown, mark_texts(exam, shown, workers, explain=True), strict=True)
    ]
    return Grouping(verdicts, groups)


def _conducts(exam: Exam, texts: list[str], workers: Workers) -> dict[str, _Conduct]:
    if exam.generated.materialization.kind != "select":
        return {}
    conducts: dict[str, _Conduct] = {}
    shares = (texts[start : start + _ANSWERS_A_JOB] for start in range(0, len(texts), _ANSWERS_A_JOB))
    for job in [workers.submit(_watch, exam, share) for share in shares]:
        try:
            conducts |= outcome(job)
        except Rejected:
            continue
    return conducts


def _watch(exam: Exam, texts: Sequence[str]) -> dict[str, _Conduct]:
    """The job itself. The engine is imported only in workers."""
    from packcore.checks.selects.causes import Causes
    from packcore.checks.selects.judge import Judge
    from packcore.engine.ddl.lookup import mentioned

    judge = Judge(exam.prepared)
    observer, known, conducts = judge.observer, dict[object, _Conduct](), {}
    reference = judge.observed(judge.materialization.solution_sql)
    right = observer.behaviour(reference)
    causes = Causes(observer.batch.databases, judge.sample.dump(), judge.schema)
    for text in texts:
        try:
            query = judge.observed(text)
        except Rejected:  # only a real server could run it
            continue
        behaviour = observer.behaviour(query)
        if (key := (behaviour, query.keeps_order)) not in known:
            failing = [number for number, (own, due) in enumerate(zip(behaviour, right, strict=False)) if own != due]
            names = mentioned(*reference.query.written, *query.query.written)
            known[key] = _Conduct(digest(key), causes.of(failing, names))
        conducts[text] = known[key]
    return conducts


def _only_on_generated(exam: Exam, findings: Findings) -> bool:
    failed = (check for check in exam.checks if findings[check.name].verdict == Verdict.FAILED)
    return all(map(exam.generated.materialization.is_on_generated, failed))
