"""How doit is set up. A course's `dodo.py` may change `DOIT_CONFIG` after importing it."""

import os
from pathlib import Path
from typing import Any

from doit.dependency import FileChangedChecker

from packcore.build.outline import DEFAULT_TASKS
from packcore.build.reporter import Reporter
from packcore.depot.store import FOLDER
from packcore.digest import digest_bytes


class ContentChecker(FileChangedChecker):  # type: ignore[misc]
    """doit's own checker calls a file unchanged when its mtime is. This one reads it."""

    def check_modified(self, file_path: str, file_stat: os.stat_result, state: str) -> bool:
        return state != self.get_state(file_path, None)

    def get_state(self, dep: str, current_state: str | None) -> str:
        return digest_bytes(Path(dep).read_bytes())


DOIT_CONFIG: dict[str, Any] = {
    "default_tasks": list(DEFAULT_TASKS),
    "continue": True,
    "verbosity": 2,
    "reporter": Reporter,
    # doit opens a file of its own before it loads any task. This one is never written: the depot takes its place.
    "backend": "json",
    "dep_file": f"{FOLDER}/unused.json",
    "check_file_uptodate": ContentChecker,
}
