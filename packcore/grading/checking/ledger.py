"""A task's Ledger says that none of its results is stale, and sums them up, so that scoring opens one object a task."""

from collections.abc import Iterator
from functools import lru_cache
from json import loads
from typing import NamedTuple

from packcore.depot.passport import Kind, Passport
from packcore.depot.store import Depot, Entry, Stored
from packcore.digest import digest
from packcore.grading.checking.docket import Case, Docket
from packcore.grading.checking.marks import Mark, Marked, telling
from packcore.grading.checking.panel import has_run
from packcore.grading.checking.rules import call_of
from packcore.grading.course import Course
from packcore.grading.homework.pile import ROWS_SUFFIX
from packcore.grading.terms import ROWS_PREFIX
from packcore.pack.pack import Pack
from packcore.verdict import Verdict

UNCHECKED = "It has not been checked. Run doit again."
_SETTLED = "settled-"
"""Starts the hash of a Ledger that has nothing to retry."""


class Ledger(NamedTuple):
    passport: Passport
    answers: dict[str, list[Marked]]
    """By student, the versions that may count."""
    notes: list[str]


def is_settled(depot: Depot, course: Course, pack: Pack, task: str) -> bool:
    passport = depot.passport(Kind.LEDGER.id(pack.name, task))
    return passport is not None and passport.hash.startswith(_SETTLED) and is_current(depot, course, pack, task)


def is_current(depot: Depot, course: Course, pack: Pack, task: str) -> bool:
    """Whether it was made from today's handin, materialization and rules."""
    passport = depot.passport(Kind.LEDGER.id(pack.name, task))
    return (
        passport is not None
        and passport.is_made_from(*_inputs(depot, pack, task))
        and passport.hash.endswith(_rules_hash(course, pack, task))
    )


def open_ledger(depot: Depot, pack: Pack, task: str) -> None:
    depot.drop([Kind.LEDGER.id(pack.name, task)])


def close_ledger(docket: Docket, course: Course, pack: Pack) -> dict[str, str]:
    """Returns what went wrong on our side, by student. A class has few distinct outcomes, so each is stored once."""
    task = docket.place[1]
    outcomes: dict[tuple[Mark, ...], int] = {}
    answers: dict[str, list[object]] = {student: [] for student in docket.versions}
    unsettled: dict[str, str] = {}
    for case in docket.cases:
        marks, checked_at = _marks(docket, case)
        number = outcomes.setdefault(marks, len(outcomes))
        answers[case.student].append((case.version, case.solutions[-1].passport.hash, number, checked_at))
        if causes := [mark.message for mark in marks if mark.verdict == Verdict.INTERNAL]:
            unsettled[case.student] = causes[0]
    body = {"outcomes": list(outcomes), "answers": answers, "notes": list(_notes(docket))}
    hash = ("" if unsettled else _SETTLED) + digest(body) + _rules_hash(course, pack, task)
    docket.depot.put([Entry(Kind.LEDGER.id(*docket.place), body, _inputs(docket.depot, pack, task), hash)])
    return unsettled


def read_ledger(stored: Stored) -> Ledger:
    body = stored.body
    outcomes = [
        tuple(Mark(check, Verdict(verdict), rating, message) for check, verdict, rating, message in marks)
        for marks in body["outcomes"]
    ]
    answers = {
        student: [Marked(version, hash, outcomes[number], checked_at) for version, hash, number, checked_at in own]
        for student, own in body["answers"].items()
    }
    return Ledger(stored.passport, answers, body["notes"])


def _marks(docket: Docket, case: Case) -> tuple[tuple[Mark, ...], int | None]:
    if docket.fault:
        return (Mark("materialization", Verdict.INTERNAL, 0, docket.fault),), None
    results = docket.called_for(case)
    marks = [_mark(check, result and result.json) for check, result in results.items()]
    if docket.rule_fault and has_run(mark.verdict for mark in marks):
        marks.append(Mark("rules", Verdict.INTERNAL, 0, docket.rule_fault))
    return telling(marks), max((result.made_at for result in results.values() if result), default=None)


@lru_cache(maxsize=1024)
def _mark(check: str, result: str | None) -> Mark:
    verdict, rating, message = loads(result) if result else (Verdict.INTERNAL, 0, UNCHECKED)
    return Mark(check, Verdict(verdict), rating, message)


def _notes(docket: Docket) -> Iterator[str]:
    pack, task = docket.place
    for check, vetted in () if docket.fault else docket.rows.items():
        if vetted.refusal:
            student = check.removeprefix(ROWS_PREFIX)
            yield f"homework/{pack}/{student}: {task}{ROWS_SUFFIX}: Not used. {vetted.refusal}"


def _inputs(depot: Depot, pack: Pack, task: str) -> list[Passport]:
    return list(
        filter(None, (depot.passport(kind.id(pack.name, task)) for kind in (Kind.HANDIN, Kind.MATERIALIZATION)))
    )


def _rules_hash(course: Course, pack: Pack, task: str) -> str:
    """Of all in `course.toml` and `checkers/` that decides which results are called for."""
    terms = course.terms[pack.name, task]
    calls = [
        (name, rule.section, call if isinstance(call, str) else [call.checker.name, call.hash])
        for name, rule in terms.rules.items()
        for call in [call_of(course, rule)]
    ]
    return digest([calls, terms.student_checks, terms.credit.version, terms.credit.by_hand])
