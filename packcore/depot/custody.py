"""One run at a time holds the depot, and starts from one that is intact.

Reading a large depot through takes longer than a run with nothing to do. So a run that ends well seals it with what
the file system says of its file, and only a depot whose seal does not match is read through.
"""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from packcore.depot.store import DEPOT_FILE, FOLDER, open_depot

_SEAL_FILE, _DAMAGED_FILE = Path(FOLDER, "seal"), Path(FOLDER, "damaged.sqlite")
_OPEN_SEAL = b"open"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Custody:
    def __init__(self, course: Path, say: Callable[[str], None]) -> None:
        """Waits for any other run. The system frees the lock of a process that was killed."""
        self._course = course
        self._lock = FileLock(course / FOLDER / "lock")
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            say("Another run is building this course. Waiting for it to end.")
            self._lock.acquire()
        self.was_sealed = _is_sealed(course)
        if is_damaged(course):
            _set_aside(course)
            say(f"The depot was damaged. It is set aside as {_DAMAGED_FILE.as_posix()}, and is being rebuilt.")
        (course / _SEAL_FILE).write_bytes(_OPEN_SEAL)

    def release(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):  # without a seal, the next run is only slower
                if (self._course / _SEAL_FILE).exists():
                    (self._course / _SEAL_FILE).write_bytes(_seal(self._course))
            self._lock.release()


def is_damaged(course: Path) -> bool:
    if not (course / DEPOT_FILE).exists() or _is_sealed(course):
        return False
    try:
        with open_depot(course) as depot:
            return not depot.is_intact()
    except UnicodeDecodeError:  # SQLite's complaint quotes the damage
        return True
    except sqlite3.DatabaseError as error:
        if _is_damage(error):
            return True
        raise


def distrust(course: Path, error: sqlite3.Error) -> str:
    """Has the next run read the depot through, and words the error for the user."""
    with suppress(OSError):
        (course / _SEAL_FILE).unlink()
    step = "Run doit again, which rebuilds it." if _is_damage(error) else "Free some disk space, and run doit again."
    return f"{DEPOT_FILE.as_posix()}: {error}. {step}"


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE


def _seal(course: Path) -> bytes:
    status = (course / DEPOT_FILE).stat()
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode()


def _is_sealed(course: Path) -> bool:
    try:
        return (course / _SEAL_FILE).read_bytes() == _seal(course)
    except FileNotFoundError:
        return False


def _set_aside(course: Path) -> None:
    for suffix in ("-wal", "-shm"):
        Path(f"{course / DEPOT_FILE}{suffix}").unlink(missing_ok=True)
    (course / DEPOT_FILE).replace(course / _DAMAGED_FILE)
