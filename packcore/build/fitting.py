"""Fits the tasks to the doit command that asks for them: a run locks the course, and a question looks upstream."""

import atexit
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

from doit.exceptions import InvalidDodoFile, TaskFailed

from packcore.build.epilogue import epilogue_of
from packcore.build.invocation import Invocation
from packcore.build.memory import Memory
from packcore.build.outline import DEFAULT_TASKS, DOCS, Task
from packcore.build.rest import Rest, rest_of, survey
from packcore.build.status import Status
from packcore.build.steps import TROUBLE, Collect, Step, as_problem
from packcore.build.tasks import tasks_of
from packcore.depot.custody import Custody
from packcore.depot.sketch import open_sketch
from packcore.depot.store import open_depot
from packcore.files import drafts_in
from packcore.grading.course import SOURCES, Course, load_course
from packcore.grading.scoring.gradebook import OUT_FOLDER, OUTPUTS

_OUTCOME = "_outcome"


def fitted_tasks(command: Invocation, root: Path) -> Iterator[Task]:
    try:
        custody = _custody(root) if command.writes else None
        opened = ExitStack()
        depot = opened.enter_context(open_depot(root) if custody else open_sketch(root))
        memory = Memory(depot, root, custody, command.file_checker)
        command.keep_state_in(memory)
        surveyed = survey(root, SOURCES) if command.runs_tasks else None
        course = load_course(root)
        tasks = {_name(task): task for task in tasks_of(course)}
    except TROUBLE as error:
        raise InvalidDodoFile(as_problem(error, root)) from error
    if custody:
        opened.close()  # a connection must not cross the fork of `doit -n`
    else:
        atexit.register(opened.close)
    memory.steps = {name: task["step"] for name, task in tasks.items() if "step" in task}
    status = None if custody else Status(depot, tasks)
    for name, task in tasks.items():
        step = memory.steps.get(name)
        yield {key: value for key, value in task.items() if key != "step"} | {
            "actions": [(step.act, [command.is_always])] if step else None,
            "uptodate": [True, *status.conditions(name)] if status else _checkers(step, command),
            "io": {"capture": False},  # doit captures by swapping sys.stdout, which threads share
        }
    if command.runs_tasks:
        yield from _fit_run(command, course, tasks, memory)
        if surveyed:
            memory.parting_note = partial(_rest, course, tasks, surveyed)


def _checkers(step: Step | None, command: Invocation) -> list[object]:
    """doit passes over a checker that returns None. A worker that one has started must not meet a fork."""
    return [step.read_ahead, step] if isinstance(step, Collect) and not command.has_processes else [step or True]


def _fit_run(command: Invocation, course: Course, tasks: dict[str, Task], memory: Memory) -> Iterator[Task]:
    # Other tasks, and `verify`, may count on running in the order in which they were named.
    if all(word.partition(":")[0] in DOCS.keys() - {"verify"} for word in command.selection):
        command.prefer_threads(course.workers.count + 1)
    if selected := _selected(command, tasks):
        command.select(_OUTCOME)
        is_faultless = partial(_is_faultless, memory=memory)
        yield {"basename": _OUTCOME, "actions": [_fail], "uptodate": [is_faultless], "task_dep": selected}


def _custody(root: Path) -> Custody:
    custody = Custody(root, say=partial(print, file=sys.stderr, flush=True))
    atexit.register(custody.release)  # doit closes nothing if it stops at a mistyped command
    if not custody.was_sealed:
        for draft in (*drafts_in(root / "packs"), *drafts_in(root / OUT_FOLDER)):
            draft.unlink(missing_ok=True)
    return custody


def _rest(course: Course, tasks: dict[str, Task], surveyed: str) -> Rest | None:
    """`surveyed` is from before the course was read. A server that judges may change with no file changing."""
    watched = [*SOURCES, *map(str, OUTPUTS)]
    now = survey(course.root, watched)
    if now and survey(course.root, SOURCES) == surveyed and not course.settings.postgres_url_env:
        with suppress(*TROUBLE), open_depot(course.root) as depot:
            status = Status(depot, tasks)
            if all(map(status.is_up_to_date, DEFAULT_TASKS)):
                return rest_of(watched, now, tasks.values(), epilogue_of(course.root))
    return None


def _name(task: Task) -> str:
    return ":".join(filter(None, [task["basename"], task.get("name")]))


def _selected(command: Invocation, tasks: dict[str, Task]) -> list[str]:
    """Ours, among the tasks that the command names. doit would let a pattern that matches nothing pass in silence."""
    selected = []
    for word in command.selection:
        named = [name for name, task in tasks.items() if fnmatch(name, word) or Path(word) in task.get("targets", ())]
        if not named and "*" in word and word.partition(":")[0] in tasks:
            raise InvalidDodoFile(f'No task is named like "{word}". `doit list --all` shows them.')
        selected += named
    return selected


def _is_faultless(task: Any, *, memory: Memory) -> bool:
    """Some faults fail no task, so that everyone else is graded first. This last task fails in their stead."""
    task.meta = {"faults": list(dict.fromkeys(memory.faults))}  # its action may run in another process
    return not memory.faults


def _fail(task: Any) -> TaskFailed | None:
    return TaskFailed("\n".join(task.meta["faults"])) if task.meta["faults"] else None
