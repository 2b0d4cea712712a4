"""`homework/<pack>/`: whose answers these are, to which tasks, and from when."""

import marshal
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from packcore.digest import digest_bytes
from packcore.faults import Fault, Refusal
from packcore.grading.course import Course
from packcore.grading.deadlines import UNDATED, submitted_at
from packcore.grading.homework.sorting import Sorter, is_text
from packcore.grading.roster import folded
from packcore.grading.terms import Terms
from packcore.pack.pack import Pack

ROWS_SUFFIX = ".check.sql"
_MOST_BYTES = 4 * 2**20
"""Past any size limit that can be set, so the rest of a file cannot change its verdict."""
_USUAL_BYTES = 2**14
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass
class Homework:
    """What one student handed in at one time."""

    student: str
    version: str
    answers: dict[str, bytes] = field(default_factory=dict)
    """By task."""
    rows: dict[str, bytes] = field(default_factory=dict)
    """The student's own test rows, by task."""

    @cached_property
    def hash(self) -> str:
        return _hash([self.answers, self.rows])


@dataclass
class Handin:
    """What the class handed in for one task, by student."""

    answers: dict[str, list[Homework]] = field(default_factory=dict)
    """The versions that met the hard deadline, oldest first. The list is empty if none did."""
    rows: dict[str, Homework] = field(default_factory=dict)
    hash: str = ""


@dataclass
class Pile:
    """All that a pack's homework folder holds."""

    terms: dict[str, Terms]
    """By task."""
    students: list[str] = field(default_factory=list)
    homeworks: list[Homework] = field(default_factory=list)
    strays: list[Fault] = field(default_factory=list)
    """What matches no student or task."""

    @cached_property
    def handins(self) -> dict[str, Handin]:
        handins = {task: Handin() for task in self.terms}
        for homework in self.homeworks:
            for task in homework.answers:
                versions = handins[task].answers.setdefault(homework.student, [])
                if self._is_in_time(homework, task):
                    versions.append(homework)
            for task in homework.rows:
                if self._is_in_time(homework, task):
                    handins[task].rows[homework.student] = homework
        for task, handin in handins.items():
            answers = [(one.student, one.version, one.answers[task]) for own in handin.answers.values() for one in own]
            rows = [(one.student, one.version, one.rows[task]) for one in handin.rows.values()]
            handin.hash = _hash([list(handin.answers), answers, rows])
        return handins

    def counted(self) -> dict[str, dict[str, Homework]]:
        """By task and student, the last homework with an answer that met the hard deadline."""
        counted: dict[str, dict[str, Homework]] = defaultdict(dict)
        for task, handin in self.handins.items():
            counted[task] = {student: versions[-1] for student, versions in handin.answers.items() if versions}
        return counted

    def _is_in_time(self, homework: Homework, task: str) -> bool:
        return homework.version == UNDATED or self.terms[task].due(homework.student).admits(homework.version)


_piles: WeakKeyDictionary[Course, dict[str, Pile]] = WeakKeyDictionary()


def read_pile(course: Course, pack: Pack, student: str | None = None) -> Pile:
    """The class's homework as it is now, or one student's. Every file is read: its size and time may hide an edit."""
    return _Reader(course, pack).read(student)


def pile_of(course: Course, pack: Pack, notice: Callable[[Homework], object] = id) -> Pile:
    """The homework as it was when this course was first asked for it, so that a run reads it once.

    `notice` is shown each homework as soon as it is read.
    """
    piles = _piles.setdefault(course, {})
    if pack.name not in piles:
        piles[pack.name] = _Reader(course, pack, notice).read(None)
    return piles[pack.name]


