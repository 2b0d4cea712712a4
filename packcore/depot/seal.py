"""Says that the depot is as a run that ended well left it.

Reading a large depot through takes longer than a run with nothing to do. So the seal holds what the file system says
of its file, and only a depot whose seal does not match is read through.
"""

import json
import os
from pathlib import Path
from typing import Any

from packcore.depot.store import DEPOT_FILE, FOLDER

_SEAL_FILE = Path(FOLDER, "seal")


def identity(status: os.stat_result) -> str:
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def is_sealed(course: Path) -> bool:
    return bool(_matching_seal(course))


def note_in_seal(course: Path) -> Any:
    """What the last run left for the next, unless anything has opened the depot for writing since."""
    return _matching_seal(course).get("note")


def open_seal(course: Path) -> None:
    (course / _SEAL_FILE).write_bytes(b"{}")


def close_seal(course: Path, note: Any) -> None:
    """One that was discarded meanwhile stays so."""
    if (course / _SEAL_FILE).exists():
        (course / _SEAL_FILE).write_text(json.dumps({"depot": identity((course / DEPOT_FILE).stat()), "note": note}))


def discard_seal(course: Path) -> None:
    (course / _SEAL_FILE).unlink(missing_ok=True)


def _matching_seal(course: Path) -> dict[str, Any]:
    try:
        seal = json.loads((course / _SEAL_FILE).read_bytes())
        return seal if seal["depot"] == identity((course / DEPOT_FILE).stat()) else {}
    except (OSError, ValueError, LookupError, TypeError):
        return {}
