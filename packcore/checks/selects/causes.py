"""What all the databases that an answer fails on have in common, when a fact about a column would rule it out."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from math import prod
from typing import NamedTuple

from sqlglot import exp

from packcore.engine.schema import Column, Schema
from packcore.pack.sweep import Database

_Cells = list[str | None]
_Place = tuple[str, str]
"""A table and a column."""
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

    def is_in(self, database: Database, key: str, position: int) -> bool:
        return self.holds([row[position] for row in database.get(key, ())])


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


class Causes:
    def __init__(self, databases: Sequence[Database], sample: Database, schema: Schema) -> None:
        self.databases = databases
        self._holders = {
            trait: {
                (key, column.name): {n for n, database in enumerate(databases) if trait.is_in(database, key, position)}
                for key, table in schema.tables.items()
                for position, column in enumerate(table.stored)
                if trait.applies(column) and not trait.is_in(sample, key, position)
            }
            for trait in _TRAITS
        }
        """The databases that have a trait in a column. What the sample shows is nothing that students can rule out."""

    def of(self, failing: Collection[int], names: Collection[str]) -> Cause | None:
        """The trait that every failing database has in a column of these `names`, unless chance explains it."""
        found: list[tuple[float, Cause]] = []
        for trait, everywhere in self._holders.items():
            holders = {place: numbers for place, numbers in everywhere.items() if place[1] in names}
            if places := _covering(set(failing), holders, trait.most_columns):
                chance = self._chance(failing, set[int]().union(*map(holders.__getitem__, places)), places)
                found.append((chance, Cause(tuple(map(".".join, places)), trait.name, trait.fact)))
        chance, cause = min(found, default=(1, None))
        return cause if chance < _BY_CHANCE else None

    def _chance(self, failing: Collection[int], holders: set[int], places: Sequence[_Place]) -> float:
        """Large tables both fail more answers and have more traits, so a database is set against others of its size."""
        sizes = [sum(len(database.get(key, ())) for key, _ in places) for database in self.databases]
        everyone, holding = Counter(sizes), Counter(sizes[number] for number in holders)
        return prod(holding[sizes[number]] / everyone[sizes[number]] for number in failing)


def _covering(failing: set[int], holders: dict[_Place, set[int]], most: int) -> list[_Place]:
    places: list[_Place] = []
    while failing and holders and len(places) < most:
        places.append(max(holders, key=lambda place: (len(holders[place] & failing), -len(holders[place]))))
        failing = failing - holders[places[-1]]
    return [] if failing else sorted(places)
