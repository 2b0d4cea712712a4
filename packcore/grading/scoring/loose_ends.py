"""What in `course.toml` reaches nobody. A mistyped name would otherwise be a wrong grade, in silence."""

from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase

from packcore.depot.passport import Kind
from packcore.depot.store import Depot, Entry
from packcore.digest import digest
from packcore.faults import suggestion
from packcore.grading.checking.registry import made_of
from packcore.grading.course import SETTINGS_FILE, Course
from packcore.grading.roster import folded
from packcore.grading.scoring.credit import CHANGED
from packcore.grading.scoring.standings import Standings
from packcore.grading.scoring.totals import unweighted
from packcore.grading.settings import ForTasks, matches


def setting_faults(depot: Depot, course: Course, students: Collection[str]) -> list[str]:
    found = [*_unmatched(course), *_unknown_students(course, students), *_unknown_checks(depot, course)]
    found += [*_crossed_deadlines(course), *_pack_faults(course)]
    return [f"{SETTINGS_FILE}: {place}: {problem}" for place, problem in found]


def override_notes(depot: Depot, course: Course, standings: Standings) -> Iterator[str]:
    """An override that quotes no fingerprint is held to the answer that the depot first saw under it."""
    for (pack, task, student), answer in standings.fingerprints.items():
        override = course.terms[pack, task].overrides[folded(student)]
        id, hash = Kind.OVERRIDE.id(pack, task, student), digest([override.score, override.reason])
        stored = depot.get(id)
        seen = override.answer or (stored.body if stored and stored.passport.hash == hash else answer)
        depot.put([Entry(id, seen, hash=hash)])
        place = f"{SETTINGS_FILE}: the override of {student}'s {pack}:{task}"
        if override.score > (points := course.terms[pack, task].points):
            yield f"{place}: {override.score:g} is above the task's maximum of {points:g}, and counts as a bonus."
        if seen != answer:
            yield f'{place}: {CHANGED} If it still holds, set answer = "{answer}" in it.'
        elif not override.answer:
            yield f'{place}: Add answer = "{answer}" to it, so that every copy of the course notices a change.'


def _unmatched(course: Course) -> Iterator[tuple[str, str]]:
    settings, names = course.settings, [f"{pack}:{task}" for pack, task in course.terms]
    lists: dict[str, tuple[ForTasks, ...]] = {
        key: getattr(settings, key) for key in ("rules", "credit", "deadlines", "extensions", "reveal")
    }
    for key, entries in lists.items():
        for number, entry in enumerate(entries):
            for pattern in entry.tasks:
                is_unreadable = any(fnmatchcase(pack, pattern.partition(":")[0]) for pack in course.unreadable)
                if pattern != "*" and not is_unreadable and not any(matches(pattern, *place) for place in course.terms):
                    yield f"{key}[{number}].tasks", f'"{pattern}" matches no task. {suggestion(pattern, names)}'
    seen = set()
    for number, override in enumerate(settings.overrides):
        if override.task not in names and override.task.partition(":")[0] not in course.unreadable:
            yield f"overrides[{number}].task", f'There is no task "{override.task}". {suggestion(override.task, names)}'
        if (whose := (override.task, folded(override.student))) in seen:
            yield f"overrides[{number}]", "An earlier override is for the same answer. Keep one."
        seen.add(whose)


def _unknown_students(course: Course, students: Collection[str]) -> Iterator[tuple[str, str]]:
    known = set(map(folded, students))
    step = "" if course.roster is not None else " If they have handed in nothing yet, list the class in roster.csv."
    for key in ("extensions", "overrides") if students else ():
        for number, entry in enumerate(getattr(course.settings, key)):
            if folded(entry.student) not in known:
                problem = f'There is no student "{entry.student}". {suggestion(entry.student, students)}{step}'
                yield f"{key}[{number}].student", problem


def _unknown_checks(depot: Depot, course: Course) -> Iterator[tuple[str, str]]:
    for number, credit in enumerate(course.settings.credit):
        tasks = [(pack, task) for pack in course.graded for task in pack.tasks if credit.covers(pack.name, task)]
        known = {check for pack, task in tasks if credit.weights for check in made_of(depot, pack, task)["checks"]}
        for check in credit.weights if known else ():
            if check not in known:
                yield f"credit[{number}].weights", f'These tasks have no check "{check}". {suggestion(check, known)}'


def _crossed_deadlines(course: Course) -> Iterator[tuple[str, str]]:
    for (pack, task), terms in course.terms.items():
        if any(due.soft and due.hard and due.hard < due.soft for due in (terms.usual, *terms.extended.values())):
            yield "deadlines", f"{pack}:{task} has a hard deadline before its soft one. Move one of them."
        if terms.deadline.penalty_percent and not terms.deadline.soft:
            yield "deadlines", f"{pack}:{task} has a penalty, but no soft deadline for it to start from. Add one."


def _pack_faults(course: Course) -> Iterator[tuple[str, str]]:
    for name in course.settings.packs:
        if name not in course.packs and name not in course.unreadable:
            yield f"packs.{name}", f"There is no such pack. {suggestion(name, course.packs)}"
    for name in unweighted([pack.name for pack in course.graded], course.settings):
        yield f"packs.{name}.weight", "Other packs have a weight, so no percent is known until this has one. Add it."
