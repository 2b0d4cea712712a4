"""Cuts a script into statements as psql, mysql and sqlite3 do. No parser would take a dump whole."""

import re
from collections.abc import Iterator
from pathlib import Path

from packcore.engine.lexing import asides
from packcore.exchange.dumps.dump import Origin, Piece

_CLIENT = r"\\[a-z][^\n]*|\.[a-z]+\b[^\n]*|(?i:source\s[^\n]*|GO[ \t]*$|DELIMITER[ \t]+(?P<delimiter>\S+))"
_GAP = re.compile(r"(?:\s+|;|--[^\n]*|\#[^\n]*|/\*(?!!).*?\*/)*+", re.DOTALL)
_CLIENT_LINE = re.compile(_CLIENT, re.MULTILINE)
_VERSIONED = re.compile(r"(?s)/\*!\d*\s*(.*?)\s*\*/")
_COPY_IN = re.compile(r"(?is)\\?COPY\s.*\sFROM\s+stdin\b")
_END_OF_ROWS = re.compile(r"^\\\.[ \t]*$", re.MULTILINE)
_WITH_BODY = re.compile(
    r"(?is)CREATE\s+(?:\w+\s+){0,2}?(TRIGGER\s.*\bBEGIN\b|(FUNCTION|PROCEDURE)\s.*\bBEGIN\s+ATOMIC\b)"
)
_END_OF_BODY = re.compile(r"(?i);\s*END\s*(?=;|\Z)")


def pieces_of(text: str, dialect: str, path: Path) -> Iterator[tuple[Piece, str | None]]:
    r"""Each statement or client's command, with the rows that follow it if it is a COPY.

    >>> [(piece.sql, rows) for piece, rows in pieces_of("\\c x\nCOPY t FROM stdin;\n'\n\\.\n", "postgres", Path())]
    [('\\c x', None), ('COPY t FROM stdin', "'\n")]
    """
    delimiter, position, line, counted = ";", 0, 1, 0
    while (gap := _GAP.match(text, position)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        origin = Origin(path, line)
        if command := _CLIENT_LINE.match(text, start):
            delimiter, end, position = command["delimiter"] or delimiter, command.end(), command.end()
        else:
            end = _end_of_statement(text, start, delimiter, dialect, origin)
            position = end + len(delimiter)
        sql, rows = text[start:end].rstrip(), None
        if _COPY_IN.match(sql):
            if not (last := _END_OF_ROWS.search(text, position)):
                raise origin.refusal("The rows of this COPY never end: the dump is cut short. Make it again.")
            rows, position = text[text.index("\n", position) + 1 : last.start()], last.end()
        is_versioned = dialect == "mysql" and not sql[:7].upper().startswith(("INSERT", "REPLACE"))
        yield Piece(origin, _VERSIONED.sub(r"\1", sql) if is_versioned else sql), rows


def _end_of_statement(text: str, start: int, delimiter: str, dialect: str, origin: Origin) -> int:
    marks = re.compile(f"(?P<end>{re.escape(delimiter)})|{asides(dialect).pattern}", re.DOTALL)
    for found in marks.finditer(text, start):
        if found.lastgroup == "open":
            raise origin.refusal("A quote in this statement is never closed. Check --dialect, or make the dump again.")
        if found.lastgroup == "end":
            has_body = dialect != "mysql" and _WITH_BODY.match(text, start, found.start())
            body = _END_OF_BODY.search(text, found.start()) if has_body and "$" not in has_body[0] else None
            return body.end() if body else found.start()
    return len(text)
