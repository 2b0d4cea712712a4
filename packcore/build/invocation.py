"""The doit command that is loading the tasks.

doit tells this only to a task loader, and a `dodo.py` cannot name one. Without it `forget` and `-a` could not reach
the depot, nor could a run take its lock before it reads the course. This module alone looks inside doit.
"""

import traceback
from dataclasses import dataclass
from typing import Any

from doit import Globals
from doit.cmd_base import DoitCmdBase
from doit.dependency import Dependency
from doit.exceptions import InvalidDodoFile


@dataclass(frozen=True)
class Invocation:
    _command: Any
    is_always: bool

    @property
    def runs_tasks(self) -> bool:
        return bool(self._command.execute_tasks)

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

    def keep_state_in(self, manager: Dependency) -> None:
        self._command.dep_manager = Globals.dep_manager = manager


def invocation() -> Invocation:
    for frame, _ in traceback.walk_stack(None):
        if frame.f_code is DoitCmdBase.execute.__code__:
            return Invocation(frame.f_locals["self"], bool(frame.f_locals["params"].get("always")))
    raise InvalidDodoFile("packcore's tasks can be loaded only by a doit command.")
