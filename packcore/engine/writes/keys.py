"""Rows' values under a key, in a form that is equal exactly when SQL finds them equal."""

import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal

from sqlglot import exp

from packcore.engine.dialects.refusals import unsupported
from packcore.engine.schema import Column, Index, Table
from packcore.engine.writes.draft import ANY_TEXT, Draft
from packcore.pack.sweep import Row

Key = tuple[str | None, ...]


def keys_of(rows: Sequence[Row], table: Table, names: tuple[str, ...], nulls_count: bool = False) -> list[Key | None]:
    """None for a row with a NULL there, which equals no other."""
    if any(table.columns[name].computed for name in names):
        raise unsupported("a foreign key on a generated column")
    cells = [[row[position] for row in rows] for position in table.positions(names)]
    return _keys(cells, [table.columns[name] for name in names], nulls_count)


def index_keys(rows: Sequence[Row], table: Table, index: Index, draft: Draft) -> list[Key | None]:
    """None, too, for a row that a partial index leaves out."""
    if not rows:
        return []
    if is_on_stored_columns(index, table):
        return keys_of(rows, table, index.columns, index.nulls_collide)
    columns = [table.columns[key.name.lower()] if isinstance(key, exp.Column) else ANY_TEXT for key in index.keys]
    tests = [index.where] if index.where else []
    found = draft.over(rows, table, [*index.keys, *tests], [*columns, *[ANY_TEXT] * len(tests)])
    keys = _keys([[row[position] for row in found] for position in range(len(columns))], columns, index.nulls_collide)
    return [key if not tests or is_true(row[-1]) else None for key, row in zip(keys, found, strict=True)]


def is_on_stored_columns(index: Index, table: Table) -> bool:
    return bool(index.columns) and not any(table.columns[name].computed for name in index.columns)


def is_true(cell: str | None) -> bool:
    return cell not in (None, "false", "0")


def _keys(cells: list[list[str | None]], columns: Sequence[Column], nulls_count: bool) -> list[Key | None]:
    for number, column in enumerate(columns):
        if fold := _folding(column):
            cells[number] = [cell and fold(cell) for cell in cells[number]]
    return [key if nulls_count or None not in key else None for key in zip(*cells, strict=True)]


def _folding(column: Column) -> Callable[[str], str] | None:
    storage = column.storage.upper()
    if storage.startswith(("DECIMAL", "DOUBLE", "FLOAT", "REAL")):
        return _plain_number
    if "NOACCENT" in storage:
        return lambda cell: _without_accents(cell.lower() if "NOCASE" in storage else cell)
    return str.lower if "NOCASE" in storage else None


def _plain_number(cell: str) -> str:
    """
    >>> [_plain_number(cell) for cell in ("100", "2.50", "-0.0", "1.5e+17")]
    ['100', '2.5', '0', '150000000000000000']
    """
    digits = f"{Decimal(cell):zf}"
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits


def _without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
