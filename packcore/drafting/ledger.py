"""`drafting/ledger.json`: what was drafted, exactly as it was written. Whatever differs from it is the author's.

It is committed with the pack. Without it every file counts as the author's, so losing it can overwrite nothing.
"""

from pathlib import Path
from typing import Any

from pydantic import Field

from packcore.documents import Document, read
from packcore.files import Source, write
from packcore.pack.fields import Text
from packcore.pack.tasks import Task

FOLDER = "drafting"


class TaskEntry(Document):
    task: Task
    uses: tuple[str, ...]
    """The tables and columns that its statement rests on."""


class SolutionsEntry(Document):
    files: dict[str, str]
    """Hashes, by name in solutions/."""
    task_hash: str
    domain_hash: str
    second: Text
    """The solution from the statement alone that agreed, kept so that it can be tried again for nothing."""


class _Entries(Document):
    tasks: dict[str, TaskEntry] = Field(default={})
    solutions: dict[str, SolutionsEntry] = Field(default={})
    recorded: dict[str, str] = Field(default={})
    """Hashes, by name in mock_llm/."""


def task_hash(task: Task) -> str:
    """Of the parts of a task that its solutions depend on."""
    return task.hash_without("title", "business_statement", "objectives", "difficulty", "sections", "variants")


class DraftLedger:
    def __init__(self, pack_folder: Path) -> None:
        self._path = pack_folder / FOLDER / "ledger.json"
        entries = read(_Entries, self._path) if self._path.exists() else _Entries()
        self.tasks, self.solutions = dict(entries.tasks), dict(entries.solutions)
        self.recorded = dict(entries.recorded)

    def save(self) -> None:
        entries = _Entries(tasks=self.tasks, solutions=self.solutions, recorded=self.recorded)
        write(self._path, entries.model_dump_json(indent=2, exclude_defaults=True) + "\n")

    def edits(self, task: Task) -> dict[str, Any]:
        """The fields that are the author's: all of them, in a task that was not drafted."""
        entry = self.tasks.get(task.id)
        fields = {name: getattr(task, name) for name in Task.model_fields}
        return {name: value for name, value in fields.items() if entry is None or value != getattr(entry.task, name)}

    def is_drafted(self, task_id: str, source: Source) -> bool:
        entry = self.solutions.get(task_id)
        return entry is not None and entry.files.get(source.path.name) == source.hash
