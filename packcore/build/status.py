"""For `doit list -s` and `doit info`, which run nothing: a task is up to date only if all that it needs is."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from packcore.build.outline import Task
from packcore.build.steps import Check, Collect, Step
from packcore.depot.store import Depot


@dataclass(repr=False)
class Condition:
    depot: Depot
    name: str
    step: Step

    @cached_property
    def holds(self) -> bool:
        return self.step.is_surely_done(self.depot)

    def __call__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        return f"{self.name}: {self.step.__doc__}"  # `doit info` lists those that do not hold


class Status:
    def __init__(self, depot: Depot, tasks: Mapping[str, Task]) -> None:
        self._tasks = tasks
        self._conditions = {
            name: Condition(depot, name, task["step"]) for name, task in tasks.items() if "step" in task
        }

    def conditions(self, name: str) -> list[Condition]:
        return [self._conditions[name] for name in dict.fromkeys(self._needed(name)) if name in self._conditions]

    def is_up_to_date(self, name: str) -> bool:
        return all(condition.holds for condition in self.conditions(name))

    def _needed(self, name: str) -> list[str]:
        task = self._tasks[name]
        if "name" in task and task["name"] is None:
            needs = [other for other in self._tasks if other.startswith(f"{name}:")]
        else:
            needs = task.get("task_dep", [])
        if isinstance(task.get("step"), Check):  # it looks at its own answers, and others' are no reason to run it
            needs = [other for other in needs if not isinstance(self._tasks[other].get("step"), Collect)]
        return [*(upstream for other in needs for upstream in self._needed(other)), name]
