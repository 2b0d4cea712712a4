"""A pack's sources, read once and checked against each other."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from packcore.digest import digest
from packcore.documents import read, read_json, salvage
from packcore.faults import Fault, Refusal, suggestion
from packcore.files import Source, visible
from packcore.pack.coverage import coverage_faults, task_faults
from packcore.pack.data import read_data
from packcore.pack.domain import Domain
from packcore.pack.fields import require_safe_name
from packcore.pack.manifest import read_manifest, require_engine
from packcore.pack.solutions import Solutions, read_solutions
from packcore.pack.state import State
from packcore.pack.tasks import Task
from packcore.pack.theme import Theme, read_theme

T = TypeVar("T")


@dataclass(frozen=True)
class Pack:
    folder: Path
    domain: Domain
    tasks: dict[str, Task]
    solutions: dict[str, Solutions]
    data: dict[str, Source]
    """The author's own rows, by name."""
    state: State
    theme: Theme | None
    strays: tuple[Fault, ...]
    """Files that look like sources, but that nothing uses."""
    found: dict[str, dict[str, Source]] = field(default_factory=dict)
    """By task and variant id, the counterexamples that deep reviews have added to data/."""

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def tasks_hash(self) -> str:
        return digest({task.id: task.source_hash for task in self.tasks.values()})

    def task(self, task_id: str) -> Task:
        if task_id not in self.tasks:
            problem = f'There is no task "{task_id}". {suggestion(task_id, self.tasks)}'
            raise Refusal(Fault(self.folder / "tasks.json", "", problem))
        return self.tasks[task_id]

    def reference_path(self, task_id: str) -> Path:
        """Where it belongs, whether or not it is written yet."""
        return self.folder / "solutions" / f"{task_id}.sql"

    def reference(self, task_id: str) -> Source:
        if (source := self.solutions[task_id].reference) is None:
            raise Refusal(Fault(self.reference_path(task_id), "", "The task has no reference. Write it here."))
        return source


def pack_folders(course: Path) -> list[Path]:
    """A folder with only generated files left in it is not a pack."""
    sources = ("domain.json", "tasks.json", "solutions")
    return [folder for folder in visible(course / "packs") if any((folder / name).exists() for name in sources)]


def load_pack(folder: Path, *, any_engine: bool = False) -> Pack:
    pack, faults = salvage_pack(folder, any_engine=any_engine)
    if pack is None or faults:
        raise Refusal(*faults)
    return pack


def salvage_pack(folder: Path, *, any_engine: bool = False) -> tuple[Pack | None, list[Fault]]:
    """Every fault that can be seen without running SQL, and as much of the pack as could be read."""
    faults: list[Fault] = []

    def attempt(reader: Callable[[Path], T], name: str) -> T | None:
        try:
            return reader(folder / name)
        except Refusal as refusal:
            faults.extend(refusal.faults)
            return None

    def optional(reader: Callable[[Path], T], name: str) -> T | None:
        return attempt(reader, name) if (folder / name).exists() else None

    manifest = optional(read_manifest, "manifest.json")
    if manifest and not any_engine:
        attempt(lambda path: require_engine(manifest, path), "manifest.json")
    if faults:
        return None, faults

    attempt(require_safe_name, "")
    domain = attempt(lambda path: _read_domain(path, faults), "domain.json")
    listed = optional(lambda path: _read_tasks(path, faults), "tasks.json")
    tasks = [task for task in listed or () if task]
    faults.extend(task_faults(tasks, domain, folder))
    if domain:
        faults.extend(coverage_faults(domain, tasks if listed is not None and all(listed) else None, folder))
    solutions = attempt(lambda path: read_solutions(path, [task.id for task in tasks]), "solutions")
    data = attempt(lambda path: read_data(path, [task.id for task in tasks]), "data")
    state = optional(lambda path: read(State, path), "state.json") or State()
    theme = optional(read_theme, "theme/theme.json")
    if domain is None or solutions is None or data is None:
        return None, faults
    by_id = {task.id: task for task in tasks}
    strays = (*solutions[1], *data.strays)
    return Pack(folder, domain, by_id, solutions[0], data.authored, state, theme, strays, data.found), faults


def _read_domain(path: Path, faults: list[Fault]) -> Domain | None:
    domain, found = salvage(Domain, read_json(path), path)
    faults.extend(found)
    return domain


def _read_tasks(path: Path, faults: list[Fault]) -> list[Task | None]:
    """A task that cannot be read leaves a None in its place."""
    entries = read_json(path)
    if not isinstance(entries, list):
        raise Refusal(Fault(path, "", "This should be a list of tasks. Put them in square brackets."))
    tasks = []
    for number, entry in enumerate(entries):
        name = entry.get("id") if isinstance(entry, dict) else None
        task, found = salvage(Task, entry, path, f"[{name if isinstance(name, str) else number}]")
        tasks.append(task)
        faults.extend(found)
    return tasks
