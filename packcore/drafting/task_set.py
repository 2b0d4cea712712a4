"""The first stage: tasks that fit the domain. It works in memory, and `landing` writes the outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from packcore.drafting.drafter import Drafter, Rejection
from packcore.drafting.landing import solutions_now
from packcore.drafting.ledger import TaskEntry
from packcore.drafting.needs import Needs
from packcore.drafting.replies import CUT_OFF, DraftedTask, DraftedTasks, NoReply, Reply, flaw_in
from packcore.drafting.vetting import unfounded, vetted
from packcore.faults import Fault
from packcore.pack.generated import materialization_path
from packcore.pack.tasks import Kind, Task

_TASKS_A_REPLY = 8


@dataclass
class TaskSet:
    drafter: Drafter
    tasks: dict[str, Task]
    drafted: dict[str, TaskEntry] = field(default_factory=dict)
    """What this run wrote, as the model gave it: without the author's edits, which `tasks` has."""
    faults: list[Fault] = field(default_factory=list)

    def outdated(self) -> dict[str, list[str]]:
        """The tasks that no longer hold, and why. What a statement uses is known only while it is the drafted one."""
        found = {}
        for task in self.tasks.values():
            uses = self.drafter.ledger.tasks[task.id].uses if not self.why_authors(task) else ()
            if problems := list(unfounded(TaskEntry(task=task, uses=uses), self.drafter.pack, self.drafter.names)):
                found[task.id] = problems
        return found

    def why_authors(self, task: Task) -> str | None:
        """A new statement would undo the author's own, or leave their solution answering another question."""
        if "statement" in self.drafter.ledger.edits(task):
            return "You wrote or edited its statement"
        return self._authors_file(task.id)

    def drop_surplus(self) -> None:
        """Untouched drafts for which the domain no longer has a place, the latest first."""
        domain = self.drafter.pack.domain
        for task in reversed(list(self.tasks.values())):
            needs = Needs(domain, tuple(self.tasks.values()), (), is_new=False)
            covered = [objective for objective in domain.objectives if objective.id in task.objectives]
            if not self._is_untouched(task):
                continue
            if task.objectives and not covered:
                self._drop(task, "the domain no longer has its objective")
            elif full := [objective.id for objective in covered if needs.room_in(objective) < 0]:
                self._drop(task, f'the objective "{full[0]}" has too many tasks')
        while spare := self._spare():
            self._drop(spare, "the total leaves no place for it")

    def reword(self, task: Task, problems: Sequence[str], remark: str = "") -> None:
        """The fields that the author has edited stay as they are. If the model fails, so does the whole task."""
        drafter, edits = self.drafter, self.drafter.ledger.edits(task)
        mine = [problem for problem in problems if problem.partition(":")[0] in edits]
        if why := self.why_authors(task) or (mine and "You edited that field"):
            self._fail(
                f"[{task.id}]", [*problems, f"{why}, so the task is not redrafted. Mend it yourself, or delete it."]
            )
            return
        drafter.say(f"Redrafting {task.id}. {' '.join(problems)}".strip())
        others = tuple(other for other in self.tasks.values() if other is not task)
        needs = Needs(drafter.pack.domain, others, ("select", "dml", "ddl"), is_new=False)
        facts = {"outdated": problems, "remark": remark, "edits": edits, "needs": needs}
        rejection = None
        try:
            for _ in range(drafter.repairs + 1):
                reply = drafter.ask_about(task, "task", DraftedTask, rejection=rejection, **facts)
                entry, found = vetted(reply | {"id": task.id}, others, drafter.pack, self.drafter.names)
                if entry and not found:
                    merged = Task.model_validate(entry.task.model_dump() | edits)
                    if not (found := list(_displaced(needs, task, merged, may_change_kind=bool(remark)))):
                        self.tasks[task.id], self.drafted[task.id] = merged, self._still_edited(entry, edits)
                        return
                rejection = drafter.reject(reply, found)
        except NoReply as no_reply:
            self.faults += no_reply.faults
        last = rejection.problems if rejection else []
        self._fail(f"[{task.id}]", ["It could not be redrafted, and is left as it was.", *last, "Edit or delete it."])

    def fill(self, kinds: Sequence[Kind]) -> None:
        """Each sound task is kept at once. Only replies that bring none count against the repairs."""
        drafter = self.drafter
        needs = Needs(drafter.pack.domain, tuple(self.tasks.values()), kinds, is_new=not self.tasks)
        subject = "tasks" if needs.is_new else "more-tasks"
        rejection, size, barren = None, _TASKS_A_REPLY, 0
        if needs.fewest > max(needs.room, 0):
            step = "Raise the total in domain.json, or lower the counts."
            self._fail("", [f"The total leaves no room for what is needed: {'; '.join(needs.lacking())}. {step}"])
            return
        if needs.fewest:
            drafter.say(f"Drafting tasks: {'; '.join(needs.lacking())}.")
        while needs.fewest and barren <= drafter.repairs:
            number, before = min(needs.wanted, size), needs
            try:
                reply = drafter.ask(subject, "tasks", DraftedTasks, needs=needs, number=number, rejection=rejection)
            except NoReply as no_reply:
                self.faults += no_reply.faults
                break
            needs, rejection = self._take(reply, needs)
            size = max(number // 2, 1) if CUT_OFF in reply else size
            barren = barren + 1 if needs is before else 0
        if needs.is_new:
            self.tasks = {task.id: task for task in sorted(self.tasks.values(), key=self._place)}
        if needs.fewest:
            step = "Run it again, write them yourself, or change the counts in domain.json."
            last = rejection.problems if rejection else []
            self._fail("", [f"Tasks are still needed: {'; '.join(needs.lacking())}. {step}", *last])

    def _place(self, task: Task) -> tuple[int, int]:
        """By the last objective that it needs, in the domain's order, and then from easy to hard."""
        objectives = [objective.id for objective in self.drafter.pack.domain.objectives]
        return max(map(objectives.index, task.objectives), default=len(objectives)), task.difficulty

    def _take(self, reply: Reply, needs: Needs) -> tuple[Needs, Rejection | None]:
        entries = reply.get("tasks")
        if not isinstance(entries, list) or not entries:
            return needs, self.drafter.reject(reply, [flaw_in(reply) or 'The reply has no list of "tasks".'])
        rejected, problems = [], []
        for number, raw in enumerate(entries, start=1):
            entry, found = vetted(raw, needs.tasks, self.drafter.pack, self.drafter.names)
            if entry and not (found := found or [*needs.objections(entry.task), *self._taken(entry.task)]):
                task = entry.task
                self.drafted[task.id], self.tasks[task.id], needs = entry, task, needs.plus(task)
                self.drafter.say(f"  Drafted {task.id}: {task.kind}, difficulty {task.difficulty}.")
            else:
                name = raw.get("id") if isinstance(raw, dict) else None
                rejected.append(raw)
                problems += [f"{name or f'task {number}'}: {problem}" for problem in found]
        return needs, self.drafter.reject({"tasks": rejected}, problems) if rejected else None

    def _taken(self, task: Task) -> list[str]:
        """A new task must not inherit the author's files, or the students' answers, from one that is gone."""
        is_taken = task.id.casefold() in map(str.casefold, self.drafter.pack.tasks) or self._authors_file(task.id)
        return ["id: An earlier task had it. Choose a new one."] if is_taken else []

    def _authors_file(self, task_id: str) -> str | None:
        folder, ledger = self.drafter.pack.folder, self.drafter.ledger
        files = (self.drafter.pack.solutions.get(task_id) or solutions_now(folder, task_id)).files
        if own := [file for file in files if not ledger.is_drafted(task_id, file)]:
            return f"You wrote or edited solutions/{own[0].path.name}"
        is_foreign = task_id not in ledger.solutions and materialization_path(folder, task_id).exists()
        return "Its materialization was made elsewhere" if is_foreign else None

    def _still_edited(self, entry: TaskEntry, edits: dict[str, Any]) -> TaskEntry:
        """The model repeats the author's edits. In the ledger they must go on differing from the draft."""
        old = self.drafter.ledger.tasks[entry.task.id].task
        return entry.model_copy(update={"task": entry.task.model_copy(update={f: getattr(old, f) for f in edits})})

    def _is_untouched(self, task: Task) -> bool:
        return not self.drafter.ledger.edits(task) and not self._authors_file(task.id)

    def _spare(self) -> Task | None:
        """When the total has no room for what the objectives need, the untouched draft that they would miss least."""

        def excess(without: Task | None) -> tuple[int, int]:
            rest = tuple(task for task in self.tasks.values() if task is not without)
            needs = Needs(self.drafter.pack.domain, rest, (), is_new=False)
            return needs.fewest - needs.room, needs.wanted

        drafts = filter(self._is_untouched, reversed(self.tasks.values()))
        spare = min(drafts, key=excess, default=None)
        return spare if excess(None)[0] > max(excess(spare)[0], 0) else None

    def _drop(self, task: Task, why: str) -> None:
        del self.tasks[task.id]
        self.drafter.say(f"Dropping {task.id}: {why}.")

    def _fail(self, place: str, lines: Sequence[str]) -> None:
        self.faults.append(Fault(self.drafter.pack.folder / "tasks.json", place, "\n  ".join(lines)))


def _displaced(needs: Needs, old: Task, new: Task, may_change_kind: bool) -> Iterator[str]:
    """A redrafted task keeps its place in the set: it covers what it did, as far as the domain still has that."""
    kept = [objective.id for objective in needs.domain.objectives if objective.id in old.objectives]
    if kept and set(new.objectives) != set(kept):
        yield f"objectives: Keep them: {', '.join(kept)}."
    if old.objectives and not kept:
        yield from needs.objections(new)
    if new.kind != old.kind and not may_change_kind:
        yield f"kind: Keep it: {old.kind}."
