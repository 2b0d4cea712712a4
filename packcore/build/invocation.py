"""The doit command that is loading the tasks.

doit tells this only to a task loader, and a `dodo.py` cannot name one. Without it `forget` and `-a` could not reach
the depot, nor could a run take its lock before it reads the course. This module alone looks inside doit.
"""

import traceback
from typing import Any

from doit import Globals
from doit.cmd_base import DoitCmdBase
from doit.dependency import Dependency
from doit.exceptions import InvalidDodoFile


class Invocation:
    def __init__(self, command: Any, options: dict[str, Any]) -> None:
        self._command, self._options = command, options

    @property
    def is_always(self) -> bool:
        return bool(self._options.get("always"))

    @property
    def lists_outline(self) -> bool:
        """A bare `doit list`, which shows nothing that depends on the course."""
        asks_more = any(map(self._options.get, ("subtasks", "status", "list_deps")))
        return self._command.get_name() == "list" and self._command.sel_default_tasks and not asks_more

    @property
    def runs_tasks(self) -> bool:
        return bool(self._command.execute_tasks)

    @property
    def has_processes(self) -> bool:
        """Whether `-n` makes it run the actions in other processes."""
        return bool(self._options.get("num_process")) and self._options.get("par_type") != "thread"

    @property
    def writes(self) -> bool:
        return self.runs_tasks or self._command.get_name() in ("clean", "forget", "ignore", "reset-dep")

    @property
    def selection(self) -> list[str]:
        return list(self._command.sel_tasks or ())

    @property
    def file_checker(self) -> type:
        return type(self._command.dep_manager.checker)

    def select(self, task: str) -> None:
        self._command.sel_tasks = [*self.selection, task]

    def prefer_threads(self, count: int) -> None:
        """Unless the user gave `-n`."""
        if not self._options.get("num_process"):
            self._options.update(num_process=count, par_type="thread")

    def keep_no_state(self) -> None:
        """For a run in which no task will have any: doit would write its own file regardless."""
        self._command.dep_manager._closed = True

    def keep_state_in(self, manager: Dependency) -> None:
        self._command.dep_manager = Globals.dep_manager = manager


def invocation() -> Invocation:
    for frame, _ in traceback.walk_stack(None):
        if frame.f_code is DoitCmdBase.execute.__code__:
            return Invocation(frame.f_locals["self"], frame.f_locals["params"])
    raise InvalidDodoFile("packcore's tasks can be loaded only by a doit command.")
