"""`homework/<pack>/`: whose answers these are, to which tasks, and from when."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from packcore.digest import digest, digest_bytes
from packcore.faults import Fault, Refusal, suggestion
from packcore.grading.course import Course
from packcore.grading.roster import folded
from packcore.pack.pack import Pack

UNDATED = "undated"
VERSION_FORMAT = "%Y%m%dT%H%M%SZ"
_MOST_BYTES = 4 * 2**20
"""Past any size limit that can be set, so the rest of a file cannot change its verdict."""
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


@dataclass
class Homework:
    """What one student handed in at one time."""

    student: str
    version: str
    answers: dict[str, bytes] = field(default_factory=dict)
    """By task."""

    @property
    def hash(self) -> str:
        return digest({task: digest_bytes(data) for task, data in self.answers.items()})


@dataclass
class Pile:
    """All that a pack's homework folder holds."""

    students: list[str] = field(default_factory=list)
    homeworks: list[Homework] = field(default_factory=list)
    strays: list[Fault] = field(default_factory=list)
    """What matches no student or task."""

    def counted(self) -> dict[str, dict[str, Homework]]:
        """By task and student, the homework whose answer is graded: the latest."""
        counted: dict[str, dict[str, Homework]] = defaultdict(dict)
        for homework in self.homeworks:
            for task in homework.answers:
                counted[task][homework.student] = homework
        return counted


def read_pile(course: Course, pack: Pack) -> Pile:
    return _Reader(course, pack).read()


class _Reader:
    def __init__(self, course: Course, pack: Pack) -> None:
        self.folder = course.homework_folder(pack.name)
        self.pack = pack
        self.enrolled = None if course.roster is None else {folded(student): student for student in course.roster}
        self.tasks = {folded(f"{task}.sql"): task for task in pack.tasks}
        self.pile = Pile()
        self.clashes: list[Fault] = []

    def read(self) -> Pile:
        folders: dict[str, str] = {}
        try:
            for entry in self._entries(self.folder) if self.folder.is_dir() else ():
                if student := self._student(entry):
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
        elif self.enrolled is None:
            return entry.name
        elif folded(entry.name) in self.enrolled:
            return self.enrolled[folded(entry.name)]
        else:
            self._stray(entry, "The roster has no such student. Add them to roster.csv, or rename the folder.")
        return None

    def _read_student(self, student: str, folder: os.DirEntry[str]) -> None:
        undated, dated = Homework(student, UNDATED), []
        for entry in self._entries(folder):
            if not entry.is_dir():
                self._read_answer(entry, undated)
            elif _is_version(entry.name):
                dated.append(Homework(student, entry.name))
                for inner in self._entries(entry):
                    self._read_answer(inner, dated[-1])
            else:
                self._stray(entry, "A version's folder is named for its UTC time, like 20270131T235900Z.")
        for task in undated.answers:
            if version := next((homework.version for homework in dated if task in homework.answers), None):
                problem = f"This task also has a dated version, {version}/{task}.sql. Date this one too, or remove it."
                self.clashes.append(Fault(Path(folder.path, f"{task}.sql"), "", problem))
        self.pile.students.append(student)
        self.pile.homeworks += [homework for homework in (undated, *dated) if homework.answers]

    def _read_answer(self, entry: os.DirEntry[str], homework: Homework) -> None:
        task = self.tasks.get(folded(entry.name))
        if task is None or not entry.is_file():
            self._stray(entry, f"It matches no task. {suggestion(entry.name, self.tasks)}")
        elif task in homework.answers:
            self._clash(entry, f'Another file in this folder also answers "{task}". Keep one.')
        else:
            with open(entry.path, "rb", buffering=0) as file:  # noqa: PTH123 - a Path for each answer costs more than reading it
                homework.answers[task] = file.read(min(entry.stat().st_size, _MOST_BYTES))

    def _entries(self, folder: os.PathLike[str]) -> Iterator[os.DirEntry[str]]:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        for entry in entries:
            if entry.is_symlink():
                self._stray(entry, "A link could point at a reference. Replace it with what it points at.")
            elif not entry.name.startswith(".") and entry.name.lower() not in _SYSTEM_FILES:
                yield entry

    def _stray(self, entry: os.DirEntry[str], why: str) -> None:
        self.pile.strays.append(Fault(Path(entry.path), "", f"Not graded. {why}"))

    def _clash(self, entry: os.DirEntry[str], problem: str) -> None:
        self.clashes.append(Fault(Path(entry.path), "", problem))


def _is_version(name: str) -> bool:
    try:
        return bool(re.fullmatch(r"\d{8}T\d{6}Z", name) and datetime.strptime(name, VERSION_FORMAT))
    except ValueError:
        return False
