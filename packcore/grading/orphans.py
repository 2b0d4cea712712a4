"""Depot objects whose sources are gone."""

from collections.abc import Collection, Iterator

from packcore.depot.passport import Kind, kind_of
from packcore.depot.store import Depot, Entry
from packcore.grading.checking.registry import made_of
from packcore.grading.checking.rules import call_of, functions_in, has_unreadable_checkers
from packcore.grading.course import Course
from packcore.grading.homework.pile import Pile, pile_of
from packcore.grading.roster import folded
from packcore.grading.scoring.gradebook import GRADEBOOK_ID
from packcore.grading.terms import ROWS_PREFIX
from packcore.pack.pack import Pack

_OF_THE_COURSE = (Kind.CHECKER, Kind.FINAL_SCORE, Kind.POLICY, Kind.GRADEBOOK, Kind.RECORD)
_VOUCHING = (Kind.COLLECTION, Kind.HANDIN, Kind.LEDGER, Kind.SHEET)


def orphans(depot: Depot, course: Course) -> list[str]:
    """Nothing is an orphan for a source that is there but cannot be read: it may only be mistyped."""
    piles = {name: pile_of(course, pack) for name, pack in course.packs.items()}
    names = course.roster if course.roster is not None else [name for pile in piles.values() for name in pile.students]
    students = set(map(folded, names))
    alive = {name: _Alive(depot, course, course.packs[name], pile, students) for name, pile in piles.items()}

    def is_alive(id: str) -> bool:
        _, pack, *place = id.split("/")
        return pack in course.unreadable or (pack in alive and alive[pack].has(kind_of(id), place))

    found = [id for kind in Kind if kind not in _OF_THE_COURSE for id in depot.ids(kind) if not is_alive(id)]
    if course.roster is not None or not course.unreadable:
        found += [id for id in depot.ids(Kind.FINAL_SCORE) if folded(id.partition("/")[2]) not in students]
    if not has_unreadable_checkers(course):
        defined = {f"{name}.{one}" for name, source in course.checkers.items() for one in functions_in(source)}
        found += [id for id in depot.ids(Kind.CHECKER) if id.partition("/")[2] not in defined]
    return sorted(found, key=lambda id: (kind_of(id).level, id))


def drop_orphans(depot: Depot, ids: Collection[str]) -> None:
    """What vouched for them is voided, so that a source which comes back is noticed."""
    packs = {id.split("/")[1] for id in ids if kind_of(id) not in _OF_THE_COURSE}
    places = (id.split("/")[1:] for id in ids if kind_of(id) in (Kind.SOLUTION, Kind.ROWS))
    homeworks = {Kind.HOMEWORK.id(pack, student, version) for pack, _, student, version in places}
    with depot.transaction():
        depot.drop(ids)
        depot.put([Entry(id, None, hash="cleaned") for id in homeworks if depot.passport(id)])
        depot.drop([id for kind in _VOUCHING for id in depot.ids(kind) if id.split("/")[1] in packs])
        depot.drop([GRADEBOOK_ID] if ids else [])


class _Alive:
    """What one pack's sources still call for. Results of versions that do not count are kept: a deadline may move."""

    def __init__(self, depot: Depot, course: Course, pack: Pack, pile: Pile, students: set[str]) -> None:
        self.pack, self.terms, self.students = pack, pile.terms, students
        self.homeworks = {(homework.student, homework.version): homework for homework in pile.homeworks}
        self.checks = {
            task: {*made_of(depot, pack, task)["checks"], *_rules(course, pack, task)} for task in pack.tasks
        }
        for homework in pile.homeworks:
            for task in homework.rows:
                if self.terms[task].student_checks != "nobody":
                    self.checks[task].add(ROWS_PREFIX + homework.student)

    def has(self, kind: Kind, place: list[str]) -> bool:
        if kind == Kind.HOMEWORK:
            return (place[0], place[1]) in self.homeworks
        if kind == Kind.USER_SCORE:
            return folded(place[0]) in self.students
        return not place or (place[0] in self.pack.tasks and self._task_has(kind, *place))

    def _task_has(self, kind: Kind, task: str, *place: str) -> bool:
        match kind, place:
            case Kind.REFERENCE, _:
                return self.pack.solutions[task].reference is not None
            case Kind.CHECK, (check,):
                return check in self.checks[task]
            case Kind.SOLUTION | Kind.ROWS, (student, version):
                homework = self.homeworks.get((student, version))
                return homework is not None and task in (homework.rows if kind == Kind.ROWS else homework.answers)
            case Kind.CHECK_RESULT, (student, version, check):
                is_anothers = check.startswith(ROWS_PREFIX) and check != ROWS_PREFIX + student
                is_tried = check in self.checks[task] and (
                    not is_anothers or self.terms[task].student_checks == "everyone"
                )
                return is_tried and self._task_has(Kind.SOLUTION, task, student, version)
            case Kind.TASK_SCORE, (student,):
                return folded(student) in self.students
            case Kind.OVERRIDE, (student,):
                return folded(student) in self.terms[task].overrides
        return True


def _rules(course: Course, pack: Pack, task: str) -> Iterator[str]:
    for name, rule in course.terms[pack.name, task].rules.items():
        if not isinstance(call_of(course, rule), str) or has_unreadable_checkers(course):
            yield name
