"""Sorts the files that one student handed in at one time into answers. What could be read two ways is not guessed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from packcore.engine.as_typed import unclear
from packcore.engine.lexing import code_of, without_comments
from packcore.faults import suggestion
from packcore.files import decode
from packcore.grading.code_pages import misread_line
from packcore.grading.homework.relevance import Relevance
from packcore.grading.homework.sections import Section, sections_of, statements_in, with_definitions
from packcore.grading.homework.task_names import TaskNames
from packcore.pack.pack import Pack

UNPLACED = "unplaced"
"""The folder where an import keeps, beside a version's answers, the files that it could not sort."""

_MOST_BYTES, _MOST_SECTIONS = 256 * 1024, 300
"""In a file of many answers."""

_TEXT_TYPES = "sql|txt|psql|pgsql|mysql|ddl"
_TEXT_ENDING = re.compile(rf"(?i)(\.({_TEXT_TYPES}))+$")
_OTHER_ENDING = re.compile(rf"(?i)[~/]$|\.(?!({_TEXT_TYPES})$)([a-z][a-z0-9]{{0,7}}|7z)$")
_DOCUMENT = re.compile(
    r"(?i)(\.(docx?|odt|rtf|pdf|pages|ipynb|sqbpro|html?|png|jpe?g|heic|zip|rar|7z|tar|t?gz)|(?<!readme)\.md|/)$"
)
_ASIDE = "Its name says that it is not the answer. If it is one, save it as TASK.sql."
_COMMENT_AFTER_CODE = re.compile(rb"(?m)^[ \t]*+(?!--|#)\S.*+\n\s*+(?:--|/\*|#|\d+[.)]|[Tt]ask\b)")


class Doubt(NamedTuple):
    """A file that may hold the answer to some tasks."""

    file: str
    tasks: tuple[str, ...]
    reason: str
    is_sql: bool = True


@dataclass
class Sorted:
    answers: dict[str, bytes] = field(default_factory=dict)
    """By task. One that cannot be told is a note for the teacher, which is never scored."""
    rows: dict[str, bytes] = field(default_factory=dict)
    disputed: dict[str, str] = field(default_factory=dict)
    """By task, why its answer cannot be told."""
    doubts: list[Doubt] = field(default_factory=list)
    """These matter only to tasks that have no answer."""
    problems: dict[str, str] = field(default_factory=dict)
    """By file, what the teacher should know."""
    unsettled: set[str] = field(default_factory=set)
    """The files that `disputed` comes from."""

    @property
    def told(self) -> dict[str, bytes]:
        return {task: content for task, content in self.answers.items() if task not in self.disputed}


class _Claim(NamedTuple):
    file: str
    content: bytes
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file


def is_text(name: str) -> bool:
    """Whether a file of this name is read as SQL.

    >>> [is_text(name) for name in ("T3.SQL", "task 3.sql.txt", "2.1", "t3.sql.bak", "t3.sql~", "t3.pdf", "old/")]
    [True, True, True, False, False, False, False]
    """
    return not _OTHER_ENDING.search(name)


def is_document(name: str) -> bool:
    """Whether a person might find an answer in it, though we cannot. A folder's name ends with "/"."""
    return bool(_DOCUMENT.search(name))


