"""One run at a time holds the depot, and starts from one that is intact."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from packcore.depot.seal import close_seal, discard_seal, is_sealed, open_seal
from packcore.depot.store import DEPOT_FILE, FOLDER, open_depot

_DAMAGED_FILE = Path(FOLDER, "damaged.sqlite")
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
        self.was_sealed = is_sealed(course)
        if is_damaged(course):
            _set_aside(course)
            say(f"The depot was damaged. It is set aside as {_DAMAGED_FILE.as_posix()}, and is being rebuilt.")
        open_seal(course)

    def release(self, note: Callable[[], object] | None = None) -> None:
        if self._lock.is_locked:
            with suppress(OSError):  # without a seal, the next run is only slower
                close_seal(self._course, note() if note else None)
            self._lock.release()

    def abandon(self) -> None:
        """Leaves the depot as a kill would, so that the next run looks it over."""
        self._lock.release()


def is_damaged(course: Path) -> bool:
    if not (course / DEPOT_FILE).exists() or is_sealed(course):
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
        discard_seal(course)
    step = "Run doit again, which rebuilds it." if _is_damage(error) else "Free some disk space, and run doit again."
    return f"{DEPOT_FILE.as_posix()}: {error}. {step}"


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE


def _set_aside(course: Path) -> None:
    for suffix in ("-wal", "-shm"):
        Path(f"{course / DEPOT_FILE}{suffix}").unlink(missing_ok=True)
    (course / DEPOT_FILE).replace(course / _DAMAGED_FILE)
