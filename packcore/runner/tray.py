"""Where a student's submissions to one pack are put, and read back from: `homework/`, and nothing besides."""

import threading
import time
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from packcore.files import decode
from packcore.grading.checking.rating import History
from packcore.grading.course import Course
from packcore.grading.deadlines import UNDATED, VERSION_FORMAT, Due, penalty_percent
from packcore.grading.homework.handing_in import hand_in
from packcore.grading.homework.pile import Pile, read_pile
from packcore.pack.pack import Pack

_MOST_VERSIONS, _MOST_FULL_SIZED = 500, 16
"""Of one task. They are read back for every page, so their size in all is bounded too."""
_CLASS_ROWS_SECONDS = 5

_writing = threading.Lock()
"""Threads queue here, and not at the homework's file lock, which they would poll."""
_text = lru_cache(maxsize=20_000)(decode)


class Declined(Exception):
    """A submission that was not stored, with the reason for the student."""


class Papers(NamedTuple):
    """What one student has handed in for one task."""

    student: str
    task: str
    history: History
    """Late versions too."""
    rows: Mapping[str, str]
    """The check.sql files that the answer must meet, by author."""


class Receipt(NamedTuple):
    version: str
    is_new: bool
    """False if the last version had the same text. A repeat must not turn a timely answer into a late one."""
    is_admitted: bool
    lateness: timedelta
    penalty_percent: float


class Tray:
    def __init__(self, course: Course, pack: Pack) -> None:
        self.course, self.pack = course, pack
        self._class_pile: tuple[float, Pile] | None = None

    def due(self, student: str, task: str) -> Due:
        return self.course.terms[self.pack.name, task].due(student)

    def papers(self, student: str, tasks: Iterable[str]) -> dict[str, Papers]:
        pile = read_pile(self.course, self.pack, student)
        homeworks = sorted(pile.homeworks, key=lambda one: one.version)
        return {
            task: Papers(
                student,
                task,
                tuple((one.version, _text(one.answers[task])) for one in homeworks if task in one.answers),
                self._rows(pile, task),
            )
            for task in tasks
        }

    def store(self, student: str, task: str, content: bytes, at: datetime) -> tuple[Papers, Receipt]:
        """When this returns, the version is on disk."""
        papers = self.papers(student, [task])[task]
        versions, text = dict(papers.history), _text(content)
        if UNDATED in versions:
            raise Declined("Your teacher has your answer to this task as a file. Ask them to replace it.")
        if papers.history and papers.history[-1][1] == text:
            return papers, self._receipt(papers, papers.history[-1][0], is_new=False)
        room = _MOST_FULL_SIZED * 1024 * self.course.settings.limits.answer_kb
        if len(versions) >= _MOST_VERSIONS or sum(map(len, versions.values())) >= room:
            raise Declined("You have reached the limit of submissions for this task. Ask your teacher.")
        while at.strftime(VERSION_FORMAT) in versions:  # a version is named for its second
            at = at.replace(microsecond=0) + timedelta(seconds=1)
        with _writing:
            hand_in(self.course, self.pack, student, task, content, at)
        version = at.strftime(VERSION_FORMAT)
        papers = papers._replace(history=tuple(sorted((*papers.history, (version, text)))))
        return papers, self._receipt(papers, version, is_new=True)

    def _rows(self, own: Pile, task: str) -> dict[str, str]:
        pile = own
        if self.course.terms[self.pack.name, task].student_checks == "everyone":
            if self._class_pile is None or self._class_pile[0] < time.monotonic():
                self._class_pile = time.monotonic() + _CLASS_ROWS_SECONDS, read_pile(self.course, self.pack)
            pile = self._class_pile[1]
        if not any(homework.rows for homework in pile.homeworks):
            return {}
        return {author: _text(homework.rows[task]) for author, homework in pile.handins[task].rows.items()}

    def _receipt(self, papers: Papers, version: str, is_new: bool) -> Receipt:
        terms = self.course.terms[self.pack.name, papers.task]
        due = terms.due(papers.student)
        lateness = due.lateness(version)
        return Receipt(version, is_new, due.admits(version), lateness, penalty_percent(terms.deadline, lateness))
