"""What a run prints: the tasks that ran, a short summary, and each fault once."""

import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from doit.exceptions import InvalidTask, UnmetDependency
from doit.reporter import ExecutedOnlyReporter

from packcore.faults import counted

MOST_LISTED = 30


class Epilogue(NamedTuple):
    """What is said of the grades. The `score` task's `meta` has the function that gives it."""

    notes: list[str]
    totals: list[str]


class Reporter(ExecutedOnlyReporter):  # type: ignore[misc]
    desc = "packcore's: tasks that ran, a summary, and faults"

    def __init__(self, outstream: Any, options: dict[str, Any]) -> None:
        super().__init__(outstream, options)
        self._started = time.monotonic()
        self._checked = 0
        self._faults: list[str] = []
        self._epilogue: Epilogue | None = None

    def initialize(self, tasks: dict[str, Any], selected_tasks: Sequence[str]) -> None:
        if not selected_tasks:
            raise InvalidTask("No task has such a name. `doit list --all` shows them.")

    def add_success(self, task: Any) -> None:
        self._checked += task.values.get("checked", 0)
        self._faults += task.values.get("faults", [])
        self.skip_uptodate(task)

    def skip_uptodate(self, task: Any) -> None:
        if task.name == "score":
            self._epilogue = task.meta["epilogue"]()

    def add_failure(self, task: Any, fail: Any) -> None:
        if not isinstance(fail, UnmetDependency):
            self._faults += fail.get_msg().strip().splitlines()
        if task.name == "score":
            self._faults.append("No grades were written: out/ is as it was.")

    def complete_run(self) -> None:
        if self._epilogue:
            checked = f"Checked {counted(self._checked, 'answer')} in {time.monotonic() - self._started:.1f} s."
            self._write_lines([*self._epilogue.notes, checked, *self._epilogue.totals])
        if faults := list(dict.fromkeys(self._faults + self.runtime_errors)):
            if more := faults[MOST_LISTED:]:
                faults[MOST_LISTED:] = [f"… and {len(more):,} more."]
            self._write_lines(["", "To mend:", *(f"  {line}" for fault in faults for line in fault.splitlines())])

    def write(self, text: str) -> None:
        """Messages quote students' files, which must not steer the teacher's terminal."""
        super().write("".join(character if character.isprintable() or character == "\n" else "?" for character in text))

    def _write_lines(self, lines: Iterable[str]) -> None:
        self.write("".join(f"{line}\n" for line in lines))
