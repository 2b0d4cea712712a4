"""Gives a task, its materialization and its checks their passports."""

from collections.abc import Iterator
from typing import TypedDict

from packcore.checks.exam import Exam
from packcore.depot.passport import Kind, Passport
from packcore.depot.store import Depot, Entry
from packcore.digest import digest
from packcore.faults import Refusal
from packcore.grading.checking.rules import call_of
from packcore.grading.checking.student_rows import exam_on
from packcore.grading.course import Course
from packcore.pack.generated import fresh_generated, inputs_hash
from packcore.pack.pack import Pack


class Made(TypedDict):
    """The body of a Materialization."""

    checks: list[str]
    generated: list[str]
    """Those of the checks that use none of the author's data."""
    footing: str
    """A hash of what every further check stands on: the engine, the limits, the reference and the sample."""
    fault: str | None


def exam_of(course: Course, pack: Pack, task: str) -> Exam:
    """Refuses if the task's generated files are stale."""
    return Exam(pack.domain, fresh_generated(pack, task), course.settings.limits, course.settings.postgres_url_env)


def is_registered(depot: Depot, pack: Pack, exam: Exam) -> bool:
    return depot.holds(Kind.MATERIALIZATION.id(pack.name, exam.generated.materialization.task_id), _hash(pack, exam))


def register(depot: Depot, pack: Pack, exam: Exam) -> None:
    place = pack.name, exam.generated.materialization.task_id
    on_no_rows = exam_on(exam, "")
    footing = [on_no_rows.hash_of(check) for check in on_no_rows.checks or exam.checks]
    body = Made(checks=[c.name for c in exam.checks], generated=on_generated(exam), footing=digest(footing), fault=None)
    with depot.transaction():
        made = depot.put(
            [Entry(Kind.MATERIALIZATION.id(*place), body, sources(depot, pack, place[1]), _hash(pack, exam))]
        )
        depot.put(
            Entry(Kind.CHECK.id(*place, check.name), check.model_dump(mode="json"), made, exam.hash_of(check))
            for check in exam.checks
        )


def register_fault(depot: Depot, pack: Pack, task: str, refusal: Refusal) -> None:
    """The task's answers become `internal`. Their results are kept, for when the fault is mended."""
    body = made_of(depot, pack, task) | {"fault": str(refusal)}
    depot.put([Entry(Kind.MATERIALIZATION.id(pack.name, task), body, sources(depot, pack, task))])


def forget_materialization(depot: Depot, pack: Pack, task: str) -> None:
    """It keeps the names of its checks, so that a clean does not take them for orphans."""
    if depot.passport(id := Kind.MATERIALIZATION.id(pack.name, task)):
        depot.put([Entry(id, made_of(depot, pack, task), hash="forgotten")])


def made_of(depot: Depot, pack: Pack, task: str) -> Made:
    stored = depot.get(Kind.MATERIALIZATION.id(pack.name, task))
    unmade = Made(checks=[], generated=[], footing="", fault=f"{pack.name}:{task} is not materialized. Run doit.")
    return stored.body if stored else unmade


def on_generated(exam: Exam) -> list[str]:
    return [check.name for check in exam.checks if exam.generated.materialization.is_on_generated(check)]


def register_rules(depot: Depot, course: Course, pack: Pack, task: str) -> None:
    """A rule's weight and section are not in its check's hash: they change scores, and no result."""
    made, footing = depot.passport(Kind.MATERIALIZATION.id(pack.name, task)), made_of(depot, pack, task)["footing"]
    for name, rule in course.terms[pack.name, task].rules.items():
        call, id = call_of(course, rule), Kind.CHECK.id(pack.name, task, name)
        if made and not isinstance(call, str):
            code = depot.put([Entry(Kind.CHECKER.id(call.checker.name), None, hash=call.checker.hash)])
            body = {"checker": call.checker.name, "args": call.args, "section": rule.section}
            depot.put([Entry(id, body, [*code, made], digest([call.hash, footing]))])


def rule_faults(course: Course, pack: Pack, task: str) -> Iterator[str]:
    calls = (call_of(course, rule) for rule in course.terms[pack.name, task].rules.values())
    return (call for call in calls if isinstance(call, str))


def sources(depot: Depot, pack: Pack, task: str) -> list[Passport]:
    entries = [
        Entry(Kind.DOMAIN.id(pack.name), None, hash=pack.domain.content_hash),
        Entry(Kind.TASK.id(pack.name, task), None, hash=pack.tasks[task].source_hash),
    ]
    if pack.solutions[task].reference:
        entries.append(Entry(Kind.REFERENCE.id(pack.name, task), None, hash=pack.solutions[task].hash))
    return depot.put(entries)


def _hash(pack: Pack, exam: Exam) -> str:
    """The facts and the alts are in it, since they decide which of the students' rows are used."""
    return digest([exam.hash, inputs_hash(pack, exam.generated.materialization.task_id)])