class Sorter:
    def __init__(self, pack: Pack) -> None:
        self.names = TaskNames(pack.tasks.values())
        self.tasks = pack.tasks
        self.dialect = pack.domain.dialect
        self._relevance = Relevance(pack)
        self._retired = {stray.file.name.lower() for stray in pack.strays}
        self._exact = {f"{task}.sql": task for task in pack.tasks}

    def sort_versions(self, versions: Mapping[str, Mapping[str, bytes]]) -> dict[str, Sorted]:
        """One student's files, by version and name. Only those that are `is_text` need their content."""
        results = {version: self._sort(files) for version, files in versions.items()}
        answered = {task for result in results.values() for task in (*result.answers, *result.disputed)}
        for version, result in results.items():
            may_be_newer = version[:1].isdigit() and not result.answers
            for doubt in result.doubts:
                for task in doubt.tasks:
                    if task not in answered or (may_be_newer and doubt.is_sql):
                        result.disputed.setdefault(task, doubt.reason)
                        result.unsettled.add(doubt.file)
            result.answers |= {task: unclear(reason) for task, reason in result.disputed.items()}
        return results

    def sort(self, files: Mapping[str, bytes]) -> Sorted:
        return self.sort_versions({"": files})[""]

    def _sort(self, files: Mapping[str, bytes]) -> Sorted:
        if files.keys() == self._exact.keys() and not any(map(misread_line, files.values())):
            return Sorted({self._exact[name]: data for name, data in files.items()})
        result = Sorted()
        claims: dict[str, list[_Claim]] = defaultdict(list)
        named = {name: self.task_of(name) for name in files}
        answered = {task for name, task in named.items() if task and not self._is_aside(name, task)}
        has_gaps = not self.tasks.keys() <= set(named.values())
        for name, data in files.items():
            if name not in self._exact and not is_text(name):
                self._note_other(name, result)
            elif not named[name] and _stem(name).lower().endswith(".check"):
                self._note_rows(name, data, result)
            elif self._is_aside(name, named[name]) and (named[name] in answered or self.tasks.keys() <= answered):
                result.problems[name] = _ASIDE
            else:
                for task, claim in self._claims(name, data, named[name], has_gaps, result):
                    claims[task].append(claim)
                    self._note_encoding(task, claim, data, result)
        for task, rivals in claims.items():
            self._settle(task, rivals, result)
        return result

    def task_of(self, name: str) -> str | None:
        """The one task that a file is named for. A folder's name counts if the file's own says nothing."""
        if name in self._exact:
            return self._exact[name]
        stem = _stem(name)
        if not is_text(name) or stem.lower().endswith(".check"):
            return None
        tasks = next(filter(None, map(self.names.in_file_name, reversed(stem.split("/")))), [])
        return tasks[0] if len(tasks) == 1 else None

    def has_code(self, data: bytes) -> bool:
        return bool(code_of(decode(data), self.dialect).strip("; \t\n"))

    def _claims(
        self, name: str, data: bytes, task: str | None, has_gaps: bool, result: Sorted
    ) -> Iterator[tuple[str, _Claim]]:
        if task and not (has_gaps and _may_hold_others(data)):
            yield task, _Claim(name, data)
            return
        text = decode(data[:_MOST_BYTES])
        sections = sections_of(text, self.dialect, self.names.by_name)
        if len(data) > _MOST_BYTES or len(sections) > _MOST_SECTIONS:
            yield from [(task, _Claim(name, data))] if task else []
            self._doubt_sql(name, text, "is too long to be cut into answers", result)
            return
        marked = [section for section in sections[1:] if section.text]
        is_only_answer = len(self.tasks) == 1 and has_gaps
        if task:
            if len({self._task_at(one) or task for one in marked if one.is_sure} | {task}) > 1 and len(marked) > 1:
                yield from self._cut(name, sections, result)
                return
            yield task, _Claim(name, data)
            if self.tasks[task].kind == "select" and self._statements(text) > 1 and marked:
                self._doubt_sql(name, text, "has several answers in it", result)
        elif self._is_aside(name) and not any(section.is_sure for section in marked):
            result.problems[name] = _ASIDE
        elif is_only_answer and not marked and self._relevance.tasks_for(name, text) and not self._is_for_another(name):
            yield next(iter(self.tasks)), _Claim(name, data)
        elif len(marked) > 1 or any(section.is_sure for section in marked) or len(sections) > 2:
            yield from self._cut(name, sections, result)
        elif self._relevance.tasks_for(name, text) and not self._is_for_another(name):
            self._doubt_sql(name, text, "is named for no one task, and no comment in it names one", result)
        else:
            result.problems[name] = f"It matches no task. {suggestion(_stem(name), self.tasks)}"

    def _cut(self, name: str, sections: list[Section], result: Sorted) -> Iterator[tuple[str, _Claim]]:
        earlier, seen, previous = "", set(), None
        for section in filter(lambda section: section.text, sections):
            task, sql = self._task_at(section), section.text
            is_select = task is not None and self.tasks[task].kind == "select"
            if task and is_select:
                sql = with_definitions(sql, earlier, self.dialect)
            if task:
                yield task, _Claim(name, f"{sql}\n".encode(), section.line)
            if (self._statements(section.text) > is_select and (is_select or not task)) or (section.label and not task):
                self._doubt_sql(name, sql, f"has SQL for no known task after line {section.line}", result)
            if (task in seen or not task) and not section.is_sure and previous:
                result.disputed[previous] = f"In {name}, line {section.line} may be a step of it, or another answer."
                result.unsettled.add(name)
            if task in seen:
                self._doubt_sql(name, sql, f"marks a task again on line {section.line}", result)
            seen |= {task} - {None}
            previous = task if task and not is_select else None
            earlier += f"{section.text}\n;" if "create" in section.text.lower() else ""

    def _settle(self, task: str, rivals: list[_Claim], result: Sorted) -> None:
        if len(rivals) > 1:
            rivals = [claim for claim in rivals if self.has_code(claim.content)] or rivals[:1]
        if len(rivals) > 1 and len({self._essence(claim.content) for claim in rivals}) > 1:
            result.disputed[task] = f"It has {len(rivals)} different answers: {'; '.join(map(str, rivals))}."
            result.unsettled |= {claim.file for claim in rivals}
            for claim in rivals:
                result.problems[claim.file] = f'"{task}" has several answers, so none is scored. Keep one.'
        if task not in result.disputed:
            result.answers[task] = rivals[0].content

    def _note_encoding(self, task: str, claim: _Claim, data: bytes, result: Sorted) -> None:
        code = self._essence(claim.content) if misread_line(data) else ""
        if "\ufffd" in code or misread_line(code.encode("cp1251", "replace")):
            result.disputed[task] = f"{claim.file} is in an encoding whose accented letters cannot be told."
            result.unsettled.add(claim.file)
            result.problems[claim.file] = "Its accented letters cannot be told. Save it as UTF-8."

    def _note_other(self, name: str, result: Sorted) -> None:
        named = self.names.in_file_name(name.rstrip("/").rpartition("/")[2].partition(".")[0])
        if name == f"{UNPLACED}/":
            result.problems[name] = "An import could not sort these files. Copy their answers out, then remove them."
        elif named or (is_document(name) and not self._is_aside(name.partition(".")[0])):
            why = "is a folder not named like 20270131T235900Z" if name.endswith("/") else "is not a file of SQL"
            self._doubt(name, named or self.tasks, why, result, is_sql=False)
        else:
            result.problems[name] = "It matches no task. An answer's name ends with .sql or .txt."

    def _note_rows(self, name: str, data: bytes, result: Sorted) -> None:
        task = self.task_of(_stem(name)[: -len(".check")] + ".sql")
        if task is None:
            result.problems[name] = "It matches no task. Name test rows TASK.check.sql."
        elif result.rows.setdefault(task, data) != data:
            result.problems[name] = f'Another file also has test rows for "{task}". Keep one.'

    def _doubt_sql(self, name: str, sql: str, why: str, result: Sorted) -> None:
        self._doubt(name, self._relevance.tasks_for(name, sql), why, result, is_sql=True)

    def _doubt(self, name: str, tasks: Iterable[str], why: str, result: Sorted, is_sql: bool) -> None:
        result.doubts.append(Doubt(name, tuple(tasks), f"It may be in {name}, which {why}.", is_sql))
        step = 'Save each answer as TASK.sql, or put a line like "-- Task 3" above it'
        result.problems.setdefault(name, f"It {why}. {step}; until then, tasks that it may answer are not scored.")

    def _task_at(self, section: Section) -> str | None:
        return section.label if section.is_id else self.names.by_number(section.label)

    def _is_aside(self, name: str, task: str | None = None) -> bool:
        return name not in self._exact and self._relevance.is_aside(_stem(name), task)

    def _is_for_another(self, name: str) -> bool:
        """Whether it is named for a task that the pack does not have, or no longer has."""
        own = name.rpartition("/")[2]
        return own.lower() in self._retired or self.names.is_unused_number(_stem(own))

    def _statements(self, text: str) -> int:
        return statements_in(code_of(text, self.dialect, one_line=True))

    def _essence(self, data: bytes) -> str:
        return without_comments(decode(data), self.dialect).strip("; \t\n")


def _may_hold_others(data: bytes) -> bool:
    """A quick look at a file that is named for one task: has it a comment where another answer could start?"""
    return bool(_COMMENT_AFTER_CODE.search(data.replace(b"\0", b"")))


def _stem(name: str) -> str:
    return _TEXT_ENDING.sub("", name)
