"""What each doit task does, and how it knows that there is nothing to do.

A step is both the task's action and its `uptodate` checker. Steps are plain values, because `doit -n` pickles them.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypedDict

from doit.exceptions import TaskFailed

from packcore.checks.exam import Exam
from packcore.depot.passport import Kind
from packcore.depot.store import Depot, Entry, open_depot
from packcore.digest import digest
from packcore.faults import Fault, Refusal, counted
from packcore.files import Source, write
from packcore.grading import collection, gradebook, registry, results
from packcore.grading.course import Course
from packcore.grading.homework import read_pile
from packcore.materialize.refresh import refreshed
from packcore.materialize.report import report_hash, report_of
from packcore.materialize.verification import validate, verify
from packcore.pack.approval import require_approval
from packcore.pack.generated import REPORT_FILE, fresh_generated
from packcore.pack.pack import Pack, pack_folders


class Values(TypedDict, total=False):
    """What a step tells the reporter."""

    checked: int
    faults: list[str]
    """Faults that stop no other task, yet fail the build at its end."""


@dataclass(frozen=True, repr=False)
class Step(ABC):
    course: Course

    @abstractmethod
    def is_done(self, depot: Depot) -> bool: ...

    @abstractmethod
    def run(self, depot: Depot) -> Values | None: ...

    def __call__(self) -> bool:
        try:
            with open_depot(self.course.root) as depot:
                return self.is_done(depot)
        except (Refusal, OSError):
            return False  # an exception here would abort the whole run; the action will meet it again, and report it

    def act(self) -> Values | TaskFailed | None:
        try:
            with open_depot(self.course.root) as depot:
                return self.run(depot)
        except Refusal as refusal:
            return TaskFailed(str(refusal))
        except OSError as error:
            return TaskFailed(f"{error.filename or self.course.root}: {error.strerror}. Mend that, and run doit again.")

    def __repr__(self) -> str:
        return f"<{self.__doc__}>"  # `doit info` gives it as the reason to run


@dataclass(frozen=True, repr=False)
class Unreadable(Step):
    """the pack can be read"""

    name: str

    def is_done(self, depot: Depot) -> bool:
        return False

    def run(self, depot: Depot) -> None:
        validation = validate(self.course.root / "packs" / self.name, self.course.workers)
        raise Refusal(*validation.of_pack, *validation.of_tasks)


@dataclass(frozen=True, repr=False)
class Materialize(Step):
    """the task's generated files match its sources, and its checks have passports"""

    pack: Pack
    task: str

    def is_done(self, depot: Depot) -> bool:
        exam = Exam(self.pack.domain, fresh_generated(self.pack, self.task), self.course.settings.limits)
        return registry.is_registered(depot, self.pack, exam)

    def run(self, depot: Depot) -> Values:
        try:
            generated = refreshed(self.pack, self.task, self.course.workers)
        except Refusal as refusal:
            registry.register_fault(depot, self.pack, self.task, refusal)
            return {"faults": list(map(str, refusal.faults))}
        registry.register(depot, self.pack, Exam(self.pack.domain, generated, self.course.settings.limits))
        return {}


@dataclass(frozen=True, repr=False)
class Report(Step):
    """the report shows the pack as it is"""

    pack: Pack

    def is_done(self, depot: Depot) -> bool:
        stored = depot.get(Kind.REPORT.id(self.pack.name))
        return stored is not None and stored.passport.hash == self._hash()

    def run(self, depot: Depot) -> Values:
        path, page = self.pack.folder / REPORT_FILE, report_of(self.pack)
        if not path.exists() or Source.read(path).text != page:
            write(path, page)
        depot.put([Entry(Kind.REPORT.id(self.pack.name), None, hash=self._hash())])
        # Tasks report a broken domain as they meet it, but a pack may have none yet.
        faults = [] if self.pack.tasks else validate(self.pack.folder, self.course.workers).of_pack
        if faults:
            depot.drop([Kind.REPORT.id(self.pack.name)])
        return {"faults": list(map(str, faults))}

    def _hash(self) -> str:
        return digest([report_hash(self.pack), Source.read(self.pack.folder / REPORT_FILE).hash])


@dataclass(frozen=True, repr=False)
class Collect(Step):
    """the depot holds the homework as it is on disk"""

    pack: Pack

    def is_done(self, depot: Depot) -> bool:
        require_approval(self.pack)
        return collection.is_collected(depot, self.pack, read_pile(self.course, self.pack))

    def run(self, depot: Depot) -> None:
        require_approval(self.pack)
        collection.collect(depot, self.pack, read_pile(self.course, self.pack))


@dataclass(frozen=True, repr=False)
class Check(Step):
    """every result was made from today's solution and today's check"""

    pack: Pack
    task: str

    def is_done(self, depot: Depot) -> bool:
        return results.is_settled(depot, self.pack, self.task)

    def run(self, depot: Depot) -> Values:
        is_forced = self.is_done(depot)  # only `doit -a` runs a task that is up to date
        results.open_ledger(depot, self.pack, self.task)
        stale = results.due(depot, self.pack, self.task, everything=is_forced)
        if stale:
            exam = Exam(self.pack.domain, fresh_generated(self.pack, self.task), self.course.settings.limits)
            if not registry.is_registered(depot, self.pack, exam):
                raise Refusal(Fault(self.pack.folder, self.task, "It changed during the run. Run doit again."))
            _with_progress(results.recheck(depot, exam, stale, self.course.workers), len(stale))
        unsettled = results.close_ledger(depot, self.pack, self.task)
        problem = f"check:{self.pack.name}:{self.task}: {counted(unsettled, 'answer')} could not be checked."
        return {"checked": len(stale), "faults": [problem] if unsettled else []}


@dataclass(frozen=True, repr=False)
class Score(Step):
    """out/ was written from today's results"""

    def is_done(self, depot: Depot) -> bool:
        return gradebook.is_written(depot, self.course)

    def run(self, depot: Depot) -> Values:
        return {"faults": gradebook.write_gradebook(depot, self.course).internal}


@dataclass(frozen=True, repr=False)
class Verify(Step):
    """verification is never skipped"""

    def is_done(self, depot: Depot) -> bool:
        return False

    def run(self, depot: Depot) -> None:
        folders, limits = pack_folders(self.course.root), self.course.settings.limits
        if not folders:
            raise Refusal(Fault(self.course.root / "packs", "", "There is no pack to verify. Run `packcore init`."))
        if faults := [fault for folder in folders for fault in verify(folder, limits, self.course.workers)]:
            raise Refusal(*dict.fromkeys(faults))
        print(f"{counted(len(folders), 'pack')} verified.")


def _with_progress(done: Iterable[int], total: int) -> None:
    from tqdm import tqdm

    with tqdm(total=total, unit=" answers", file=sys.__stderr__, delay=0.5, leave=False, disable=None) as bar:
        for count in done:
            bar.update(count)
