"""Finds the stage that is due, and does it."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from packcore.drafting.drafter import Drafter, Unsettled
from packcore.drafting.landing import land_solutions, land_tasks
from packcore.drafting.replies import NoReply
from packcore.drafting.solving import Solver, is_due
from packcore.drafting.task_set import TaskSet
from packcore.engine.workers import Workers
from packcore.faults import Fault, Refusal, counted
from packcore.materialize.verification import validate
from packcore.pack.approval import misfits, require_approval, why_unapproved
from packcore.pack.generated import is_only_copy
from packcore.pack.pack import Pack
from packcore.pack.tasks import Kind, Task


@dataclass(frozen=True)
class Progress:
    summary: str
    """What was done, and the next step."""
    faults: Sequence[Fault] = ()


def draftable(folder: Path, workers: Workers) -> Pack:
    """A pack whose domain is sound and approved. Its tasks need only be readable."""
    validation = validate(folder, workers)
    pack = validation.pack
    if pack is None:
        raise Refusal(*validation.of_pack)
    mendable = misfits(pack)
    if faults := [fault for fault in validation.of_pack if fault not in mendable]:
        raise Refusal(*faults)
    if pack.state.domain_approved != pack.domain.content_hash:
        command = f"packcore approve {pack.name}{' --domain' if pack.tasks else ''}"
        problem = f"The domain, as it is now, is not approved. Look it over, then run `{command}`."
        raise Refusal(Fault(folder / "state.json", "domain_approved", problem))
    return pack


def draft_next(drafter: Drafter, kinds: Sequence[Kind]) -> Progress:
    pack = drafter.pack
    tasks = TaskSet(drafter, dict(pack.tasks))
    is_for_this_domain = pack.state.tasks_domain_hash == pack.domain.content_hash
    if not pack.tasks or not is_for_this_domain or misfits(pack) or tasks.outdated():
        tasks.drop_surplus()
        for task_id, problems in tasks.outdated().items():
            tasks.reword(tasks.tasks[task_id], problems)
        tasks.fill(kinds)
        return _land(tasks)
    require_approval(pack)
    return _solve(drafter, [task for task in pack.tasks.values() if is_due(pack, task, drafter.ledger)])


def redraft(drafter: Drafter, task_id: str, remark: str, reword: bool) -> Progress:
    """One task: its wording until the tasks are approved, and from then on its solutions."""
    pack, task = drafter.pack, drafter.pack.task(task_id)
    if is_only_copy(pack, task.id) and task.id not in drafter.ledger.solutions:
        problem = "Its materialization was made elsewhere, and holds the only copy of its reference. Delete it first."
        raise Refusal(Fault(pack.folder / "tasks.json", f"[{task.id}]", problem))
    if not reword and not why_unapproved(pack):
        return _solve(drafter, [task], remark, anew=True)
    if pack.state.tasks_domain_hash != pack.domain.content_hash:
        problem = f"The tasks were made for another domain. Run `packcore draft {pack.name}` first."
        raise Refusal(Fault(pack.folder / "state.json", "tasks_domain_hash", problem))
    tasks = TaskSet(drafter, dict(pack.tasks))
    tasks.reword(task, tasks.outdated().get(task.id, []), remark)
    return _land(tasks)


def _land(tasks: TaskSet) -> Progress:
    pack = tasks.drafter.pack
    if not tasks.drafted and tasks.tasks == pack.tasks and tasks.faults:
        return Progress("No task was drafted.", tasks.faults)
    land_tasks(pack, tasks.tasks, tasks.drafted, tasks.drafter.ledger)
    faults = tasks.faults or misfits(replace(pack, tasks=tasks.tasks))
    kept = len(tasks.tasks) - len(tasks.drafted)
    done = f"Drafted {counted(len(tasks.drafted), 'task')}{f', and kept {kept:,}' if kept else ''}."
    step = f"Read {(pack.folder / 'tasks.json').as_posix()}, then run `packcore approve {pack.name}`."
    return Progress(done if faults else f"{done} {step}", faults)


def _solve(drafter: Drafter, tasks: Sequence[Task], remark: str = "", anew: bool = False) -> Progress:
    if not tasks:
        return Progress("Nothing is due: every task has its solutions. Run `doit`.")
    faults, solved_count = list[Fault](), 0
    known = {fault.place: fault for fault in validate(drafter.pack.folder, drafter.workers).of_tasks}
    for number, task in enumerate(tasks, start=1):
        drafter.say(f"[{number}/{len(tasks)}] {task.id}")
        if fault := known.get(f"[{task.id}].setup"):  # no reply could mend it
            faults.append(fault)
            continue
        try:
            solved = Solver(drafter, task, remark).solve(anew)
            land_solutions(drafter.pack, task, solved, drafter.ledger)
        except (Unsettled, NoReply) as why:
            drafter.say("  Not settled; see below.")
            faults += [_fault(drafter, task, why)] if isinstance(why, Unsettled) else why.faults
            continue
        solved_count += 1
        written = [file.path.name for file in solved.files if file not in drafter.pack.solutions[task.id].files]
        drafter.say(f"  Wrote {', '.join(written)}." if written else "  Its solutions still hold.")
        for note in solved.notes:
            drafter.say(textwrap.indent(f"Note: {note}", "  "))
    step = " Read solutions/, then run `doit`." if solved_count else ""
    return Progress(f"Settled {solved_count:,} of {counted(len(tasks), 'task')}.{step}", faults)


def _fault(drafter: Drafter, task: Task, why: Unsettled) -> Fault:
    pack = drafter.pack
    step = why.step or f'Write its solutions, or run `packcore draft {pack.name} --task {task.id} --remark "…"`.'
    has_drafts = any(drafter.ledger.is_drafted(task.id, file) for file in pack.solutions[task.id].files)
    lines = [*why.details, *(["Its earlier drafts are still in solutions/."] if has_drafts else []), step]
    return Fault(
        pack.folder / "tasks.json", f"[{task.id}]", f"{why.headline}\n" + textwrap.indent("\n".join(lines), "  ")
    )
