"""What the last build found. Reading it changes nothing, and refuses if the sources have moved on since."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from packcore.depot.passport import Kind
from packcore.depot.sketch import open_sketch
from packcore.depot.store import Depot
from packcore.exchange.people import names_in
from packcore.faults import Fault, Refusal
from packcore.grading.checking.ledger import Ledger, read_ledger
from packcore.grading.checking.marks import Mark
from packcore.grading.course import Course
from packcore.grading.roster import Roster, folded
from packcore.grading.scoring.credit import fingerprint
from packcore.grading.scoring.gradebook import Summary, summary_of
from packcore.grading.scoring.standings import Column, Standings, todays_standings
from packcore.pack.approval import require_approval
from packcore.pack.pack import Pack
from packcore.verdict import Verdict


class CountedAnswer(NamedTuple):
    """The version that counts."""

    text: str
    fingerprint: str
    """What an override quotes."""
    marks: tuple[Mark, ...]


@dataclass(frozen=True, eq=False)
class Built:
    course: Course
    standings: Standings
    summary: Summary
    answers: dict[tuple[str, str], dict[str, CountedAnswer]]
    """By pack and task, then by student."""
    exam_hashes: dict[tuple[str, str], str]
    handed_in: dict[str, set[str]]
    """By pack, the folded names of those who have any answer, even one that came too late to count."""

    @cached_property
    def roster(self) -> Roster:
        """A course that has none knows its students by their folders alone."""
        return self.course.roster or {student: {} for student in self.standings.students}

    @cached_property
    def answered(self) -> list[Pack]:
        """The packs that anyone has handed in anything for. The others are not due yet, and are nobody's zero."""
        return [pack for pack in self.course.graded if self._is_tried(pack)]

    def name_of(self, student: str) -> str:
        return next((name for name in names_in(self.roster[student]) if name and name != student), "")

    def pack(self, name: str) -> Pack:
        found = self.course.pack(name)
        require_approval(found)
        if name not in (pack.name for pack in self.answered):
            problem = "It holds no answer that counts, so every grade would be a zero. Run `packcore import`."
            raise Refusal(Fault(self.course.homework_folder(name), "", problem))
        return found

    def _is_tried(self, pack: Pack) -> bool:
        scores = (score for task in pack.tasks for score in self.standings.columns[pack.name, task].scores)
        return any(score.verdict != Verdict.MISSING or score.score for score in scores)


def read_built(course: Course) -> Built:
    standings = todays_standings(course)
    answers, hashes, handed_in = {}, {}, {pack.name: set[str]() for pack in course.graded}
    with open_sketch(course.root) as depot:
        for place, column in standings.columns.items():
            stored, exam = depot.get(Kind.LEDGER.id(*place)), depot.passport(Kind.MATERIALIZATION.id(*place))
            if stored is None or stored.passport != column.ledger:
                raise Refusal(Fault(course.packs[place[0]].folder, "", "It is being graded. Wait for doit to end."))
            ledger = read_ledger(stored)
            answers[place], hashes[place] = _answers(depot, place, ledger, column), exam.hash if exam else ""
            handed_in[place[0]].update(map(folded, ledger.answers))
        return Built(course, standings, summary_of(depot, course, standings), answers, hashes, handed_in)


def _answers(depot: Depot, place: tuple[str, str], ledger: Ledger, column: Column) -> dict[str, CountedAnswer]:
    solutions, scores = depot.under(Kind.SOLUTION.id(*place)), {folded(one.student): one for one in column.scores}
    answers = {}
    for student, versions in ledger.answers.items():
        score = scores[folded(student)]
        for marked in (marked for marked in versions if marked.version == score.version):
            text = solutions[Kind.SOLUTION.id(*place, student, marked.version)].body
            answers[score.student] = CountedAnswer(text, fingerprint(versions), marked.marks)
    return answers
