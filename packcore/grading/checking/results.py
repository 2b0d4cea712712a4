"""Makes a task's stale CheckResults anew, and stores them as they come, so that a killed run keeps its work."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from packcore.checks.exam import Exam
from packcore.checks.finding import Finding
from packcore.depot.passport import Kind, Passport
from packcore.depot.store import Depot, Entry
from packcore.digest import digest
from packcore.faults import Fault, Refusal
from packcore.grading.checking.docket import Case, Docket
from packcore.grading.checking.ledger import close_ledger, open_ledger
from packcore.grading.checking.marks import Mark
from packcore.grading.checking.panel import Ask, Panel
from packcore.grading.checking.registry import exam_of, is_registered, register_rules
from packcore.grading.checking.student_rows import Vet, Vetted
from packcore.grading.course import Course
from packcore.grading.terms import ROWS_PREFIX
from packcore.pack.pack import Pack

Found = dict[Ask, Finding]
Progress = Callable[[Iterator[Found], int], Iterable[Found]]
"""Wraps the wait for findings, given how many are due."""


class Rechecked(NamedTuple):
    answers: int
    unsettled: dict[str, str]
    """What went wrong on our side, by student."""


def recheck(depot: Depot, course: Course, pack: Pack, task: str, vet: Vet, progress: Progress) -> Rechecked:
    @cache
    def exam() -> Exam:
        if not is_registered(depot, pack, read := exam_of(course, pack, task)):
            raise Refusal(Fault(pack.folder, task, "It changed during the run. Run doit again."))
        return read

    open_ledger(depot, pack, task)
    register_rules(depot, course, pack, task)
    unvetted = unvetted_rows(docket := Docket(depot, course, pack, task))
    for text, vetted in vet(exam(), list(unvetted)) if unvetted else ():
        register_rows(docket, unvetted[text], vetted)

    docket = Docket(depot, course, pack, task)
    done, students = set[str](), set[str]()
    # Twice: which answers meet the further checks is known once they have met the task's own.
    while stale := [(case, check) for case, check in docket.stale() if docket.result_id(case, check) not in done]:
        panel = Panel(course, exam(), docket.terms, docket.rows, course.workers)
        _store(docket, panel, stale, progress)
        done.update(docket.result_id(case, check) for case, check in stale)
        students.update(case.student for case, _ in stale)
    return Rechecked(len(students), close_ledger(docket, course, pack))


def forget_results(depot: Depot, pack: Pack, task: str) -> None:
    depot.drop([Kind.LEDGER.id(pack.name, task), *depot.ids(Kind.CHECK_RESULT.id(pack.name, task))])


def unvetted_rows(docket: Docket) -> dict[str, list[Passport]]:
    """By their text, the students' Rows whose Check is stale."""
    made = docket.depot.passport(Kind.MATERIALIZATION.id(*docket.place))
    unvetted = defaultdict(list)
    for student, version in docket.rows_versions.items():
        rows, check = docket.depot.get(Kind.ROWS.id(*docket.place, student, version)), ROWS_PREFIX + student
        if rows and made and not docket.fault:
            is_current = check in docket.checks and docket.checks[check].passport.is_made_from(rows.passport, made)
            if not is_current or docket.rows[check].fault:
                unvetted[rows.body].append(rows.passport)
    return unvetted


def register_rows(docket: Docket, sources: Iterable[Passport], vetted: Vetted) -> None:
    made = list(filter(None, [docket.depot.passport(Kind.MATERIALIZATION.id(*docket.place))]))
    hash = digest([vetted, docket.made["footing"]])
    docket.depot.put(
        Entry(Kind.CHECK.id(*docket.place, ROWS_PREFIX + rows.place[2]), vetted, [rows, *made], hash)
        for rows in sources
    )


def _store(docket: Docket, panel: Panel, stale: Sequence[tuple[Case, str]], progress: Progress) -> None:
    askers: dict[Ask, list[Case]] = defaultdict(list)
    for case, check in stale:
        askers[Ask(case.history, check)].append(case)
    for found in progress(panel.findings(askers), len(askers)):
        entries = [
            Entry(docket.result_id(case, ask.check), Mark.of(ask.check, finding)[1:], docket.inputs(case, ask.check))
            for ask, finding in found.items()
            for case in askers[ask]
        ]
        docket.results |= {result.passport.id: result for result in docket.depot.store(entries)}
