"""All that can be found wrong with a drafted task before it has a solution."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from packcore.drafting.ledger import TaskEntry
from packcore.drafting.names import Names, exists, table_in
from packcore.drafting.replies import DraftedTask, has_words, shaped
from packcore.faults import suggestion
from packcore.pack.coverage import task_faults
from packcore.pack.pack import Pack
from packcore.pack.tasks import Task


def vetted(raw: Any, others: Sequence[Task], pack: Pack, names: Names) -> tuple[TaskEntry | None, list[str]]:
    """The task if it can be read, and its problems."""
    drafted, problems = shaped(DraftedTask, raw)
    if drafted is None:
        return None, problems
    task, problems = shaped(Task, drafted.model_dump(exclude={"uses"}, exclude_none=True))
    if task is None:
        return None, problems
    entry = TaskEntry(task=task, uses=tuple(drafted.uses))
    problems = [*unfounded(entry, pack, names), *_unclear(drafted, names), *_repeated(task, others)]
    return entry, problems


def unfounded(entry: TaskEntry, pack: Pack, names: Names) -> Iterator[str]:
    """Where a task rests on something that the domain does not have."""
    for fault in task_faults([entry.task], pack.domain, pack.folder):
        yield f"{fault.place.rpartition('.')[2]}: {fault.problem}"
    if entry.task.setup:
        return  # it may create any name
    known = [*names, *(f"{table}.{column}" for table, columns in names.items() for column in columns)]
    for name in entry.uses:
        if not exists(names, name):
            yield f'uses: The schema has no "{name}". {suggestion(name, known)}'
    for name in entry.task.state_tables:
        if not table_in(names, name):
            yield f'state_tables: The schema has no table "{name}". {suggestion(name, names)}'


def _unclear(task: DraftedTask, names: Names) -> Iterator[str]:
    for field in ("title", "business_statement", "statement"):
        if not has_words(getattr(task, field)):
            yield f"{field}: It has no words. Write it."
    for table in names:
        if _mentions(task.business_statement, table.rpartition(".")[2]):
            yield f'business_statement: It names the table "{table}". Say it in other words.'
    if not task.uses and task.kind != "ddl":
        yield "uses: List the columns that the task needs, as table.column."
    if (task.kind == "select") != (task.result is not None):
        yield "result: A select task has one, and any other has null."
    if (task.kind == "dml") != bool(task.state_tables):
        yield "state_tables: A dml task lists the tables that it changes, and any other lists none."
    for column in (task.result and task.result.columns) or ():
        if not _mentions(task.statement, column):
            yield f'result.columns: Answers must have the column "{column}", but the statement never names it. Name it.'


def _repeated(task: Task, others: Sequence[Task]) -> Iterator[str]:
    for other in others:
        if other.id.casefold() == task.id.casefold():
            yield "id: Another task has it. Choose a new one."
        elif other.statement.casefold().split() == task.statement.casefold().split():
            yield f'statement: The task "{other.id}" asks the same. Ask something else.'


def _mentions(text: str, name: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE) is not None
