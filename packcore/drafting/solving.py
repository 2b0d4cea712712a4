"""The second stage, for one task: solutions that the sandbox accepts, and that a second opinion agrees with."""

from collections.abc import Sequence
from dataclasses import dataclass

from packcore.drafting.drafter import Drafter, Rejection, Unsettled
from packcore.drafting.ledger import DraftLedger, SolutionsEntry, task_hash
from packcore.drafting.proposal import files_of, problems_in, proved, solutions_in, takes_wishes
from packcore.drafting.replies import DraftedSolutions, NoReply, Reply, shaped
from packcore.drafting.second_opinion import SecondOpinion
from packcore.faults import Refusal, counted
from packcore.files import Source
from packcore.pack.generated import is_only_copy
from packcore.pack.pack import Pack
from packcore.pack.tasks import Task


@dataclass(frozen=True)
class Solved:
    files: Sequence[Source]
    """Those that are not the author's."""
    entry: SolutionsEntry
    notes: Sequence[str]


def is_due(pack: Pack, task: Task, ledger: DraftLedger) -> bool:
    """Wrong solutions that the author has deleted are not drafted again."""
    solutions, entry = pack.solutions[task.id], ledger.solutions.get(task.id)
    if entry is None:
        return not is_only_copy(pack, task.id) and not (solutions.reference and solutions.wrongs)
    return (
        not solutions.reference or entry.task_hash != task_hash(task) or entry.domain_hash != pack.domain.content_hash
    )


class Solver:
    def __init__(self, drafter: Drafter, task: Task, remark: str = "") -> None:
        self._drafter, self._task, self._remark = drafter, task, remark
        files = drafter.pack.solutions[task.id].files
        self._drafts = [file for file in files if drafter.ledger.is_drafted(task.id, file)]
        self._own = solutions_in([file for file in files if file not in self._drafts])
        self._entry = entry = drafter.ledger.solutions.get(task.id)
        self._second = SecondOpinion(
            drafter, task, entry.second if entry and entry.task_hash == task_hash(task) else None
        )
        self._warnings: Sequence[str] = ()

    def solve(self, anew: bool) -> Solved:
        """Drafts that are on disk get the first try, unless new ones are asked for."""
        drafter, rejection = self._drafter, None
        if self._own.files:
            drafter.say(f"  Yours, and left as they are: {', '.join(file.path.name for file in self._own.files)}.")
        if self._own.reference:
            self._require_own_files_sound()
        if self._entry and drafter.pack.solutions[self._task.id].reference and not anew:
            if not (problems := self._problems(self._drafts)):
                return self._solved(self._drafts)
            rejection = drafter.reject({}, problems)
        for _ in range(drafter.repairs + 1):
            reply = self._ask(rejection)
            files, problems = self._files_in(reply)
            if not (problems := problems or self._problems(files)):
                return self._solved(files)
            rejection = drafter.reject(reply, problems)
        raise Unsettled(f"Still wrong after {counted(drafter.repairs, 'repair')}.", *dict.fromkeys(problems))

    def _ask(self, rejection: Rejection | None) -> Reply:
        facts = {"own": self._own, "drafts": self._drafts, "remark": self._remark, "rejection": rejection}
        facts["takes_wishes"] = takes_wishes(self._task)
        try:
            return self._drafter.ask_about(self._task, "solutions", DraftedSolutions, **facts)
        except NoReply as no_reply:
            if rejection is None:
                raise
            raise Unsettled("It needs a repair.", *rejection.problems, str(no_reply)) from no_reply

    def _files_in(self, reply: Reply) -> tuple[list[Source], list[str]]:
        drafted, problems = shaped(DraftedSolutions, reply)
        if drafted is None or (problems := list(problems_in(drafted, self._own, self._drafter.names))):
            return [], problems
        return files_of(drafted, self._task, self._drafter.pack, self._own.files), []

    def _require_own_files_sound(self) -> None:
        """No reply could mend them, so none is paid for."""
        try:
            proved(self._drafter.pack, self._task, self._own.files, self._drafter.workers)
        except Refusal as refusal:
            raise Unsettled("Your own files come first.", str(refusal), step="Then run it again.") from refusal

    def _problems(self, files: Sequence[Source]) -> list[str]:
        try:
            exam = proved(self._drafter.pack, self._task, [*self._own.files, *files], self._drafter.workers)
        except Refusal as refusal:
            return [": ".join(filter(None, (fault.file.name, fault.place, fault.problem))) for fault in refusal.faults]
        self._warnings = exam.generated.materialization.warnings
        objection = self._second.objection(exam, is_authors=self._own.reference is not None)
        return [objection] if objection else []

    def _solved(self, files: Sequence[Source]) -> Solved:
        assert self._second.sql is not None
        entry = SolutionsEntry(
            files={file.path.name: file.hash for file in files},
            task_hash=task_hash(self._task),
            domain_hash=self._drafter.pack.domain.content_hash,
            second=self._second.sql,
        )
        return Solved(files, entry, [*self._second.notes, *self._warnings])
