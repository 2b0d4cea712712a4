"""A student's results, copied field by field. A score's message may quote a sealed run, so it is not among them."""

from contextlib import suppress
from typing import NamedTuple

from packcore.engine.as_typed import is_unclear
from packcore.exchange.built import Built
from packcore.exchange.releases.book import Book
from packcore.exchange.releases.record import TOTAL, Line
from packcore.faults import Refusal
from packcore.grading.deadlines import penalty_percent
from packcore.pack.generated import fresh_generated
from packcore.pack.pack import Pack
from packcore.pack.public import PublicPack, public_pack
from packcore.verdict import Verdict


class TaskResult(NamedTuple):
    verdict: Verdict
    score: float | None
    max_score: float
    answer: str | None
    """None also where a note for the teacher stands in for files that could not be sorted."""
    remarks: tuple[str, ...]
    """From the checkers that the teacher has made public."""
    advice: tuple[str, ...]
    """From those of them that move no score."""
    late_percent: float
    is_overridden: bool
    """The reason is the teacher's own note."""
    is_kept: bool
    is_dropped: bool


class PackResult(NamedTuple):
    pack: PublicPack
    tasks: dict[str, TaskResult]
    score: float | None
    max_score: float


class Results:
    """Of one pack, for one student after another."""

    def __init__(self, built: Built, book: Book) -> None:
        assert book.shelf.pack is not None
        self._built, self._book = built, book
        self.pack = _public(built.course.packs[book.shelf.pack])

    def of(self, student: str) -> PackResult:
        grade, standing = self._book.grades[student], self._built.standings.students[student]
        dropped = next(score.dropped for score in standing.packs if score.pack == self.pack.name)
        versions = {score.task: score.version for score in standing.tasks if score.pack == self.pack.name}
        tasks = {task: self._result(grade[task], versions[task], task in dropped) for task in self.pack.tasks}
        return PackResult(self.pack, tasks, grade[TOTAL].score, grade[TOTAL].max_score)

    def _result(self, line: Line, version: str | None, is_dropped: bool) -> TaskResult:
        place = self.pack.name, line.task
        terms, answer = self._built.course.terms[place], self._built.answers[place].get(line.student)
        public = {check for check, rule in terms.rules.items() if rule.section == "public"}
        marks = [mark for mark in answer.marks if mark.check in public] if answer else []
        # A checker that gives no message is given one with its name in it.
        told = [mark for mark in marks if mark.verdict == Verdict.FAILED and mark.check not in mark.message]
        late = penalty_percent(terms.deadline, terms.due(line.student).lateness(version)) if version else 0
        return TaskResult(
            verdict=Verdict(line.outcome),
            score=line.score,
            max_score=line.max_score,
            answer=answer.text if answer and not is_unclear(answer.text.encode()) else None,
            remarks=tuple(mark.message for mark in told if not terms.is_advice(mark.check)),
            advice=tuple(mark.message for mark in told if terms.is_advice(mark.check)),
            late_percent=0 if line.override or line.is_kept else late,
            is_overridden=bool(line.override),
            is_kept=line.is_kept,
            is_dropped=is_dropped,
        )


def _public(pack: Pack) -> PublicPack:
    """A task that could not be materialized shows its wording alone."""
    generated = {}
    for task in pack.tasks:
        with suppress(Refusal):
            generated[task] = fresh_generated(pack, task)
    return public_pack(pack, generated)
