"""What all the databases that an answer fails on have in common, when a fact about a column would rule it out."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from sqlglot import exp

from packcore.engine.schema import Column, Schema
from packcore.pack.sweep import Database

_Cells = list[str | None]
_COMMON = 0.6
_BY_CHANCE = 1e-4
"""How unlikely it must be that so many databases share a trait for no reason."""


class Cause(NamedTuple):
    columns: tuple[str, ...]
    """As "table.column". Each database has the trait in one of them at least."""
    trait: str
    fact: str
    """The entry under "columns" in domain.json that rules the trait out."""


class _Trait(NamedTuple):
    name: str
    fact: str
    applies: Callable[[Column], bool]
    holds: Callable[[_Cells], bool]
    most_columns: int = 1


def _repeats(cells: _Cells) -> bool:
    present = [cell for cell in cells if cell is not None]
    return len(set(present)) < len(present)


_TRAITS = (
    _Trait("a NULL", '{"not_null": true}', lambda column: not column.not_null, lambda cells: None in cells, 4),
    _Trait(
        "a negative number",
        '{"min": 0}',
        lambda column: column.declared.is_type(*exp.DataType.NUMERIC_TYPES),
        lambda cells: any(cell and cell.startswith("-") for cell in cells),
    ),
    _Trait(
        "a repeated value",
        '{"unique": true}',
        lambda column: column.declared.is_type(*exp.DataType.TEXT_TYPES),
        _repeats,
    ),
)


def cause_of(
    failing: Collection[int], databases: Sequence[Database], schema: Schema, names: Collection[str]
) -> Cause | None:
    """The rarest trait that every failing database has in a column of these `names`, unless chance explains it."""
    found: list[tuple[int, float, Cause]] = []
    for trait in _TRAITS:
        holders = {
            f"{key}.{column.name}": {
                number
                for number, database in enumerate(databases)
                if trait.holds([row[position] for row in database.get(key, ())])
            }
            for key, table in schema.tables.items()
            for position, column in enumerate(table.stored)
            if column.name in names and trait.applies(column)
        }
        if columns := _covering(set(failing), holders, trait.most_columns):
            share = len(set[int]().union(*(holders[column] for column in columns))) / len(databases)
            if share < _COMMON and share ** len(failing) < _BY_CHANCE:
                found.append((len(columns), share, Cause(columns, trait.name, trait.fact)))
    return min(found)[-1] if found else None


def _covering(failing: set[int], holders: dict[str, set[int]], most: int) -> tuple[str, ...]:
    columns: list[str] = []
    while failing and holders and len(columns) < most:
        columns.append(max(holders, key=lambda column: (len(holders[column] & failing), -len(holders[column]))))
        failing = failing - holders[columns[-1]]
    return () if failing else tuple(sorted(columns))
