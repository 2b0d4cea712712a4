"""Whether a file that is named for no task could be an answer at all. One that cannot holds up nobody's total."""

import re
from functools import cached_property

from packcore.engine.lexing import code_of
from packcore.grading.homework.task_names import TASK_WORDS
from packcore.grading.roster import folded
from packcore.pack.pack import Pack

_ASIDES = frozenset(
    ("note", "notes", "scratch", "readme", "todo", "old", "backup", "bak", "заметки", "черновик", "старое")
)
_CALLED_ANSWER = re.compile(rf"(?i){TASK_WORDS}|final|homework|hw|submission|дз|домашн")
_VERBS = {
    "select": re.compile(r"(?i)\bselect\b"),
    "dml": re.compile(r"(?i)\b(insert|update|delete|merge)\b"),
    "ddl": re.compile(r"(?i)\b(create|alter)\b"),
}
_DECLARED = re.compile(
    r"""(?i)\b(table|view)\s+(?:if\s+(?:not\s+)?exists\s+|only\s+)?(?:[\w"`]+\.)*["`\[]?(\w+)""",
)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _name_words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", folded(name))) - {"my", "мои"}


class Relevance:
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self._own_words: dict[str | None, set[str]] = {
            id: _name_words(f"{id} {task.title}") for id, task in pack.tasks.items()
        }
        self._asides = _ASIDES.difference(*self._own_words.values())

    def is_aside(self, stem: str, task: str | None = None) -> bool:
        """Whether its name, apart from the task's own, only calls it something else: `notes`, or `big_old`."""
        rest = _name_words(stem) - self._own_words.get(task, set())
        return bool(rest) and rest <= self._asides

    def tasks_for(self, name: str, text: str) -> list[str]:
        """Those of its kind whose tables it names; or all of its kind, if the file is called an answer."""
        code, words = code_of(text, self.pack.domain.dialect, one_line=True), _words(text)
        is_called_answer = bool(_CALLED_ANSWER.search(name))
        return [
            id
            for id, task in self.pack.tasks.items()
            if _VERBS[task.kind].search(code) and (is_called_answer or not self._tables[id] or self._tables[id] & words)
        ]

    @cached_property
    def _tables(self) -> dict[str, set[str]]:
        """By task, the tables that its reference names, and every view. Empty if it names none, or is not there."""
        tables = {}
        for id, task in self.pack.tasks.items():
            reference = source.text if (source := self.pack.solutions[id].reference) else ""
            declared = _DECLARED.findall(f"{self.pack.domain.ddl}\n{task.setup}\n{reference}".casefold())
            named = {name for _, name in declared} & _words(reference)
            tables[id] = named and named | {name for kind, name in declared if kind == "view"}
        return tables
