"""`solutions/`: each task's reference, and the other right and wrong solutions that its author wrote."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from packcore.digest import digest
from packcore.faults import Fault, suggestion
from packcore.files import Source, visible

_NAME = re.compile(r"(?P<task>[^.]+)(\.(?P<role>alt|wrong)-(?P<label>.+))?\.sql", re.IGNORECASE)


@dataclass
class Solutions:
    reference: Source | None = None
    alts: dict[str, Source] = field(default_factory=dict)
    wrongs: dict[str, Source] = field(default_factory=dict)

    @property
    def files(self) -> list[Source]:
        return [*filter(None, [self.reference]), *self.alts.values(), *self.wrongs.values()]

    @property
    def hash(self) -> str:
        labelled = [{label: source.hash for label, source in group.items()} for group in (self.alts, self.wrongs)]
        return digest([self.reference and self.reference.hash, *labelled])


def read_solutions(folder: Path, task_ids: Collection[str]) -> tuple[dict[str, Solutions], list[Fault]]:
    """Solutions by task, and a note on each file that belongs to no task."""
    solutions = {task_id: Solutions() for task_id in task_ids}
    by_folded_id = {task_id.casefold(): found for task_id, found in solutions.items()}
    strays = []
    for path in filter(Path.is_file, visible(folder)):
        name = _NAME.fullmatch(path.name)
        if not name:
            problem = "Not used. Name it TASK.sql, TASK.alt-LABEL.sql or TASK.wrong-LABEL.sql."
            strays.append(Fault(path, "", problem))
        elif not (found := by_folded_id.get(name["task"].casefold())):
            strays.append(Fault(path, "", f"Not used: there is no such task. {suggestion(name['task'], task_ids)}"))
        elif name["role"]:
            (found.alts if name["role"].lower() == "alt" else found.wrongs)[name["label"]] = Source.read(path)
        else:
            found.reference = Source.read(path)
    return solutions, strays
