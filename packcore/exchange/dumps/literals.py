"""The rows of a COPY or of a plain INSERT. A parser would take minutes over a dump's worth."""

import csv
import io
import re

from packcore.engine.lexing import NAME, split
from packcore.exchange.dumps.dump import Binary, Chunk, Piece
from packcore.pack.sweep import Row

_TARGET = rf"(?P<table>{NAME})\s*(?:\((?P<columns>[^()]*)\))?\s*"
_COPY = re.compile(rf"(?is)\\?COPY\s+{_TARGET}FROM\s+stdin\s*(?P<options>.*)")
_INSERT = re.compile(rf"(?is)INSERT\s+INTO\s+{_TARGET}(?:OVERRIDING\s+SYSTEM\s+VALUE\s+)?VALUES\s*\(")
_COPY_ESCAPE = re.compile(r"\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|.)", re.DOTALL)
_LINE_END = re.compile(r",'([^']+)',char\((1[03])\)\)")
"""How sqlite3 puts one back into a text: `replace('a~b','~',char(10))`."""
_COPY_LETTERS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_MYSQL_LETTERS = {"0": "", "b": "\b", "n": "\n", "r": "\r", "t": "\t", "Z": "\x1a", "%": "\\%", "_": "\\_"}


def _value_pattern(text: str) -> re.Pattern[str]:
    return re.compile(
        rf"\s*+(?:(?:_binary\s*|_utf8\w*|N|(?P<replaced>replace\()+)?'(?P<text>{text})'"
        rf"(?(replaced)(?P<line_ends>(?:{_LINE_END.pattern})+))|(?P<binary>0x[0-9A-F]+|X'[0-9A-F]*')|b'(?P<bits>[01]+)'"
        r"|(?P<plain>-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|true|false)|NULL)\s*+(?P<next>,|\)\s*,\s*\(|\)\Z)",
        re.IGNORECASE | re.DOTALL,
    )


_VALUE, _MYSQL_VALUE = _value_pattern(r"[^']*+(?:''[^']*+)*+"), _value_pattern(r"[^'\\]*+(?:(?:''|\\.)[^'\\]*+)*+")


def copied(piece: Piece, text: str) -> Chunk:
    found = _COPY.match(piece.sql)
    options = set(re.findall(r"[^\s(),;]+", found["options"].lower())) - {"with", "format", "true"} if found else set()
    if not found or options - {"csv", "header", "text"}:
        raise piece.origin.refusal("This COPY has options that cannot be read. Dump with pg_dump's defaults.")
    if "csv" in options:
        rows = [tuple(cell or None for cell in cells) for cells in csv.reader(io.StringIO(text))]
    else:
        rows = [tuple(map(_copied_cell, line.split("\t"))) for line in text.split("\n")[:-1]]
    return _chunk(piece, found, rows[1:] if "header" in options else rows)


def inserted(piece: Piece, dialect: str) -> Chunk | None:
    """None unless every value is a literal."""
    if not (head := _INSERT.match(piece.sql)):
        return None
    pattern, position = _MYSQL_VALUE if dialect == "mysql" else _VALUE, head.end()
    rows: list[Row] = []
    cells: list[str | None] = []
    while value := pattern.match(piece.sql, position):
        cells.append(_inserted_cell(value, dialect))
        position = value.end()
        if value["next"] != ",":
            rows.append(tuple(cells))
            cells.clear()
    return _chunk(piece, head, rows) if position == len(piece.sql) and piece.sql.endswith(")") else None


def _chunk(piece: Piece, target: re.Match[str], rows: list[Row]) -> Chunk:
    return Chunk(piece.origin, target["table"], list(split(target["columns"] or "", "sqlite", ",")), rows)


def _copied_cell(cell: str) -> str | None:
    def unescaped(found: re.Match[str]) -> str:
        if found[1][0] in "01234567" or found[1][1:]:
            return chr(int(found[1][1:], 16) if found[1][0] == "x" else int(found[1], 8))
        return _COPY_LETTERS.get(found[1], found[1])

    if "\\" not in cell:
        return cell
    return None if cell == r"\N" else _COPY_ESCAPE.sub(unescaped, cell)


def _inserted_cell(value: re.Match[str], dialect: str) -> str | None:
    if value["bits"]:
        return str(int(value["bits"], 2))
    if value["binary"] and dialect == "sqlite" and value["binary"].endswith("'"):
        return Binary(value["binary"][2:-1].lower())
    if (text := value["text"]) is None:
        return value["plain"] or value["binary"]
    for mark, code in _LINE_END.findall(value["line_ends"]) if value["line_ends"] else ():
        text = text.replace(mark, chr(int(code)))
    if dialect != "mysql":
        return text.replace("''", "'")
    return re.sub(r"(?s)\\(.)|''", lambda found: _MYSQL_LETTERS.get(found[1], found[1] or "'"), text)
