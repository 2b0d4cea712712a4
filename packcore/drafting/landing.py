"""Writes drafts into a pack. A run can be long, so each write first makes sure that the author has not been there."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from packcore.documents import json_text, read_json
from packcore.drafting.drafter import Unsettled
from packcore.drafting.ledger import DraftLedger, TaskEntry, task_hash
from packcore.drafting.solving import Solved
from packcore.faults import Fault, Refusal
from packcore.files import write
from packcore.pack.approval import submit_tasks
from packcore.pack.generated import materialization_path, read_generated
from packcore.pack.pack import Pack, salvage_pack
from packcore.pack.solutions import Solutions, read_solutions
from packcore.pack.tasks import Task

_ORDER = ("id", "title", "kind", "objectives", "difficulty")


def land_tasks(pack: Pack, tasks: Mapping[str, Task], drafted: Mapping[str, TaskEntry], ledger: DraftLedger) -> None:
    """Entries that were not drafted in this run keep their keys, their order and their spelling."""
    path = pack.folder / "tasks.json"
    written = read_json(path) if path.exists() else []
    if salvage_pack(pack.folder)[0] != pack or len(written) != len(pack.tasks):
        raise Refusal(Fault(path, "", "The pack was edited during the run, so nothing is written. Run it again."))
    submit_tasks(pack)
    if not drafted and tasks == pack.tasks:
        return
    for id, solved in list(ledger.solutions.items()):
        is_dropped = id in pack.tasks and id not in tasks
        if is_dropped or (id in drafted and solved.task_hash != task_hash(tasks[id])):
            _withdraw_solutions(pack.folder, id, ledger)
    ledger.tasks = {id: entry for id, entry in (ledger.tasks | dict(drafted)).items() if id in tasks}
    ledger.save()
    kept = dict(zip(pack.tasks, written, strict=True))
    entries = [_entry(task) if id in drafted else kept[id] for id, task in tasks.items()]
    write(path, json_text(entries))


def land_solutions(pack: Pack, task: Task, solved: Solved, ledger: DraftLedger) -> None:
    """The reference goes first and comes back last, so a task that is cut short between them is simply due again."""
    before = pack.solutions[task.id]
    if solutions_now(pack.folder, task.id) != before:
        raise Unsettled("Its solutions were edited during the run, so they are left as they are.", step="Run it again.")
    for file in before.files:
        if ledger.is_drafted(task.id, file) and file not in solved.files:
            file.path.unlink()
    ledger.solutions[task.id] = solved.entry
    ledger.save()
    for file in sorted(solved.files, key=lambda file: file.path.name == f"{task.id}.sql"):
        write(file.path, file.data)


def solutions_now(folder: Path, task_id: str) -> Solutions:
    return read_solutions(folder / "solutions", [task_id])[0][task_id]


def _withdraw_solutions(folder: Path, task_id: str, ledger: DraftLedger) -> None:
    """They answer a question that is no longer asked. Left alone, the materialization would pass for an only copy."""
    with suppress(Refusal):
        for source in read_generated(folder, task_id).data.values():
            source.path.unlink()
    materialization_path(folder, task_id).unlink(missing_ok=True)
    for file in solutions_now(folder, task_id).files:
        if ledger.is_drafted(task_id, file):
            file.path.unlink()
    del ledger.solutions[task_id]


def _entry(task: Task) -> dict[str, Any]:
    fields = task.model_dump(mode="json", exclude_defaults=True) | {"difficulty": task.difficulty}
    return {name: fields[name] for name in _ORDER if name in fields} | fields
