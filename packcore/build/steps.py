"""What each doit task does, and how it knows that there is nothing to do.

A step is both the task's action and its `uptodate` checker. Steps are plain values, because `doit -n` pickles them.
"""

import multiprocessing
import sqlite3
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TypedDict

from doit.exceptions import TaskFailed

from packcore.build.turns import awaited, standing_aside, turn
from packcore.build.vetting import vet_for
from packcore.checks.marking import warm_up
from packcore.depot.custody import distrust
from packcore.depot.passport import Kind
from packcore.depot.store import Depot, Entry, open_depot
from packcore.digest import digest
from packcore.engine import watchdog
from packcore.faults import Fault, Refusal, counted
from packcore.files import Source, write
from packcore.grading.checking import ledger, registry, results
from packcore.grading.course import Course
from packcore.grading.homework import collection
from packcore.grading.homework.pile import Homework, pile_of
from packcore.grading.roster import folded
from packcore.grading.scoring import gradebook
from packcore.materialize.refresh import lacks_schema, refreshed
from packcore.materialize.report import report_hash, report_of
from packcore.materialize.verification import validate, verify
from packcore.pack.approval import require_approval
from packcore.pack.generated import REPORT_FILE, materialization_path
from packcore.pack.pack import Pack, pack_folders

TROUBLE = (Refusal, OSError, sqlite3.Error)
"""What a user can mend, and is told without a traceback."""


class Values(TypedDict, total=False):
    """What a step tells the reporter."""

    checked: int
    faults: list[str]
    """Faults that stop no other task, yet fail the build at its end."""


@dataclass(frozen=True)
class Step(ABC):
    course: Course

    @abstractmethod
    def is_done(self, depot: Depot) -> bool: ...

    @abstractmethod
    def run(self, depot: Depot) -> Values | None: ...

    def forget(self, depot: Depot) -> None:  # noqa: B027 - some steps keep nothing
        """Makes the next run do the work anew."""

    def is_surely_done(self, depot: Depot) -> bool:
        try:
            return self.is_done(depot)
        except TROUBLE:
            return False  # an exception would abort the whole run; the action will meet it again, and report it

    def __call__(self) -> bool:
        with turn, suppress(*TROUBLE), open_depot(self.course.root) as depot:
            return self.is_surely_done(depot)
        return False

    def act(self, is_always: bool) -> Values | TaskFailed | None:
        _end_with_parent()
        try:
            with turn, open_depot(self.course.root) as depot:
                if is_always:
                    self.forget(depot)
                return self.run(depot)
        except TROUBLE as error:
            return TaskFailed(as_problem(error, self.course.root))


@dataclass(frozen=True)
class Unreadable(Step):
    """the pack can be read"""

    name: str

    def is_done(self, depot: Depot) -> bool:
        return False

    def run(self, depot: Depot) -> None:
        validation = validate(self.course.root / "packs" / self.name, self.course.workers)
        raise Refusal(*validation.of_pack, *validation.of_tasks)


@dataclass(frozen=True)
class Materialize(Step):
    """the task's generated files match its sources, and its checks have passports"""

    pack: Pack
    task: str

    def is_done(self, depot: Depot) -> bool:
        if not self.course.needs_data(self.pack, self.task):
            return True
        if lacks_schema(self.pack, self.task):
            return False
        return registry.is_registered(depot, self.pack, registry.exam_of(self.course, self.pack, self.task))

    def forget(self, depot: Depot) -> None:
        """The pack's data stays: only `packcore upgrade` makes it anew from the same sources."""
        registry.forget_materialization(depot, self.pack, self.task)

    def run(self, depot: Depot) -> Values:
        if not self.course.needs_data(self.pack, self.task):
            return {}
        try:
            with standing_aside():
                refreshed(self.pack, self.task, self.course.workers)
        except Refusal as refusal:
            registry.register_fault(depot, self.pack, self.task, refusal)
            return {"faults": list(map(str, refusal.faults))}
        registry.register(depot, self.pack, registry.exam_of(self.course, self.pack, self.task))
        return {}


@dataclass(frozen=True)
class Report(Step):
    """the report shows the pack as it is"""

    pack: Pack

    def is_done(self, depot: Depot) -> bool:
        return depot.holds(Kind.REPORT.id(self.pack.name), self._hash())

    def forget(self, depot: Depot) -> None:
        depot.drop([Kind.REPORT.id(self.pack.name)])

    def run(self, depot: Depot) -> Values:
        path, page = self.pack.folder / REPORT_FILE, report_of(self.pack)
        if not path.exists() or Source.read(path).text != page:
            write(path, page)
        depot.put([Entry(Kind.REPORT.id(self.pack.name), None, hash=self._hash())])
        # Tasks report a broken domain as they meet it, but a pack may have none yet.
        faults = [] if self.pack.tasks else validate(self.pack.folder, self.course.workers).of_pack
        if faults:
            self.forget(depot)
        return {"faults": list(map(str, faults))}

    def _hash(self) -> str:
        return digest([report_hash(self.pack), Source.read(self.pack.folder / REPORT_FILE).hash])


