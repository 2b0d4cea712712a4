"""All that `course.toml` says about one task."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from packcore.grading.deadlines import Due, due_of
from packcore.grading.roster import folded
from packcore.grading.settings import Credit, Deadline, Extension, ForTasks, Override, Rule, Settings
from packcore.pack.tasks import Task

RULE_PREFIX, ROWS_PREFIX = "rule.", "rows."
"""These start the names of a rule's check and of a student's. A pack's own names have no dot."""

E = TypeVar("E", bound=ForTasks)


@dataclass(frozen=True)
class Terms:
    points: float
    credit: Credit
    rules: dict[str, Rule]
    """Those with a checker, by the name of their check."""
    student_checks: str
    deadline: Deadline
    usual: Due
    extended: dict[str, Due]
    """By folded name, as are the overrides."""
    overrides: dict[str, Override]

    def due(self, student: str) -> Due:
        return self.extended.get(folded(student), self.usual) if self.extended else self.usual

    def is_advice(self, check: str) -> bool:
        return check in self.rules and self.rules[check].weight == 0


def terms_of(settings: Settings, pack: str, task: Task) -> Terms:
    def covering(entries: Iterable[E]) -> list[E]:
        return [entry for entry in entries if entry.covers(pack, task.id)]

    credit, deadline = _merged(Credit(), covering(settings.credit)), _merged(Deadline(), covering(settings.deadlines))
    rules = [] if credit.by_hand else covering(settings.rules)
    sharing = ["nobody" if credit.by_hand else "own", *(rule.student_checks for rule in rules if rule.student_checks)]
    extensions: dict[str, list[Extension]] = defaultdict(list)
    for extension in covering(settings.extensions):
        extensions[folded(extension.student)].append(extension)
    return Terms(
        points=task.difficulty if credit.points is None else credit.points,
        credit=credit,
        rules={RULE_PREFIX + (rule.name or rule.checker.rpartition(".")[2]): rule for rule in rules if rule.checker},
        student_checks=sharing[-1],
        deadline=deadline,
        usual=due_of(deadline, (), settings.timezone),
        extended={student: due_of(deadline, own, settings.timezone) for student, own in extensions.items()},
        overrides={folded(one.student): one for one in settings.overrides if one.task == f"{pack}:{task.id}"},
    )


def _merged(default: E, entries: Iterable[E]) -> E:
    return default.model_copy(update={key: getattr(entry, key) for entry in entries for key in entry.model_fields_set})
