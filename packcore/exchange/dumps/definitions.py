"""As much of a dump's DDL as packcore can run. A table is kept even if a part of it has to go."""

import re
from collections.abc import Iterator, Sequence

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.ddl import apply, is_idle
from packcore.engine.ddl.create import resolve_keys
from packcore.engine.legality import rules_of, violations
from packcore.engine.lexing import NAME
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.parsing import parse
from packcore.engine.rereading import reread_authored
from packcore.engine.sandbox import Instance, Sandbox
from packcore.engine.schema import Schema
from packcore.exchange.dumps.dump import Dump, Piece
from packcore.exchange.dumps.spelling import CONSTRAINT, TableText, bare, subject_of, table_text
from packcore.exchange.dumps.sqlite_types import with_types, without_blobs
from packcore.pack.domain import Domain
from packcore.verdict import Rejected

_COLUMN = re.compile(
    rf"(?is)({NAME})\s*(.*?)(?=\s+(?:NOT|NULL|DEFAULT|CHECK|REFERENCES|PRIMARY|GENERATED|COLLATE)\b|$)"
)
_DEFAULT = re.compile(r"(?is)\s+DEFAULT\s.*?(?=\s+(?:NOT\s+NULL|PRIMARY|UNIQUE|REFERENCES|CHECK)\b|$)")


def runnable_ddl(dump: Dump) -> str:
    keeper = _Keeper(dump)
    pieces = [piece for piece in dump.definitions if _is_needed(piece, dump)]
    keeper.offer([with_types(piece, dump) for piece in pieces] if dump.dialect == "sqlite" else pieces)
    keeper.offer_again()
    # Only now: a CHECK that is meant for a blob has to go, and would run on a text.
    statements = [without_blobs(sql, dump) for sql in keeper.kept] if dump.dialect == "sqlite" else keeper.kept
    if dump.dialect == "mysql" and keeper.refers_ahead:
        statements = ["SET FOREIGN_KEY_CHECKS = 0", *statements, "SET FOREIGN_KEY_CHECKS = 1"]
    return "\n".join(f"{sql};" for sql in statements)


def _is_needed(piece: Piece, dump: Dump) -> bool:
    """An extension is, if a column has its type, as with citext."""
    extension = re.match(r"(?i)CREATE\s+EXTENSION\s+(?:IF NOT EXISTS )?\W?(\w+)", piece.sql)
    return not extension or any(extension[1] in other.sql for other in dump.definitions if subject_of(other.sql))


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
            if table_text(piece.sql, self.dump.dialect):
                raise piece.origin.refusal(f"This table cannot be read: {reason.rstrip('.')}. Check --dialect.")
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
        if not (table := table_text(piece.sql, self.dump.dialect)):
            return False
        kept: dict[int, str] = {}
        changes = [f"`{_excerpt(table.options)}` is left out"] if table.options else []
        for place, part in sorted(enumerate(table.parts), key=lambda placed: _dependence(placed[1])):
            forms = _plainer(part, self.dump.dialect)
            if fitting := next((form for form in forms if self._runs(_table(table, kept | {place: form}))), None):
                kept[place] = fitting
            elif not CONSTRAINT.match(part):
                return False
            if fitting != part:
                fate = f"becomes `{_excerpt(fitting)}`" if fitting else "is left out"
                changes.append(f"`{_excerpt(part)}` {fate}")
        if changes:
            self.dump.notes.append(f"In {bare(subject_of(piece.sql))}, {'; '.join(changes)}.")
        return not self._add([_table(table, kept)])

    def _runs(self, sql: str) -> bool:
        try:
            self._tried([sql])
        except Rejected:
            return False
        return True

    def _tried(self, statements: list[str]) -> Schema:
        schema, dialect = self.schema.copy(), self.dump.dialect
        for statement in parse("\n;".join(statements), dialect):
            for tree in reread_authored(statement, dialect):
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


def _plainer(part: str, dialect: str) -> Iterator[str]:
    """A column or a constraint as it is, and then with less and less."""
    yield part
    if not CONSTRAINT.match(part) and (column := _COLUMN.match(part)):
        kept = "".join(f" {words}" for words in ("NOT NULL", "PRIMARY KEY") if words in part.upper())
        quoted = exp.to_identifier(column[1], quoted=True).sql(dialect) if column[1].isidentifier() else column[1]
        forms = [_DEFAULT.sub("", part), f"{column[0]}{kept}", f"{column[1]} TEXT{kept}"]
        yield from dict.fromkeys([*forms, quoted + part.removeprefix(column[1])])


def _dependence(part: str) -> tuple[bool, bool]:
    """Computed columns need the plain ones, and constraints need both."""
    return bool(CONSTRAINT.match(part)), bool(re.search(r"(?i)\bAS\s*\(", part))


def _table(table: TableText, parts: dict[int, str]) -> str:
    return str(TableText(table.head, [parts[place] for place in sorted(parts)], ""))


def _excerpt(sql: str) -> str:
    line = " ".join(sql.replace("`", "").split())
    return line if len(line) <= 70 else f"{line[:69]}…"
