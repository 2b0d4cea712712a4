"""Which task a file's name, or a comment in a file, stands for."""

import re
from collections.abc import Iterable
from functools import cached_property

from packcore.grading.roster import folded
from packcore.pack.tasks import Task

TASK_WORDS = (
    "task|question|exercise|problem|query|answer|solution|aufgabe|exercice|ejercicio|zadanie|zadacha"
    "|задание|задача|запрос|упражнение|вопрос|ответ|решение|номер"
)
SHORT_TASK_WORDS = "ex|no|nr|зад|упр|t|q|p|z|з|т"
NUMBER = r"\d{1,3}(?:[._-]\d{1,2})?[a-zа-я]?(?![^\W_])"
"""Such as 3, 03, 3b or 2.1."""

_NUMBERED = re.compile(rf"(?:{TASK_WORDS}|{SHORT_TASK_WORDS})?[\s._#№-]*({NUMBER})")
_MENTION = re.compile(rf"(?:(?<![^\W\d_])(?:{TASK_WORDS}|{SHORT_TASK_WORDS})[\s._#№-]*|№\s*|^)({NUMBER})")
_COPY = re.compile(r"(\s*\(\d+\)|\s*[-—]\s*(copy|копия))+$")


def plain_number(number: str) -> str:
    """
    >>> [plain_number(number) for number in ("03", "2.01", "10B")]
    ['3', '2-1', '10b']
    """
    return re.sub(r"(?<!\d)0+(?=\d)", "", re.sub(r"[._]", "-", number.lower()))


def _leading(number: str) -> str:
    return re.split(r"\D", number)[0]


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", folded(name)))


class TaskNames:
    """A task goes by its id, its title and its number.

    The number is the one in its id, as in `t3` or `03-joins`. If no id has one, it is the place in `tasks.json`.
    """

    def __init__(self, tasks: Iterable[Task]) -> None:
        self.tasks = {task.id: task for task in tasks}
        self._in_name: dict[str, list[str]] = {}

    def by_name(self, name: str) -> str | None:
        return self._names.get(_words(name))

    def by_number(self, number: str) -> str | None:
        return self._numbers.get(plain_number(number))

    def is_name(self, text: str) -> bool:
        """Whether it names a task, and says nothing else."""
        numbered = _NUMBERED.fullmatch(folded(text))
        return bool(self.by_name(text) or (numbered and self.by_number(numbered[1])))

    def is_unused_number(self, stem: str) -> bool:
        """Whether it is surely no task's: they all have numbers, and this is not like any of them."""
        found = _NUMBERED.fullmatch(folded(stem))
        if not found or len(self._numbers) < len(self.tasks):
            return False
        return _leading(plain_number(found[1])) not in map(_leading, self._numbers)

    def in_file_name(self, stem: str) -> list[str]:
        """The tasks that a file's name mentions, as `Ivanov_task3` does."""
        if stem not in self._in_name:
            self._in_name[stem] = self._mentioned(_COPY.sub("", folded(stem)).strip())
        return self._in_name[stem]

    def _mentioned(self, stem: str) -> list[str]:
        if task := self.by_name(stem):
            return [task]
        words = f" {_words(stem)} "
        names = [name for name in self._names if f" {name} " in words and not _NUMBERED.fullmatch(name)]
        found = [self._names[name] for name in names if not any(name in other != name for other in names)]
        numbered = [self.by_number(number) for number in _MENTION.findall(stem)]
        return list(dict.fromkeys(filter(None, found + numbered)))

    @cached_property
    def _names(self) -> dict[str, str]:
        titles = _unshared((_words(task.title), id) for id, task in self.tasks.items() if task.title)
        return titles | _unshared((_words(id), id) for id in self.tasks)

    @cached_property
    def _numbers(self) -> dict[str, str]:
        ids = [(_MENTION.search(folded(id)) or re.fullmatch(r"[^\W\d]+-?(\d{1,3})", id), id) for id in self.tasks]
        is_series = all(found for found, _ in ids)
        own = [(plain_number(found[1]), id) for found, id in ids if found and (is_series or found.re is _MENTION)]
        return _unshared(own) if own else {str(place): id for place, id in enumerate(self.tasks, 1)}


def _unshared(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    owners: dict[str, list[str]] = {}
    for key, task in pairs:
        owners.setdefault(key, []).append(task)
    return {key: tasks[0] for key, tasks in owners.items() if len(tasks) == 1}
