"""What a task set still lacks, and whether one more task would help it or make it impossible."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from packcore.pack.coverage import covering
from packcore.pack.domain import Domain, Objective
from packcore.pack.tasks import Kind, Task

_USUAL_SIZE = 6
_NO_LIMIT = 1000
DIFFICULTIES = (1, 2, 3)


@dataclass(frozen=True)
class Needs:
    domain: Domain
    tasks: tuple[Task, ...]
    kinds: Sequence[Kind]
    is_new: bool
    """Only a new set must have every kind and difficulty: what an author has taken out is not put back."""

    def plus(self, task: Task) -> "Needs":
        return replace(self, tasks=(*self.tasks, task))

    @property
    def room(self) -> int:
        return (self.domain.total[1] if self.domain.total else _NO_LIMIT) - len(self.tasks)

    def room_in(self, objective: Objective) -> int:
        return (objective.count[1] if objective.count else _NO_LIMIT) - len(covering(objective, self.tasks))

    def lack_in(self, objective: Objective) -> int:
        count = len(covering(objective, self.tasks))
        least = max(objective.count[0] if objective.count else 0, objective.required)
        return max(least - count, 0) if objective.required or count else 0

    @property
    def missing_kinds(self) -> list[Kind]:
        absent = [kind for kind in self.kinds if all(task.kind != kind for task in self.tasks)]
        return absent if self._is_varied(len(self.kinds)) else []

    @property
    def missing_difficulties(self) -> list[int]:
        absent = [level for level in DIFFICULTIES if all(task.difficulty != level for task in self.tasks)]
        return absent if self._is_varied(len(DIFFICULTIES)) else []

    @property
    def fewest(self) -> int:
        """The fewest more tasks that could complete the set, as one may cover several objectives. 0 if it is whole."""
        return max([self._least - len(self.tasks), *(number for _, number in self._lacks()), 0])

    @property
    def wanted(self) -> int:
        """How many to ask for: enough for one objective a task, where there is room."""
        return min(max(self.fewest, sum(map(self.lack_in, self.domain.objectives))), self.room)

    def lacking(self) -> list[str]:
        short = [f"{self._least - len(self.tasks)} more in all"] if len(self.tasks) < self._least else []
        return short + [words for words, number in self._lacks() if number]

    def objections(self, task: Task) -> Iterator[str]:
        after = self.plus(task)
        if task.kind not in self.kinds:
            yield f"kind: Use one of: {', '.join(self.kinds)}."
        for objective in self.domain.objectives:
            if objective.id in task.objectives and after.room_in(objective) < 0:
                yield f'objectives: "{objective.id}" has all the tasks that it may have. Cover another.'
        if not task.objectives and any(self.room_in(objective) > 0 for objective in self.domain.objectives):
            yield "objectives: Name the objective that it covers."
        if after.room < 0:
            yield "The pack has all the tasks that it may have."
        elif after.fewest > after.room:
            yield f"With it, too few places are left for what is still needed: {'; '.join(after.lacking())}."

    @property
    def _least(self) -> int:
        if self.domain.total:
            return max(self.domain.total[0], min(self.domain.total[1], len(DIFFICULTIES)) if self.is_new else 0)
        places = sum(objective.count[1] if objective.count else _NO_LIMIT for objective in self.domain.objectives)
        return min(places or _USUAL_SIZE, _USUAL_SIZE) if self.is_new else 0

    def _is_varied(self, sorts: int) -> bool:
        return self.is_new and self._least >= sorts

    def _lacks(self) -> Iterator[tuple[str, int]]:
        for objective in self.domain.objectives:
            yield f'{self.lack_in(objective)} more for the objective "{objective.id}"', self.lack_in(objective)
        kinds, levels = self.missing_kinds, self.missing_difficulties
        yield f"one of each of these kinds: {', '.join(kinds)}", len(kinds)
        yield f"one of each of these difficulties: {', '.join(map(str, levels))}", len(levels)
