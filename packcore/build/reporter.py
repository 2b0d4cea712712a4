"""What a run prints: the tasks that ran, a short summary, and each fault once."""

import textwrap
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from doit.exceptions import InvalidTask, UnmetDependency
from doit.reporter import ExecutedOnlyReporter

from packcore.depot.store import open_depot
from packcore.faults import counted
from packcore.grading.gradebook import GRADES_FILE, NOTES_FILE, RESULTS_FILE, Summary, read_summary
from packcore.verdict import Verdict

_NOTES_SHOWN = 30


class Reporter(ExecutedOnlyReporter):  # type: ignore[misc]
    desc = "packcore's: tasks that ran, a summary, and faults"

    def __init__(self, outstream: Any, options: dict[str, Any]) -> None:
        super().__init__(outstream, options)
        self._started = time.monotonic()
        self._checked = 0
        self._faults: list[str] = []
        self._summary: Summary | None = None

    def initialize(self, tasks: dict[str, Any], selected_tasks: Sequence[str]) -> None:
        if not selected_tasks:
            raise InvalidTask("No task has such a name. `doit list --all` shows them.")

    def add_success(self, task: Any) -> None:
        self._checked += task.values.get("checked", 0)
        self._faults += task.values.get("faults", [])
        self.skip_uptodate(task)

    def skip_uptodate(self, task: Any) -> None:
        if task.name == "score":
            with open_depot(Path()) as depot:
                self._summary = read_summary(depot)

    def add_failure(self, task: Any, fail: Any) -> None:
        if not isinstance(fail, UnmetDependency):
            self._faults += fail.get_msg().strip().splitlines()
        if task.name == "score":
            self._faults.append("No grades were written: out/ is as it was.")

    def complete_run(self) -> None:
        if self._summary:
            self.write("".join(f"{line}\n" for line in self._lines(self._summary)))
        if faults := list(dict.fromkeys(self._faults + self.runtime_errors)):
            shown = faults[:_NOTES_SHOWN] + (
                [f"… and {len(faults) - _NOTES_SHOWN:,} more."] if faults[_NOTES_SHOWN:] else []
            )
            self.write(f"\nTo mend:\n{textwrap.indent(chr(10).join(shown), '  ')}\n")

    def write(self, text: str) -> None:
        """Messages quote students' files, which must not steer the teacher's terminal."""
        super().write("".join(character if character.isprintable() or character == "\n" else "?" for character in text))

    def _lines(self, summary: Summary) -> Iterator[str]:
        yield from summary.notes[:_NOTES_SHOWN]
        if more := summary.notes[_NOTES_SHOWN:]:
            yield f"… and {counted(len(more), 'more file')}: {NOTES_FILE.as_posix()} lists them all."
        yield from summary.overrides
        yield f"Checked {counted(self._checked, 'answer')} in {time.monotonic() - self._started:.1f} s."
        verdicts = ", ".join(f"{summary.verdicts[v]:,} {v}" for v in Verdict if v in summary.verdicts)
        yield f"{counted(summary.students, 'student')}: {verdicts or 'no answers'}."
        if summary.unsupported:
            yield f"{counted(summary.unsupported, 'answer')} left unscored as unsupported: see `packcore explain PACK`."
        if summary.by_hand:
            yield f"{counted(summary.by_hand, 'answer')} left to mark by hand, with overrides in course.toml."
        yield f"Grades are in {GRADES_FILE.as_posix()}, and verdicts in {RESULTS_FILE.as_posix()}."
