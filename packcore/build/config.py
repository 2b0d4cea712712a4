"""How doit is set up. A course's `dodo.py` may change `DOIT_CONFIG` after importing it."""

import os
from pathlib import Path
from typing import Any

from doit.dependency import FileChangedChecker

from packcore.build.reporter import Reporter
from packcore.depot.store import FOLDER
from packcore.digest import digest_bytes


class ContentChecker(FileChangedChecker):  # type: ignore[misc]
    """doit's own checker calls a file unchanged when its mtime is. This one reads it."""

    def check_modified(self, file_path: str, file_stat: os.stat_result, state: str) -> bool:
        return state != self.get_state(file_path, None)

    def get_state(self, dep: str, current_state: str | None) -> str:
        return digest_bytes(Path(dep).read_bytes())


Path(FOLDER).mkdir(exist_ok=True)  # doit opens its own file there before it loads any task

DOIT_CONFIG: dict[str, Any] = {
    "default_tasks": ["report", "score"],
    "continue": True,
    "verbosity": 2,
    "reporter": Reporter,
    "backend": "sqlite3",
    "dep_file": f"{FOLDER}/doit.sqlite",
    "check_file_uptodate": ContentChecker,
}
