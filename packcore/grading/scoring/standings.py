"""Everyone's scores. They are worked out in full, and only from results that today's sources call for."""

from dataclasses import dataclass, field
from typing import NamedTuple

from packcore.depot.passport import Kind, Passport
from packcore.depot.sketch import open_sketch
from packcore.depot.store import Depot
from packcore.faults import Fault, Refusal
from packcore.grading.checking import ledger
from packcore.grading.checking.registry import exam_of, is_registered, made_of
from packcore.grading.course import Course
from packcore.grading.homework.collection import is_collected
from packcore.grading.homework.pile import read_pile
from packcore.grading.roster import folded
from packcore.grading.scoring import totals
from packcore.grading.scoring.credit import TaskScorer, fingerprint
from packcore.grading.scoring.formulas import Formulas
from packcore.grading.scoring.scores import FinalScore, TaskScore, UserScore
from packcore.pack.approval import require_approval
from packcore.pack.pack import Pack


class Standing(NamedTuple):
    tasks: list[TaskScore]
    packs: list[UserScore]
    final: FinalScore


class Column(NamedTuple):
    """One task's scores, for everyone."""

    ledger: Passport
    scores: list[TaskScore]


@dataclass
class Standings:
    students: dict[str, Standing] = field(default_factory=dict)
    columns: dict[tuple[str, str], Column] = field(default_factory=dict)
    fingerprints: dict[tuple[str, str, str], str] = field(default_factory=dict)
    """Of the answers that have an override, by pack, task and student."""
    notes: list[str] = field(default_factory=list)


def todays_standings(course: Course) -> Standings:
    """The scores of the last build. Refuses if a build would now check anything. Changes nothing."""
    for name in filter(course.has_homework, course.unreadable):
        raise course.unreadable[name]
    for name in filter(course.has_homework, course.packs):
        require_approval(course.packs[name])
    with open_sketch(course.root) as depot:
        for pack in course.graded:
            tasks = (task for task in pack.tasks if course.needs_data(pack, task))
            is_made = all(_is_made(depot, course, pack, task) for task in tasks)
            if not is_made or not is_collected(depot, pack, read_pile(course, pack)):
                raise Refusal(
                    Fault(pack.folder, "", "It, or its homework, has changed since the last build. Run doit.")
                )
        return standings_of(depot, course)


def standings_of(depot: Depot, course: Course) -> Standings:
    standings, formulas, students = Standings(), Formulas(course), students_of(depot, course)
    keys = {student: folded(student) for student in students}
    for pack in course.graded:
        for task in pack.tasks:
            _score_task(standings, depot, course, pack, task, formulas, keys)
    by_pack = {pack.name: [standings.columns[pack.name, task].scores for task in pack.tasks] for pack in course.graded}
    for number, student in enumerate(students):
        tasks, packs = list[TaskScore](), []
        for name, columns in by_pack.items():
            own = [column[number] for column in columns]
            packs.append(formulas.user_score(own, totals.user_score(name, student, own, course.settings)))
            tasks += own
        final = formulas.final_score(packs, totals.final_score(student, packs, course.settings))
        standings.students[student] = Standing(tasks, packs, final)
    return standings


def students_of(depot: Depot, course: Course) -> list[str]:
    """The roster, or without one, everyone who has a folder for any graded pack."""
    if course.roster is not None:
        return list(course.roster)
    collections = filter(None, (depot.get(Kind.COLLECTION.id(pack.name)) for pack in course.graded))
    return one_spelling_each([student for collection in collections for student in collection.body["students"]])


def one_spelling_each(students: list[str]) -> list[str]:
    return sorted({folded(student): student for student in reversed(students)}.values())


def _score_task(
    standings: Standings, depot: Depot, course: Course, pack: Pack, task: str, formulas: Formulas, keys: dict[str, str]
) -> None:
    stored = depot.get(Kind.LEDGER.id(pack.name, task))
    if stored is None or not ledger.is_current(depot, course, pack, task):
        raise Refusal(Fault(pack.folder, task, "Its answers have not been checked as things stand now. Run doit."))
    passport, answers, notes = ledger.read_ledger(stored)
    terms = course.terms[pack.name, task]
    by_key = {keys.get(student) or folded(student): versions for student, versions in answers.items()}
    scorer = TaskScorer(pack.name, task, terms, made_of(depot, pack, task)["generated"], formulas)
    scores = []
    for student, key in keys.items():
        versions = by_key.get(key)
        scores.append(scorer.score(student, versions))
        if key in terms.overrides:
            standings.fingerprints[pack.name, task, student] = fingerprint(versions)
    standings.columns[pack.name, task] = Column(passport, scores)
    standings.notes += notes


def _is_made(depot: Depot, course: Course, pack: Pack, task: str) -> bool:
    """A task that could not be materialized is up to date too: its answers are `internal`."""
    try:
        return is_registered(depot, pack, exam_of(course, pack, task))
    except Refusal:
        return made_of(depot, pack, task)["fault"] is not None
