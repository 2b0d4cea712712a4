"""Gives doit its tasks, reading no more of the course, and importing no more of packcore, than the command needs."""

import atexit
import gc
from collections.abc import Iterator
from pathlib import Path

from packcore.build.invocation import invocation
from packcore.build.outline import DEFAULT_TASKS, Task, outline
from packcore.build.rest import tasks_at_rest

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""A build makes many small objects and few cycles. At Python's default, a third of scoring goes to looking for them."""


def task_packcore() -> Iterator[Task]:
    command, root = invocation(), Path()
    is_usual_build = command.runs_tasks and command.selection == DEFAULT_TASKS and not command.is_always
    if command.lists_outline:
        yield from outline()
    elif is_usual_build and (tasks := tasks_at_rest(root)):
        command.keep_no_state()
        yield from tasks
    else:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # nor need they be looked for on the way out
        from packcore.build.fitting import fitted_tasks

        yield from fitted_tasks(command, root)
