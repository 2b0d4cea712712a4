"""Gives a task, its materialization and its checks their passports."""

from packcore.checks.exam import Exam
from packcore.depot.passport import Kind, Passport
from packcore.depot.store import Depot, Entry
from packcore.faults import Refusal
from packcore.pack.pack import Pack


def is_registered(depot: Depot, pack: Pack, exam: Exam) -> bool:
    stored = depot.get(Kind.MATERIALIZATION.id(pack.name, exam.generated.materialization.task_id))
    return stored is not None and stored.passport.hash == exam.hash


def register(depot: Depot, pack: Pack, exam: Exam) -> None:
    place = pack.name, exam.generated.materialization.task_id
    with depot.transaction():
        body = {"checks": [check.name for check in exam.checks]}
        made = depot.put([Entry(Kind.MATERIALIZATION.id(*place), body, _sources(depot, pack, place[1]), exam.hash)])
        depot.put(
            Entry(Kind.CHECK.id(*place, check.name), check.model_dump(mode="json"), made, exam.hash_of(check))
            for check in exam.checks
        )


def register_fault(depot: Depot, pack: Pack, task_id: str, refusal: Refusal) -> None:
    """The task's answers become `internal`, whatever results they had."""
    body = {"checks": [], "fault": str(refusal)}
    depot.put([Entry(Kind.MATERIALIZATION.id(pack.name, task_id), body, _sources(depot, pack, task_id))])


def checks_of(depot: Depot, pack: Pack, task_id: str) -> list[Passport]:
    """Today's checks: one that the materialization no longer lists is an orphan."""
    made = depot.get(Kind.MATERIALIZATION.id(pack.name, task_id))
    passports = depot.passports(Kind.CHECK.id(pack.name, task_id))
    return [passports[Kind.CHECK.id(pack.name, task_id, name)] for name in (made.body["checks"] if made else ())]


def _sources(depot: Depot, pack: Pack, task_id: str) -> list[Passport]:
    sources = [
        Entry(Kind.DOMAIN.id(pack.name), None, hash=pack.domain.content_hash),
        Entry(Kind.TASK.id(pack.name, task_id), None, hash=pack.tasks[task_id].source_hash),
    ]
    if pack.solutions[task_id].reference:
        sources.append(Entry(Kind.REFERENCE.id(pack.name, task_id), None, hash=pack.solutions[task_id].hash))
    return depot.put(sources)
