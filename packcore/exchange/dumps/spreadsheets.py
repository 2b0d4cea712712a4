"""CSV or xlsx files, a table each. Their types and keys are inferred, unless a script has defined the tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import duckdb
from sqlglot import exp

from packcore.exchange.dumps.cells import Typed, typed
from packcore.exchange.dumps.dump import Chunk, Dump, Origin, Piece
from packcore.exchange.dumps.links import Link, is_key, links_among, parents_first, primary_key
from packcore.exchange.dumps.spelling import TableText, bare, subject_of
from packcore.exchange.moments import Unclear, looks_like_date
from packcore.grading.sheets import Sheet, read_sheet

_OF_DATES = re.compile(r"(?i)date|time|day|born|birth|_(at|on)$|дата|время")
_SERIAL = re.compile(r"[1-5]\d{4}(\.\d+)?")
"""How a spreadsheet holds a date."""
_ALSO_RESERVED = {"user", "key", "keys", "rank", "index", "condition", "range", "values", "left", "right", "like"}


@dataclass(frozen=True)
class _Table:
    path: Path
    types: dict[str, str]
    cells: dict[str, list[str | None]]


def read_spreadsheets(paths: Sequence[Path], dump: Dump) -> None:
    defined = {bare(name).rpartition(".")[2]: name for one in dump.definitions if (name := subject_of(one.sql))}
    inferred: dict[str, _Table] = {}
    for path in paths:
        name, sheet = _identifier(path.stem), _without_total(read_sheet(path), dump)
        if name in inferred:
            raise Origin(path).refusal(f'{inferred[name].path.name} is also the table "{name}". Rename one.')
        if name not in defined:
            inferred[name] = _typed_table(sheet, dump)
        columns = inferred[name].cells if name in inferred else _as_they_are(sheet)
        names = [_sql_name(column, dump) for column in columns]
        rows = list(zip(*columns.values(), strict=True))
        dump.contents.append(Chunk(Origin(path), defined.get(name) or _sql_name(name, dump), names, rows))
    if inferred:
        dump.definitions += _definitions(inferred, dump)


def _without_total(sheet: Sheet, dump: Dump) -> Sheet:
    if not sheet.rows or not sheet.rows[-1].is_total:
        return sheet
    dump.notes.append(f"{sheet.path.name}: line {sheet.rows[-1].line} is taken for a row of totals, and left out.")
    return replace(sheet, rows=sheet.rows[:-1])


def _as_they_are(sheet: Sheet) -> dict[str, list[str | None]]:
    return {name: [row.cells[place] or None for row in sheet.rows] for place, name in enumerate(_names(sheet))}


def _names(sheet: Sheet) -> list[str]:
    names = [_identifier(cell) or f"column{number}" for number, cell in enumerate(sheet.header.cells, 1)]
    if any(re.fullmatch(r"-?\d{1,3}|-?\d+[.,]\d+", cell) or looks_like_date(cell) for cell in sheet.header.cells):
        raise sheet.refusal(sheet.header, "This looks like data. Put a row of column names above it.")
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise sheet.refusal(sheet.header, f'Two columns are called "{repeated}". Rename one.')
    return names


def _typed_table(sheet: Sheet, dump: Dump) -> _Table:
    table = _Table(sheet.path, {}, {})
    for place, name in enumerate(_names(sheet)):
        column = _typed_column(sheet, place, dump)
        table.types[name] = "DATETIME" if (column.type, dump.dialect) == ("TIMESTAMP", "mysql") else column.type
        table.cells[name] = [column.cells.get(row.cells[place]) for row in sheet.rows]
    return table


def _typed_column(sheet: Sheet, place: int, dump: Dump) -> Typed:
    first_rows = {row.cells[place]: row for row in reversed(sheet.rows)}
    name = sheet.header.cells[place]
    try:
        column = typed(sorted(first_rows, key=first_rows.__getitem__), sheet.separator)
    except Unclear as unclear:
        raise sheet.refusal(first_rows.get(unclear.text, sheet.header), f'In "{name}", {unclear}') from unclear
    if column.odd:
        line = first_rows[column.odd].line
        dump.notes.append(f'{sheet.path.name}: "{name}" is text, since line {line} has "{column.odd}".')
    if _OF_DATES.search(name) and column.cells and all(map(_SERIAL.fullmatch, column.cells.values())):
        dump.notes.append(f'{sheet.path.name}: "{name}" is read as numbers. If they are dates, format them as such.')
    if gaps := sorted(filter(None, first_rows.keys() - column.cells.keys())):
        dump.notes.append(f'{sheet.path.name}: in "{name}", {" and ".join(gaps)} is read as NULL.')
    return column


def _definitions(tables: dict[str, _Table], dump: Dump) -> Iterator[Piece]:
    keys = {name: key for name, table in tables.items() if (key := primary_key(name, table.cells))}
    found = links_among({name: table.cells for name, table in tables.items()}, keys)
    links = [link for link in found if tables[link.table].types[link.column] == tables[link.parent].types[link.target]]
    order = parents_first({name: [link.parent for link in links if link.table == name] for name in tables})
    for place, name in enumerate(order):
        own = [link for link in links if link.table == name and link.parent in order[: place + 1]]
        primary = [keys[name]] if name in keys else _joint_key(tables[name], own)
        parts = [f"{_sql_name(column, dump)} {type}" for column, type in tables[name].types.items()]
        parts += [f"PRIMARY KEY ({', '.join(_sql_name(column, dump) for column in primary)})"] if primary else []
        for link in own:
            column, parent, target = (_sql_name(part, dump) for part in link[1:])
            parts.append(f"FOREIGN KEY ({column}) REFERENCES {parent} ({target})")
        dump.notes.append(f"{tables[name].path.name} is taken for {name} ({', '.join(parts)}).")
        yield Piece(Origin(tables[name].path), str(TableText(f"CREATE TABLE {_sql_name(name, dump)}", parts, "")))


def _joint_key(table: _Table, links: list[Link]) -> list[str]:
    """Of a table that pairs two others."""
    columns = [link.column for link in links]
    pairs = zip(*(table.cells[column] for column in columns), strict=True)
    return columns if len(columns) == 2 and is_key([None if None in pair else repr(pair) for pair in pairs]) else []


def _identifier(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", text.lower()))


def _sql_name(name: str, dump: Dump) -> str:
    is_plain = name[:1].isalpha() and name not in _reserved()
    return name if is_plain else exp.to_identifier(name, quoted=True).sql(dump.dialect)


@cache
def _reserved() -> set[str]:
    words = duckdb.connect().sql("SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category != 'unreserved'")
    return {word for (word,) in words.fetchall()} | _ALSO_RESERVED
