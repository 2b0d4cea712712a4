"""What a run prints: the tasks that ran, a short summary, and each fault once."""

import textwrap
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from doit.exceptions import InvalidTask, UnmetDependency
from doit.reporter import ExecutedOnlyReporter
from filelock import FileLock, Timeout

from packcore.depot.store import FOLDER, open_depot
from packcore.faults import counted
from packcore.grading.gradebook import GRADES_FILE, RESULTS_FILE, Summary, read_summary
from packcore.verdict import Verdict

_STRAYS_SHOWN = 30


class Reporter(ExecutedOnlyReporter):  # type: ignore[misc]
    desc = "packcore's: tasks that ran, a summary, and faults"

    def __init__(self, outstream: Any, options: dict[str, Any]) -> None:
        super().__init__(outstream, options)
        self._lock = FileLock(Path(FOLDER, "lock"))
        self._started = time.monotonic()
        self._checked = 0
        self._faults: list[str] = []
        self._has_scores = False

    def initialize(self, tasks: dict[str, Any], selected_tasks: Sequence[str]) -> None:
        if not selected_tasks:
            raise InvalidTask("No task has such a name. `doit list --all` shows them.")
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            self.write("Another run is building this course. Waiting for it to end.\n")
            self._lock.acquire()

    def add_success(self, task: Any) -> None:
        self._checked += task.values.get("checked", 0)
        self._faults += task.values.get("faults", [])
        self._has_scores |= task.name == "score"

    def skip_uptodate(self, task: Any) -> None:
        self._has_scores |= task.name == "score"

    def add_failure(self, task: Any, fail: Any) -> None:
        if not isinstance(fail, UnmetDependency):
            self._faults += fail.get_msg().strip().splitlines()
        elif task.name == "score":
            self._faults.append("No grades were written: out/ is as it was.")

    def complete_run(self) -> None:
        if self._has_scores:
            with open_depot(Path()) as depot:
                if summary := read_summary(depot):
                    self.write("".join(f"{line}\n" for line in self._summary(summary)))
        faults = list(dict.fromkeys(self._faults + self.runtime_errors))
        self._lock.release()
        if faults:
            self.write(f"\nTo mend:\n{textwrap.indent(chr(10).join(faults), '  ')}\n")
            raise SystemExit(1)  # some faults fail no task, so that everyone else is graded first

    def _summary(self, summary: Summary) -> Iterator[str]:
        yield from summary.strays[:_STRAYS_SHOWN]
        if more := summary.strays[_STRAYS_SHOWN:]:
            yield f"… and {counted(len(more), 'more file')}."
        yield f"Checked {counted(self._checked, 'answer')} in {time.monotonic() - self._started:.1f} s."
        verdicts = ", ".join(f"{summary.verdicts[v]:,} {v}" for v in Verdict if v in summary.verdicts)
        yield f"{counted(summary.students, 'student')}: {verdicts or 'no answers'}."
        if unsupported := summary.verdicts.get(Verdict.UNSUPPORTED):
            yield f"{counted(unsupported, 'unsupported answer')} left unscored: `packcore explain PACK` lists them."
        yield f"Grades are in {GRADES_FILE.as_posix()}, and verdicts in {RESULTS_FILE.as_posix()}."
