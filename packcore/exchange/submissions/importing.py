"""Places a delivery's answers in `homework/`, and accounts for everything else in it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path

from packcore.engine.as_typed import is_unclear
from packcore.exchange.people import Person, Unmatched, match, name_key, own_folder
from packcore.exchange.submissions.archives import Files, Unpacking
from packcore.exchange.submissions.delivery import Delivery, Submission
from packcore.exchange.submissions.platforms import read_delivery
from packcore.exchange.submissions.student_folder import Placement, Slot, StudentFolder
from packcore.faults import Refusal, counted
from packcore.grading.course import Course
from packcore.grading.homework.handing_in import homework_lock
from packcore.grading.homework.pile import Homework, read_pile
from packcore.grading.homework.sorting import UNPLACED, Sorted, Sorter
from packcore.grading.roster import folded
from packcore.pack.pack import Pack


@dataclass(frozen=True)
class Choices:
    sheet: Path | None = None
    zone: tzinfo | None = None
    at: datetime | None = None
    """For submissions without a time that can be trusted."""
    late_at: datetime | None = None
    """For those that the platform only marks as late."""
    supersede: bool = False
    is_dry: bool = False


@dataclass
class Account:
    platform: str
    students: set[str] = field(default_factory=set)
    placements: Counter[Placement] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    """Files that hold no answer."""
    unplaced: list[str] = field(default_factory=list)
    """What the teacher must see to before the grades are right."""


def import_submissions(course: Course, pack: Pack, source: Path, choices: Choices) -> Account:
    sorter = Sorter(pack)
    delivery = read_delivery(source, choices.sheet, choices.zone, course.roster or {}, sorter)
    for submission in delivery.submissions:
        _date(submission, choices)
    account = Account(delivery.platform, notes=list(_notes(delivery, choices)), unused=delivery.unused)
    account.unplaced += [f"{what}: {why}" for what, why in delivery.unplaced.items()]
    with homework_lock(course):
        held: dict[str, list[Homework]] = defaultdict(list)
        for homework in read_pile(course, pack).homeworks:
            held[folded(homework.student)].append(homework)
        for student, submissions in _by_student(delivery, course, account).items():
            try:
                folder = StudentFolder(course, pack, student, held[folded(student)], choices.is_dry)
                for submission in submissions:
                    _Placing(folder, sorter, choices.supersede, account).place(submission)
                folder.close()
            except Refusal as refusal:
                account.unplaced.append(str(refusal))
    return account


def _date(submission: Submission, choices: Choices) -> None:
    at = (choices.late_at if submission.is_late else None) or choices.at
    if at and submission.is_history and submission.states:
        submission.states = {at: submission.states.popitem()[1]}
    elif at:
        submission.states = {when or at: files for when, files in submission.states.items()}


def _notes(delivery: Delivery, choices: Choices) -> Iterator[str]:
    if not choices.at:
        yield from delivery.notes
    if undated := [one for one in delivery.submissions if None in one.states]:
        yield f"No time is known for {counted(len(undated), 'submission')}: never late. {delivery.how_to_date}"
    if not choices.late_at and (late := [str(one.person) for one in delivery.submissions if one.is_late]):
        yield f"{delivery.platform} marks these as late, but not how late: {', '.join(late)}. Give --late-at."


def _by_student(delivery: Delivery, course: Course, account: Account) -> dict[str, list[Submission]]:
    people = list(dict.fromkeys([*(one.person for one in delivery.submissions), *delivery.classmates]))
    students = _own_folders(people) if course.roster is None else match(people, course.roster)
    found = defaultdict(list)
    for submission in delivery.submissions:
        student = students[submission.person]
        if isinstance(student, Unmatched):
            step = "Give --worksheet, or put their name, email or id in roster.csv."
            account.unplaced.append(f"{submission.person}: {student.reason} {step}")
        else:
            found[student].append(submission)
    return found


def _own_folders(people: list[Person]) -> dict[Person, str | Unmatched]:
    names = Counter(name_key(person.name) for person in people)
    return {one: own_folder(one, names[name_key(one.name)] > 1 and one.name not in one.keys) for one in people}


@dataclass
class _Placing:
    folder: StudentFolder
    sorter: Sorter
    supersede: bool
    account: Account

    def place(self, submission: Submission) -> None:
        unpacking, states = Unpacking(), list(submission.states.items())
        before = Sorted()
        for at, packed in states:
            is_final = not submission.is_history or at == states[-1][0]
            files = unpacking.opened(packed) if is_final else packed
            found = self.sorter.sort(files)
            self._put_changes(found, before, at, submission.is_history)
            before = found
            if is_final:
                unsettled = {name: files[name] for name in sorted(found.unsettled)}
                self._put_notes(found, unsettled, _since(unsettled, states) if submission.is_history else at)
                self.account.unused += [self._of(name) for name in found.problems.keys() - found.unsettled]
        self.account.unplaced += [self._of(f"{name}: {why}") for name, why in unpacking.refused.items()]
        if self.folder.student not in self.account.students:
            self.account.notes.append(self._of("No answer is among their files."))

    def _put_changes(self, found: Sorted, before: Sorted, at: datetime | None, is_history: bool) -> None:
        """A repository starts with empty files, which answer nothing."""
        for task, content in sorted(found.told.items() - before.told.items()):
            if not is_history or is_unclear(content) or self.sorter.has_code(content):
                self._put(Slot(task, is_rows=False), content, at)
        for task, content in sorted(found.rows.items() - before.rows.items()):
            self._put(Slot(task, is_rows=True), content, at)

    def _put_notes(self, found: Sorted, unsettled: Files, at: datetime | None) -> None:
        slots = {task: Slot(task, is_rows=False) for task in found.disputed}
        basis = b"\0".join(unsettled.values())
        placements = {self._put(slot, found.answers[task], at, basis) for task, slot in slots.items()}
        if placements - {Placement.KNOWN}:
            self.folder.keep(unsettled, at)
        waiting = defaultdict(list)
        for task in filter(lambda task: self.folder.awaits_teacher(slots[task]), slots):
            waiting[found.disputed[task]].append(task)
        for reason, tasks in waiting.items():
            step = f"Not scored until you sort out {UNPLACED}/ in their folder."
            self.account.unplaced.append(self._of(f"{', '.join(tasks)}: {reason} {step}"))

    def _put(self, slot: Slot, content: bytes, at: datetime | None, basis: bytes = b"") -> Placement:
        placement = self.folder.put(slot, content, at, self.supersede, basis)
        self.account.students.add(self.folder.student)
        self.account.placements[placement] += not is_unclear(content)
        if placement is Placement.CLASH:
            step = "If this one is newer, add --supersede, which keeps both."
            self.account.unplaced.append(
                self._of(f"{slot.file}: Another answer is there, and no time parts them. {step}")
            )
        return placement

    def _of(self, text: str) -> str:
        return f"{self.folder.student}: {text}"


def _since(files: Files, states: list[tuple[datetime | None, Files]]) -> datetime | None:
    """When they last changed."""
    since = states[-1][0]
    for at, earlier in reversed(states):
        if not files.items() <= earlier.items():
            break
        since = at
    return since
