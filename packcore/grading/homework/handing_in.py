"""The one way to add to `homework/`: whole files, safely on disk, and never over a version that is there."""

import errno
import os
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path

from filelock import FileLock

from packcore.depot.store import FOLDER
from packcore.faults import Fault, Refusal, suggestion
from packcore.files import visible, write
from packcore.grading.course import Course
from packcore.grading.deadlines import VERSION_FORMAT
from packcore.grading.homework.pile import ROWS_SUFFIX
from packcore.grading.roster import folded
from packcore.pack.pack import Pack


@dataclass
class _Listing:
    """The students' folders of one pack."""

    changed_at: int | None
    names: dict[str, str]
    """By folded name."""


_listings: dict[Path, _Listing] = {}


def hand_in(
    course: Course, pack: Pack, student: str, task: str, content: bytes, at: datetime | None, *, is_rows: bool = False
) -> Path:
    """Stores an answer, or with `is_rows` a check.sql, and returns its path. `at` is None for an undated one.

    Handing in the same content again changes nothing, so an import can be rerun.
    """
    if at and at.tzinfo is None:
        raise ValueError("The time of a version needs a time zone.")
    name = pack.task(task).id + (ROWS_SUFFIX if is_rows else ".sql")
    with homework_lock(course):
        own = folder_of(course, pack, student)
        path = _as_spelled(own / at.astimezone(UTC).strftime(VERSION_FORMAT) if at else own, name)
        if any(part.is_symlink() for part in (own, path.parent, path)):
            raise Refusal(Fault(path, "", "A link is in the way, and what it points at is never graded. Remove it."))
        if path.exists() and path.read_bytes() != content:
            raise Refusal(Fault(path, "", "This version is already there, with other content. Hand in a later one."))
        other_form = (_as_spelled(folder, name) for folder in ([own] if at else filter(Path.is_dir, visible(own))))
        if not is_rows and (clash := next(filter(Path.exists, other_form), None)):
            raise Refusal(Fault(clash, "", "A task cannot have both dated and undated answers. Move or remove this."))
        new = [path, *takewhile(lambda folder: not folder.exists(), path.parents)]
        if own in new:
            _make_folder(own)
        write(path, content)
        for entry in new:
            _sync(entry.parent)
    return path


def homework_lock(course: Course) -> FileLock:
    """One that its holder may take again, so that an import can hold it over many answers."""
    return FileLock((course.root / FOLDER / "homework.lock").absolute(), is_singleton=True)


def folder_of(course: Course, pack: Pack, student: str) -> Path:
    top = course.homework_folder(pack.name)
    if not student or student.startswith(".") or set(student) & set("/\\:") or not student.isprintable():
        raise Refusal(Fault(top, "", f"{student!r} cannot name a student's folder. Use another id."))
    if course.enrolled is not None and folded(student) not in course.enrolled:
        step = suggestion(student, course.enrolled.values())
        raise Refusal(Fault(top, "", f'The roster has no student "{student}". {step}'))
    return top / (student if (top / student).exists() else _listing(top).names.get(folded(student), student))


def _listing(top: Path) -> _Listing:
    """Kept while nobody else changes the folder: to list a class anew for each new student would be quadratic."""
    changed_at = top.stat().st_mtime_ns if top.exists() else None
    if top.absolute() not in _listings or _listings[top.absolute()].changed_at != changed_at:
        _listings[top.absolute()] = _Listing(changed_at, {folded(path.name): path.name for path in visible(top)})
    return _listings[top.absolute()]


def _make_folder(own: Path) -> None:
    listing = _listing(own.parent)
    own.mkdir(parents=True)
    listing.names[folded(own.name)] = own.name
    listing.changed_at = own.parent.stat().st_mtime_ns


def _sync(folder: Path) -> None:
    """A power cut can lose a file that is on disk, until its name is too. Windows and some shares have no such call."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EINVAL, errno.ENOTSUP):
            raise OSError(error.errno, error.strerror, folder.as_posix()) from error


def _as_spelled(folder: Path, name: str) -> Path:
    if (folder / name).exists():
        return folder / name
    return next((path for path in visible(folder) if folded(path.name) == folded(name)), folder / name)
