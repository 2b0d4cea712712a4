"""What doit remembers of its tasks, kept in the depot as each one ends. doit's own files are written only at exit."""

import sqlite3
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from doit.dependency import Dependency
from doit.exceptions import InvalidDodoFile

from packcore.build.steps import TROUBLE, Step, as_problem
from packcore.build.turns import turn
from packcore.depot.custody import Custody
from packcore.depot.passport import Kind
from packcore.depot.store import DEPOT_FILE, Depot, Entry, open_depot


class Memory(Dependency):  # type: ignore[misc]
    def __init__(self, depot: Depot, root: Path, custody: Custody | None, checker: type) -> None:
        """Without custody of the depot, it is only read."""
        super().__init__(_Records, depot, checker_cls=checker)
        self.steps: dict[str, Step] = {}
        self.faults: list[str] = []
        """Those that stopped no task in this run."""
        self.parting_note: Callable[[], object] | None = None
        """Gives what the depot is sealed with."""
        self._root, self._custody = root, custody
        self.remove, self.remove_all = self._forget, self._forget_all

    def save_success(self, task: Any, result_hash: str | None = None) -> None:
        super().save_success(task, result_hash)
        self.faults += task.values.get("faults", []) if task.name in self.steps else []
        self._save(task.name)

    def ignore(self, task: Any) -> None:
        super().ignore(task)
        self._save(task.name)

    def remove_success(self, task: Any) -> None:
        """A task that failed keeps the work that it did."""
        self.backend.remove(task.name)
        self._save(task.name)

    def close(self) -> None:
        if self._custody and sys.exception():  # interrupted, perhaps in the middle of a write
            self._custody.abandon()
        elif self._custody:
            self._custody.release(self.parting_note)

    def _forget(self, name: str) -> None:
        """`check:shop` stands for every `check:shop:…`, though doit does not count those as its subtasks."""
        names = {name, *(other for other in self.steps if other.startswith(f"{name}:"))}
        for named in names:
            self.backend.remove(named)
        if not self._custody:
            return
        try:
            with open_depot(self._root) as depot, depot.transaction():
                depot.drop(map(Kind.RECORD.id, names))
                for named in names & self.steps.keys():
                    self.steps[named].forget(depot)
        except TROUBLE as error:
            raise InvalidDodoFile(as_problem(error, self._root)) from error

    def _forget_all(self) -> None:
        for name in {*self.backend.records, *self.steps}:
            self._forget(name)

    def _save(self, name: str) -> None:
        """If this fails, the next run only looks again. The step's own writes report a full disk."""
        record = self.backend.records.get(name)
        if self._custody and name in self.backend.changed:
            with turn, suppress(OSError, sqlite3.Error), open_depot(self._root) as depot:
                depot.put([Entry(Kind.RECORD.id(name), record or {})])


class _Records:
    """A backend, as doit calls it."""

    def __init__(self, depot: Depot, **unused: object) -> None:
        self.name = str(DEPOT_FILE)
        self.records = {id.partition("/")[2]: stored.body for id, stored in depot.under(Kind.RECORD).items()}
        self.changed: set[str] = set()

    def get(self, task: str, key: str) -> Any:
        return self.records.get(task, {}).get(key)

    def set(self, task: str, key: str, value: Any) -> None:
        if self.get(task, key) != (list(value) if isinstance(value, tuple) else value):
            self.records.setdefault(task, {})[key] = value
            self.changed.add(task)

    def in_(self, task: str) -> bool:
        return bool(self.records.get(task))

    def remove(self, task: str) -> None:
        if self.records.pop(task, None):
            self.changed.add(task)

    def remove_all(self) -> None:
        self.records.clear()
