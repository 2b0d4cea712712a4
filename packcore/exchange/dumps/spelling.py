"""Names and parts of statements that no parser has read yet, and that may be beyond one."""

import re
from typing import NamedTuple

from packcore.engine.lexing import NAME, code_of, split

_ABOUT = re.compile(
    r"(?is)(?:(?:CREATE|ALTER)\s+(?:\w+\s+){0,2}?(?:TABLE|VIEW)|CREATE\s+(?:UNIQUE\s+)?INDEX\s.*?\bON|INSERT\s+INTO)"
    rf"\s+(?:IF\s+(?:NOT\s+)?EXISTS\s+)?(?:ONLY\s+)?({NAME})"
)
CONSTRAINT = re.compile(r"(?i)(CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK|KEY|INDEX|FULLTEXT|SPATIAL|EXCLUDE)\b")
_REFERENCE = re.compile(rf"(?i)\bREFERENCES\s+({NAME})")
_TABLE = re.compile(rf"(?is)(CREATE\s+(?:\w+\s+)?TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?{NAME})\s*\(")


class TableText(NamedTuple):
    head: str
    parts: list[str]
    options: str

    def __str__(self) -> str:
        body = ",\n".join(f"  {part}" for part in self.parts)
        return f"{self.head} (\n{body}\n) {self.options}".rstrip()


def table_text(sql: str, dialect: str) -> TableText | None:
    """
    >>> table_text("CREATE TABLE t (a CHAR(1) DEFAULT ')', b INT) STRICT", "sqlite")
    TableText(head='CREATE TABLE t', parts=["a CHAR(1) DEFAULT ')'", 'b INT'], options='STRICT')
    """
    if not (head := _TABLE.match(sql)):
        return None
    rest, depth = sql[head.end() :], 1
    for bracket in re.finditer(r"[()]", code_of(rest, dialect)):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return TableText(head[1], list(split(rest[: bracket.start()], dialect, ",")), rest[bracket.end() :].strip())
    return TableText(head[1], [], rest)


def subject_of(sql: str) -> str:
    """The table or view that a statement is about, as it is spelled; or nothing."""
    found = _ABOUT.match(sql)
    return found[1] if found else ""


def bare(name: str) -> str:
    return re.sub(r'["`\[\]]', "", name).lower()


def qualified(name: str, namespace: str) -> str:
    return f"{namespace}.{name}" if namespace and "." not in name else name


def with_namespace(sql: str, namespace: str) -> str:
    """Spells out the schema that search_path implies, so that `cd.members` and `members` both bind."""
    if not namespace:
        return sql
    code = code_of(sql, "postgres")
    references = (found for found in _REFERENCE.finditer(sql) if code[found.start()] != "'")
    for found in reversed([*filter(None, [_ABOUT.match(sql)]), *references]):
        sql = sql[: found.start(1)] + qualified(found[1], namespace) + sql[found.end(1) :]
    return sql