class _Reader:
    def __init__(self, course: Course, pack: Pack, notice: Callable[[Homework], object] = id) -> None:
        self.notice = notice
        self.folder = course.homework_folder(pack.name)
        self.root = course.root
        self.enrolled = course.enrolled
        self.sorter = Sorter(pack)
        self.pile = Pile({task: course.terms[pack.name, task] for task in pack.tasks})
        self.clashes: list[Fault] = []

    def read(self, only: str | None) -> Pile:
        folders: dict[str, str] = {}
        try:
            for entry in self._entries(self.folder) if self.folder.is_dir() else ():
                is_wanted = only is None or folded(entry.name) == folded(only)
                if is_wanted and (student := self._student(entry)):
                    if folders.setdefault(folded(student), entry.name) != entry.name:
                        self._clash(entry, f'"{folders[folded(student)]}" is the same student. Merge the two folders.')
                    self._read_student(student, entry)
        except OSError as error:
            raise Refusal(Fault(Path(error.filename), "", f"{error.strerror}. Check its permissions.")) from error
        if self.clashes:
            raise Refusal(*self.clashes)
        return self.pile

    def _student(self, entry: os.DirEntry[str]) -> str | None:
        if not entry.is_dir():
            self._stray(entry, "Move it into a student's folder.")
        elif _UNPRINTABLE.search(entry.name):
            self._stray(entry, "Its name has a character that cannot be shown. Rename the folder.")
        elif self.enrolled is None:
            return entry.name
        elif folded(entry.name) in self.enrolled:
            return self.enrolled[folded(entry.name)]
        else:
            self._stray(entry, "The roster has no such student. Add them to roster.csv, or rename the folder.")
        return None

    def _read_student(self, student: str, folder: os.DirEntry[str]) -> None:
        listed: dict[str, list[os.DirEntry[str]]] = {UNDATED: []}
        for entry in self._entries(folder):
            if entry.is_dir() and is_version(entry.name):
                listed[entry.name] = list(self._entries(entry))
            else:
                listed[UNDATED].append(entry)
        files = {version: dict(map(_named_text, entries)) for version, entries in listed.items()}
        homeworks = []
        for version, found in self.sorter.sort_versions(files).items():
            homeworks.append(Homework(student, version, found.answers, found.rows))
            for entry in listed[version] if found.problems else ():
                if problem := found.problems.get(_sorted_as(entry.name, entry.is_dir())[0]):
                    self._stray(entry, problem)
        undated, *dated = homeworks
        for task in undated.answers if dated else ():
            if later := next((homework.version for homework in dated if task in homework.answers), None):
                problem = f"This task also has a dated version, {later}/{task}.sql. Date this one too, or remove it."
                self.clashes.append(Fault(Path(folder.path, f"{task}.sql"), "", problem))
        self.pile.students.append(student)
        for homework in homeworks:
            if homework.answers or homework.rows:
                self.pile.homeworks.append(homework)
                self.notice(homework)

    def _entries(self, folder: os.PathLike[str]) -> Iterator[os.DirEntry[str]]:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=attrgetter("name"))
        for entry in entries:
            if entry.is_symlink():
                self._stray(entry, "A link could point at a reference. Replace it with what it points at.")
            elif not entry.name.startswith(".") and entry.name.lower() not in _SYSTEM_FILES:
                yield entry

    def _stray(self, entry: os.DirEntry[str], why: str) -> None:
        shown = _UNPRINTABLE.sub("?", os.path.relpath(entry.path, self.root))
        self.pile.strays.append(Fault(Path(shown), "", f"Not graded. {why}"))

    def _clash(self, entry: os.DirEntry[str], problem: str) -> None:
        self.clashes.append(Fault(Path(entry.path), "", problem))


def is_version(name: str) -> bool:
    try:
        return bool(re.fullmatch(r"\d{8}T\d{6}Z", name) and submitted_at(name))
    except ValueError:
        return False


@lru_cache(maxsize=4096)
def _sorted_as(name: str, is_folder: bool) -> tuple[str, bool]:
    """The name that the sorter is given, and whether it needs the content. A class uses the same few names."""
    return _UNPRINTABLE.sub("?", name) + ("/" if is_folder else ""), is_text(name)


def _named_text(entry: os.DirEntry[str]) -> tuple[str, bytes]:
    name, is_wanted = _sorted_as(entry.name, entry.is_dir())
    return name, _content(entry.path) if is_wanted and entry.is_file() else b""


def _content(path: str) -> bytes:
    """By bare system calls: a file object for each answer costs more than reading it."""
    file = os.open(path, _READ_ONLY)
    try:
        data = os.read(file, _USUAL_BYTES)
        while len(data) < _MOST_BYTES and (more := os.read(file, len(data) + 1)):
            data += more
        return data[:_MOST_BYTES]
    finally:
        os.close(file)


def _hash(contents: list[Any]) -> str:
    """Format 2 is the last that depends on values alone, and it is several times quicker than JSON."""
    return digest_bytes(marshal.dumps(contents, 2))