@dataclass(frozen=True)
class Collect(Step):
    """the depot holds the homework as it is on disk"""

    pack: Pack

    def is_done(self, depot: Depot) -> bool:
        require_approval(self.pack)
        return collection.is_collected(depot, self.pack, pile_of(self.course, self.pack))

    def read_ahead(self) -> None:
        """Starts a worker at the first new homework, so that it is ready by the time that the rest is read."""

        def notice(homework: Homework) -> None:
            if not collection.is_known(depot, self.pack, homework):
                self.course.workers.crew.start(warm_up)

        with turn, suppress(*TROUBLE), open_depot(self.course.root) as depot:
            require_approval(self.pack)
            pile_of(self.course, self.pack, notice)

    def forget(self, depot: Depot) -> None:
        collection.forget_collection(depot, self.pack)

    def run(self, depot: Depot) -> None:
        require_approval(self.pack)
        collection.collect(depot, self.pack, pile_of(self.course, self.pack))


@dataclass(frozen=True)
class Check(Step):
    """every result was made from today's solution and today's check"""

    pack: Pack
    task: str

    def is_done(self, depot: Depot) -> bool:
        require_approval(self.pack)
        is_handed_in = collection.is_handed_in(depot, self.pack, pile_of(self.course, self.pack), self.task)
        return is_handed_in and ledger.is_settled(depot, self.course, self.pack, self.task)

    def forget(self, depot: Depot) -> None:
        results.forget_results(depot, self.pack, self.task)

    def run(self, depot: Depot) -> Values:
        vet, terms = vet_for(self.pack, self.course.workers), self.course.terms[self.pack.name, self.task]
        progress = partial(_with_progress, task=self.task)
        answers, unsettled = results.recheck(depot, self.course, self.pack, self.task, vet, progress)
        causes = [cause for student, cause in unsettled.items() if folded(student) not in terms.overrides]
        return {"checked": answers, "faults": [line for cause in dict.fromkeys(causes) for line in cause.splitlines()]}


@dataclass(frozen=True)
class Score(Step):
    """out/ was written from today's results"""

    def is_done(self, depot: Depot) -> bool:
        return gradebook.is_written(depot, self.course)

    def forget(self, depot: Depot) -> None:
        gradebook.forget_gradebook(depot)

    def run(self, depot: Depot) -> Values:
        return {"faults": gradebook.write_gradebook(depot, self.course).faults}


@dataclass(frozen=True)
class Verify(Step):
    """verification is never skipped"""

    def is_done(self, depot: Depot) -> bool:
        return False

    def run(self, depot: Depot) -> None:
        folders, settings = pack_folders(self.course.root), self.course.settings
        if not folders:
            raise Refusal(Fault(self.course.root / "packs", "", "There is no pack to verify. Run `packcore init`."))
        terms = settings.limits, settings.postgres_url_env, self.course.workers
        excused = set(self._never_made())
        if faults := [fault for folder in folders for fault in verify(folder, *terms) if fault.file not in excused]:
            raise Refusal(*dict.fromkeys(faults))
        print(f"{counted(len(folders), 'pack')} verified.")

    def _never_made(self) -> Iterator[Path]:
        """The files that a task marked by hand may lack."""
        for pack in self.course.packs.values():
            for task in pack.tasks:
                if not self.course.needs_data(pack, task):
                    yield from (pack.reference_path(task), materialization_path(pack.folder, task))


def as_problem(error: Exception, root: Path) -> str:
    if isinstance(error, sqlite3.Error):
        return distrust(root, error)
    if isinstance(error, OSError):
        return f"{error.filename or root}: {error.strerror}. Mend that, and run doit again."
    return str(error)


@cache
def _end_with_parent() -> None:
    """A child of `doit -n` would otherwise wait for ever for a parent that was killed."""
    if multiprocessing.parent_process():
        watchdog.start()


def _with_progress(findings: Iterator[results.Found], total: int, task: str) -> Iterator[results.Found]:
    from tqdm import tqdm

    with tqdm(desc=task, total=total, unit=" checks", file=sys.__stderr__, delay=1, leave=False, disable=None) as bar:
        for some in awaited(findings):
            bar.update(len(some))
            yield some
