"""As much of a dump's DDL as packcore can run. A table is kept even if a part of it has to go."""

import re
from collections.abc import Iterator, Sequence

from packcore.engine import dialects
from packcore.engine.commands import reread
from packcore.engine.ddl import apply, is_idle
from packcore.engine.ddl.create import resolve_keys
from packcore.engine.legality import rules_of, violations
from packcore.engine.lexing import code_of, split
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.parsing import parse
from packcore.engine.sandbox import Instance, Sandbox
from packcore.engine.schema import Schema
from packcore.exchange.dumps.dump import NAME, Dump, Piece
from packcore.exchange.dumps.scripts import bare, subject_of
from packcore.pack.domain import Domain
from packcore.verdict import Rejected

_TABLE = re.compile(rf"(?is)(CREATE\s+(?:\w+\s+)?TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?{NAME})\s*\(")
_CONSTRAINT = re.compile(r"(?i)(CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK|KEY|INDEX|FULLTEXT|SPATIAL|EXCLUDE)\b")
_COLUMN = re.compile(
    rf"(?is)({NAME})\s*(.*?)(?=\s+(?:NOT|NULL|DEFAULT|CHECK|REFERENCES|PRIMARY|GENERATED|COLLATE)\b|$)"
)
_DEFAULT = re.compile(r"(?is)\s+DEFAULT\s.*?(?=\s+(?:NOT\s+NULL|PRIMARY|UNIQUE|REFERENCES|CHECK)\b|$)")


def runnable_ddl(dump: Dump) -> str:
    keeper = _Keeper(dump)
    keeper.offer(dump.definitions)
    keeper.offer_again()
    statements = keeper.kept
    if dump.dialect == "mysql" and keeper.refers_ahead:
        statements = ["SET FOREIGN_KEY_CHECKS = 0", *statements, "SET FOREIGN_KEY_CHECKS = 1"]
    return "\n".join(f"{sql};" for sql in statements)


class _Keeper:
    def __init__(self, dump: Dump) -> None:
        self.dump = dump
        self.schema = Schema(dump.dialect, Domain.model_fields["now"].default)
        self.kept: list[str] = []
        self.refused: list[Piece] = []

    @property
    def refers_ahead(self) -> bool:
        order = list(self.schema.tables)
        tables = enumerate(self.schema.tables.values())
        return any(key.parent in order[place + 1 :] for place, table in tables for key in table.foreign_keys)

    def offer(self, pieces: Sequence[Piece]) -> None:
        """A trial is slow and most statements pass, so they are tried together, and then by halves."""
        if not pieces or not self._add([piece.sql for piece in pieces]):
            return
        if len(pieces) > 1:
            self.offer(pieces[: len(pieces) // 2])
            self.offer(pieces[len(pieces) // 2 :])
        elif not self._add_in_part(pieces[0]):
            self.refused.append(pieces[0])

    def offer_again(self) -> None:
        """A view may have come before one that it reads."""
        waiting, self.refused = self.refused, []
        reasons = {piece: reason for piece in waiting if (reason := self._add([piece.sql]))}
        if len(reasons) < len(waiting):
            self.refused = list(reasons)
            return self.offer_again()
        for piece, reason in reasons.items():
            if _TABLE.match(piece.sql):
                raise piece.place.refusal(f"This table cannot be read: {reason.rstrip('.')}. Check --dialect.")
            self.dump.notes.append(f"Left out `{_excerpt(piece.sql)}`: {reason}")
        return None

    def _add(self, statements: list[str]) -> str | None:
        """Why not, if they cannot be added."""
        try:
            self.schema = self._tried(statements)
        except Rejected as rejected:
            return rejected.message
        self.kept += statements
        return None

    def _add_in_part(self, piece: Piece) -> bool:
        if not (head := _TABLE.match(piece.sql)):
            return False
        body, tail = _bracketed(piece.sql[head.end() :], self.dump.dialect)
        parts: list[str] = []
        changes = [f"`{_excerpt(tail)}` is left out"] if tail and not tail.upper().startswith("PARTITION") else []
        for part in sorted(split(body, self.dump.dialect, ","), key=lambda part: bool(_CONSTRAINT.match(part))):
            fitting = next((form for form in _plainer(part) if self._runs(_table(head[1], [*parts, form]))), None)
            if fitting is None and not _CONSTRAINT.match(part):
                return False
            parts += filter(None, [fitting])
            if fitting != part:
                changes.append(
                    f"`{_excerpt(part)}` " + (f"becomes `{_excerpt(fitting)}`" if fitting else "is left out")
                )
        if changes:
            self.dump.notes.append(f"In {bare(subject_of(piece.sql))}, {'; '.join(changes)}.")
        return not self._add([_table(head[1], parts)])

    def _runs(self, sql: str) -> bool:
        try:
            self._tried([sql])
        except Rejected:
            return False
        return True

    def _tried(self, statements: list[str]) -> Schema:
        schema, dialect = self.schema.copy(), self.dump.dialect
        for statement in parse("\n;".join(statements), dialect):
            for tree in reread(statement, dialect):
                if not is_idle(tree):
                    apply(tree, schema)
        so_far = schema.copy()
        for table in so_far.tables.values():
            table.foreign_keys = [key for key in table.foreign_keys if key.parent in so_far.tables]
        resolve_keys(so_far)
        subjects = {bare(subject_of(sql)).rpartition(".")[2] for sql in statements}
        rules = [rule for rule in rules_of(so_far) if rule.tables[0].rpartition(".")[2] in subjects]
        list(violations(Sandbox(so_far, AUTHOR_LIMITS), rules))
        if dialect == dialects.NATIVE:
            Instance(so_far, AUTHOR_LIMITS).execute("\n;".join([*self.kept, *statements]))
        return schema


def _plainer(part: str) -> Iterator[str]:
    """A column or a constraint as it is, and then with less and less."""
    yield part
    if not _CONSTRAINT.match(part) and (column := _COLUMN.match(part)):
        kept = "".join(f" {words}" for words in ("NOT NULL", "PRIMARY KEY") if words in part.upper())
        yield from dict.fromkeys([_DEFAULT.sub("", part), f"{column[0]}{kept}", f"{column[1]} TEXT{kept}"])


def _bracketed(text: str, dialect: str) -> tuple[str, str]:
    """What comes before the bracket that closes an open one, and what comes after."""
    depth = 1
    for bracket in re.finditer(r"[()]", code_of(text, dialect)):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return text[: bracket.start()], text[bracket.end() :].strip()
    return "", text


def _table(head: str, parts: list[str]) -> str:
    return f"{head} (\n" + ",\n".join(f"  {part}" for part in parts) + "\n)"


def _excerpt(sql: str) -> str:
    line = " ".join(sql.split())
    return line if len(line) <= 70 else f"{line[:69]}…"
