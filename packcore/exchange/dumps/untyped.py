"""SQLite lets a column have no type. Data cannot be generated for one, so it gets the type of what it holds."""

import re
from collections.abc import Iterator

from packcore.engine.lexing import NAME
from packcore.exchange.dumps.dump import Chunk, Dump, Piece
from packcore.exchange.dumps.spelling import CONSTRAINT, bare, subject_of, table_text

_UNTYPED = re.compile(rf"(?is)({NAME})(\s+(?:NOT|PRIMARY|UNIQUE|DEFAULT|REFERENCES|CHECK|COLLATE)\b.*|)")
_SHAPES = {"INT": re.compile(r"-?(0|[1-9]\d{0,17})"), "REAL": re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?")}


def with_types(piece: Piece, dump: Dump) -> Piece:
    if not (table := table_text(piece.sql, dump.dialect)):
        return piece
    name, parts = bare(subject_of(piece.sql)), list(table.parts)
    for place, part in enumerate(parts):
        if not CONSTRAINT.match(part) and (column := _UNTYPED.fullmatch(part)):
            values = set(filter(None, _cells(dump, name, bare(column[1]), place)))
            type = next(
                (type for type, shape in _SHAPES.items() if values and all(map(shape.fullmatch, values))), "TEXT"
            )
            parts[place] = f"{column[1]} {type}{column[2]}"
            dump.notes.append(f"{name}.{bare(column[1])} has no type, and is taken for {type}.")
    return piece if parts == table.parts else piece._replace(sql=str(table._replace(parts=parts)))


def _cells(dump: Dump, table: str, column: str, place: int) -> Iterator[str | None]:
    for chunk in dump.contents:
        if isinstance(chunk, Chunk) and bare(chunk.table) == table:
            names = list(map(bare, chunk.columns))
            if not names or column in names:
                at = names.index(column) if names else place
                yield from (row[at] for row in chunk.rows if at < len(row))
