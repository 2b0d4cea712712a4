"""Depot objects whose sources are gone."""

from collections.abc import Iterator

from packcore.depot.passport import Kind
from packcore.depot.store import Depot
from packcore.grading.course import Course
from packcore.grading.gradebook import GRADEBOOK_ID
from packcore.grading.homework import read_pile
from packcore.grading.registry import checks_of
from packcore.pack.pack import Pack

_INDEXES = (Kind.COLLECTION, Kind.HANDIN, Kind.LEDGER)


def orphans(depot: Depot, course: Course) -> list[str]:
    """Nothing of a pack that cannot be read is an orphan: its sources may only be mistyped."""
    alive = {GRADEBOOK_ID}.union(*(_called_for(depot, course, pack) for pack in course.packs.values()))
    return [id for id in depot.ids() if id not in alive and _pack_of(id) not in course.unreadable]


def drop_orphans(depot: Depot, ids: list[str]) -> None:
    """What vouched for them goes too, so that a source which comes back is noticed."""
    packs = set(map(_pack_of, ids))
    depot.drop([*ids, *(id for id in depot.ids() if id.partition("/")[0] in _INDEXES and _pack_of(id) in packs)])


def _called_for(depot: Depot, course: Course, pack: Pack) -> Iterator[str]:
    yield from (kind.id(pack.name) for kind in (Kind.DOMAIN, Kind.COLLECTION, Kind.REPORT))
    checks = {task: [check.place[-1] for check in checks_of(depot, pack, task)] for task in pack.tasks}
    for task, names in checks.items():
        yield from (kind.id(pack.name, task) for kind in (Kind.TASK, Kind.MATERIALIZATION, Kind.HANDIN, Kind.LEDGER))
        yield from (Kind.CHECK.id(pack.name, task, name) for name in names)
        if pack.solutions[task].reference:
            yield Kind.REFERENCE.id(pack.name, task)
    for homework in read_pile(course, pack).homeworks:
        yield Kind.HOMEWORK.id(pack.name, homework.student, homework.version)
        for task in homework.answers:
            place = pack.name, task, homework.student, homework.version
            yield Kind.SOLUTION.id(*place)
            yield from (Kind.CHECK_RESULT.id(*place, name) for name in checks[task])


def _pack_of(id: str) -> str:
    return id.split("/")[1]
