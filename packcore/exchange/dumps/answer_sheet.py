"""The teacher's own answers, each below a numbered comment that states its task."""

import re
from pathlib import Path
from typing import NamedTuple

from packcore.engine.as_typed import as_sql
from packcore.engine.lexing import code_of, split
from packcore.exchange.dumps.dump import Dump, Origin
from packcore.files import Source
from packcore.grading.code_pages import require_legible
from packcore.grading.homework.sections import Section, sections_of, statements_in, with_definitions
from packcore.pack.tasks import Kind, Task
from packcore.verdict import Rejected

_CHANGE = re.compile(
    r"(?is)with\b.*\W(insert\s+into|update\s+\S+(\s+\w+){0,2}\s+set|delete\s+from)\b"
    r"|(insert|update|delete|merge|replace|truncate)\b"
)
_QUERY = re.compile(r"(?i)[\s(]*(select|with|values|from|table)\b")
_SCAFFOLDING = re.compile(r"(?is)create\s+(\w+\s+){0,3}?(view|table)\s+\S+\s*(\([^()]*\)\s*)?as\b|drop\s")
_OLD_ATTEMPT = re.compile(r"(?s)\n(SELECT|WITH|UPDATE|select|update \S+ set|(?i:insert into|delete from))\s.*")


class SolvedTask(NamedTuple):
    task: Task
    reference: str


def read_answer_sheet(path: Path, dump: Dump) -> list[SolvedTask]:
    source = Source.read(path)
    require_legible(source)
    preamble, *sections = sections_of(source.text, dump.dialect)
    if not any(section.text for section in sections):
        raise Origin(path).refusal('It has no numbered answers. Put a line like "-- 1. List all orders" above each.')
    if statements_in(code_of(preamble.text, dump.dialect)):
        dump.notes.append(f"{path.name}: the SQL above line {sections[0].line} has no number, and is left out.")
    solved: dict[str, SolvedTask] = {}
    earlier = preamble.text + "\n;"
    for section in sections:
        if not section.text:
            dump.notes.append(f"{path.name}: line {section.line} has no SQL below it, and is no task.")
        elif section.label in solved:
            raise Origin(path, section.line).refusal(f"The number {section.label} is used twice. Renumber one.")
        else:
            solved[section.label] = _solved(section, earlier, path, dump)
            earlier += f"{section.text}\n;"
    return list(solved.values())


def _solved(section: Section, earlier: str, path: Path, dump: Dump) -> SolvedTask:
    try:
        kind = _kind(as_sql(section.text, dump.dialect), dump.dialect)
    except Rejected as rejected:
        raise Origin(path, section.line).refusal(f"In this answer: {rejected.message}") from rejected
    statement = " ".join(_OLD_ATTEMPT.sub("", section.wording).split())
    if not statement:
        dump.notes.append(f"{path.name}: line {section.line} does not state its task. Write that in tasks.json.")
    sql = with_definitions(section.text, earlier, dump.dialect) if kind == "select" else section.text
    return SolvedTask(Task(id=f"t{section.label}", kind=kind, statement=statement or f"Task {section.label}"), sql)


def _kind(sql: str, dialect: str) -> Kind:
    """A query after a change only shows its effect, and a view before a query only serves it."""
    statements = [code_of(statement, dialect) for statement in split(sql, dialect)]
    definitions = [one for one in statements if re.match(r"(?i)(create|alter|drop)\b", one)]
    has_change, has_query = (any(map(pattern.match, statements)) for pattern in (_CHANGE, _QUERY))
    if definitions and not ((has_query or has_change) and all(map(_SCAFFOLDING.match, definitions))):
        return "ddl"
    return "dml" if has_change else "select"
