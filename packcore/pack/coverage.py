"""Whether a pack's tasks agree with each other and with the domain's objectives."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from packcore.faults import Fault, counted, suggestion
from packcore.pack.domain import Domain, Objective
from packcore.pack.tasks import Task


def covering(objective: Objective, tasks: Iterable[Task]) -> list[Task]:
    return [task for task in tasks if objective.id in task.objectives]


def task_faults(tasks: Sequence[Task], domain: Domain | None, folder: Path) -> Iterator[Fault]:
    path = folder / "tasks.json"
    for repeated in _repeats(task.id for task in tasks):
        yield Fault(path, f"[{repeated}].id", "Duplicate id (letter case aside). Give each task its own.")
    for task in tasks:
        for construct in sorted(set(task.require_constructs) & set(task.forbid_constructs)):
            yield Fault(path, f"[{task.id}].forbid_constructs", f'"{construct}" is also required. Keep one.')
        known = [objective.id for objective in domain.objectives] if domain else task.objectives
        for name in task.objectives:
            if name not in known:
                problem = f'domain.json has no objective "{name}". {suggestion(name, known)}'
                yield Fault(path, f"[{task.id}].objectives", problem)


def coverage_faults(domain: Domain, tasks: Sequence[Task] | None, folder: Path) -> Iterator[Fault]:
    """Nothing is counted while `tasks` is None: they are not written yet, or some cannot be read."""
    path = folder / "domain.json"
    for repeated in _repeats(objective.id for objective in domain.objectives):
        yield Fault(path, f"objectives[{repeated}].id", "Duplicate id. Give each objective its own.")
    if tasks is None:
        return
    for objective in domain.objectives:
        count = len(covering(objective, tasks))
        if objective.required and not count:
            problem = "No task covers this required objective. Name it in a task's objectives."
            yield Fault(path, f"objectives[{objective.id}].required", problem)
        elif count and objective.count:
            yield from _outside(count, objective.count, path, f"objectives[{objective.id}].count")
    if domain.total:
        yield from _outside(len(tasks), domain.total, path, "total")


def _outside(count: int, span: tuple[int, int], path: Path, place: str) -> Iterator[Fault]:
    least, most = span
    if not least <= count <= most:
        step = "Add tasks" if count < least else "Remove tasks"
        problem = f"This asks for {least} to {most}, and tasks.json has {counted(count, 'task')}."
        yield Fault(path, place, f"{problem} {step}, or change the range.")


def _repeats(ids: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(map(str.casefold, ids)).items() if count > 1]
