"""A course at rest: every task was found up to date, and not a byte has changed since.

In a small course, asking the tasks again costs many times more than reading every file, since it means importing and
parsing. So their answer is kept in the depot's seal, with a survey of the files that it was given for.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from stat import S_ISREG
from typing import TypedDict

from packcore.build.outline import Task
from packcore.build.reporter import Epilogue
from packcore.depot.seal import identity, note_in_seal
from packcore.digest import digest, digest_bytes

_MOST_FILES, _MOST_BYTES = 2000, 32 * 2**20
"""Past these, the surveys would cost a build that has work to do more than they save one that has none."""
_DECIDE_VERDICTS = ("duckdb", "sqlglot")


class Rest(TypedDict):
    watched: list[str]
    survey: str
    tasks: list[Task]
    epilogue: Epilogue


def tasks_at_rest(root: Path) -> list[Task] | None:
    """The default build's tasks, all up to date, if the course is at rest."""
    rest: Rest | None = note_in_seal(root)
    if rest is None or rest["survey"] != survey(root, rest["watched"]):
        return None
    meta = {"epilogue": partial(Epilogue._make, rest["epilogue"])}
    return [task | {"actions": None, "uptodate": [True], "meta": meta} for task in rest["tasks"]]


def rest_of(watched: Sequence[str], surveyed: str, tasks: Iterable[Task], epilogue: Epilogue) -> Rest:
    bare: list[Task] = [{key: task[key] for key in ("basename", "name", "task_dep") if key in task} for task in tasks]
    return Rest(watched=list(watched), survey=surveyed, tasks=bare, epilogue=epilogue)


def survey(root: Path, watched: Sequence[str]) -> str | None:
    """A hash of these files and folders, and of the software. None if there is too much, or it cannot be read.

    Times are in it, so that a file which was changed and put back between two surveys is noticed too.
    """
    try:
        paths = list(islice((path for name in watched for path in _tree(root / name)), _MOST_FILES + 1))
        if len(paths) > _MOST_FILES:
            return None
        statuses = {path: os.stat(path) for path in paths}  # noqa: PTH116 - a Path for each costs more than the call
        files = [path for path, status in statuses.items() if S_ISREG(status.st_mode)]
        if sum(statuses[path].st_size for path in files) > _MOST_BYTES:
            return None
        contents = [digest_bytes(Path(path).read_bytes()) for path in files]
        return digest([{path: identity(status) for path, status in statuses.items()}, contents, _software()])
    except OSError:
        return None


def _software() -> list[str]:
    origins = (spec.origin for spec in map(find_spec, _DECIDE_VERDICTS) if spec and spec.origin)
    own = (path for path in _tree(Path(__file__).parents[1]) if path.endswith((".py", ".jinja")))
    return [identity(os.stat(path)) for path in (*origins, *own)]  # noqa: PTH116


def _tree(top: Path) -> Iterator[str]:
    """Less the dot files, which no build reads, and Python's caches."""
    if top.exists():
        yield str(top)
    for folder, folders, files in os.walk(top, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        names = (*folders, *sorted(name for name in files if not name.startswith(".")))
        yield from (f"{folder}{os.sep}{name}" for name in names)
