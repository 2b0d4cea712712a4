"""The columns of SQLite for which no data can be generated: those with no type, and those for blobs."""

import re
from collections.abc import Iterator

from packcore.engine.lexing import NAME
from packcore.exchange.dumps.dump import Binary, Chunk, Dump, Piece
from packcore.exchange.dumps.spelling import CONSTRAINT, bare, subject_of, table_text

_UNTYPED = re.compile(rf"(?is)({NAME})(\s+(?:NOT|PRIMARY|UNIQUE|DEFAULT|REFERENCES|CHECK|COLLATE)\b.*|)")
_FOR_BLOBS = re.compile(rf"(?i)({NAME})\s+\w*(?:BLOB|BINARY)\b(?:\s*\(\d+\))?")
_SHAPES = {"INT": re.compile(r"-?(0|[1-9]\d{0,17})"), "REAL": re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?")}


def with_types(piece: Piece, dump: Dump) -> Piece:
    """A column with no type gets that of what it holds."""
    if not (table := table_text(piece.sql, dump.dialect)):
        return piece
    name, parts = bare(subject_of(piece.sql)), list(table.parts)
    for place, part in enumerate(parts):
        if not CONSTRAINT.match(part) and (column := _UNTYPED.fullmatch(part)):
            type = _type_of(list(filter(None, _cells(dump, name, bare(column[1]), place))))
            parts[place] = f"{column[1]} {type}{column[2]}"
            dump.notes.append(f"{name}.{bare(column[1])} has no type, and is taken for {type}.")
    return piece if parts == table.parts else piece._replace(sql=str(table._replace(parts=parts)))


def without_blobs(sql: str, dump: Dump) -> str:
    if not (table := table_text(sql, dump.dialect)):
        return sql
    parts = list(table.parts)
    for place, part in enumerate(parts):
        if not CONSTRAINT.match(part) and (column := _FOR_BLOBS.match(part)):
            parts[place] = f"{column[1]} TEXT{part[column.end() :]}"
            dump.notes.append(f"{bare(subject_of(sql))}.{bare(column[1])} is for blobs, and becomes TEXT.")
    return sql if parts == table.parts else str(table._replace(parts=parts))


def _type_of(values: list[str]) -> str:
    if any(isinstance(value, Binary) for value in values):
        return "BLOB"
    return next((type for type, shape in _SHAPES.items() if values and all(map(shape.fullmatch, values))), "TEXT")


def _cells(dump: Dump, table: str, column: str, place: int) -> Iterator[str | None]:
    for chunk in dump.contents:
        if isinstance(chunk, Chunk) and bare(chunk.table) == table:
            names = list(map(bare, chunk.columns))
            if not names or column in names:
                at = names.index(column) if names else place
                yield from (row[at] for row in chunk.rows if at < len(row))
