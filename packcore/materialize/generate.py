"""Draws a database. Keys, foreign keys and NOT NULL hold by construction; `repair` sees to the rest."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from packcore.engine.schema import ForeignKey, Schema, Table
from packcore.materialize.pools import Bond, TablePools
from packcore.pack.sweep import Database, Row

_TRIES_A_ROW = 8


@dataclass(frozen=True)
class Style:
    """The character of one database."""

    rows: dict[str, int]
    """How many to try for, by table. A table that is not listed stays empty."""
    nulls: float
    """The chance of a NULL where one is allowed."""
    variety: tuple[int, int]
    """The fewest and the most values that a column draws from."""
    repeats: float = 0
    """The chance that a row starts as a copy of an earlier one."""


@dataclass(frozen=True)
class Blueprint:
    schema: Schema
    pools: dict[str, TablePools]
    fixed: Database
    kin: dict[str, str]
    """Columns that map to the same name here draw from the same few values, so that joins find matches."""


def parents_first(schema: Schema, keys: Iterable[str]) -> list[str]:
    """These tables and all that they refer to. A circle is opened at a foreign key that may be NULL."""
    order: dict[str, None] = {}

    def needs(key: str, path: tuple[str, ...]) -> bool:
        """Whether this table cannot do without one on the path."""
        table = schema.tables[key]
        required = [
            foreign.parent for foreign in table.foreign_keys if table.requires(foreign) and foreign.parent != key
        ]
        return any(parent in path or needs(parent, (*path, key)) for parent in required)

    def visit(key: str, path: tuple[str, ...]) -> None:
        if key in order or key in path:
            return
        table, later = schema.tables[key], []
        for foreign in table.foreign_keys:
            if not table.requires(foreign) and needs(foreign.parent, (*path, key)):
                later.append(foreign.parent)
            else:
                visit(foreign.parent, (*path, key))
        order[key] = None
        pending.extend(later)

    pending = list(keys)
    while pending:
        visit(pending.pop(0), ())
    return list(order)


def draw(blueprint: Blueprint, style: Style, rng: Random) -> Database:
    """`style.rows` must list parents before their children."""
    database = dict(blueprint.fixed)
    palettes: dict[tuple[str, str], list[str]] = {}
    for key, count in style.rows.items():
        if key not in database:
            database[key] = _TableDraw(blueprint, blueprint.schema.tables[key], style, database, palettes, rng).rows(
                count
            )
    _close_circles(database, blueprint, style, rng)
    return {key: database[key] for key in blueprint.schema.tables if database.get(key)}


def _close_circles(database: Database, blueprint: Blueprint, style: Style, rng: Random) -> None:
    """Fill in the foreign keys whose parent table was drawn after their own."""
    order = list(database)
    for key in order:
        table = blueprint.schema.tables[key]
        for foreign in table.foreign_keys:
            if (
                key not in blueprint.fixed
                and database.get(foreign.parent)
                and order.index(foreign.parent) > order.index(key)
            ):
                targets = _targets(foreign, blueprint.schema, database[foreign.parent])
                for index, row in enumerate(database[key]):
                    if targets and rng.random() >= style.nulls:
                        cells = dict(zip(table.positions(foreign.columns), rng.choice(targets), strict=True))
                        database[key][index] = tuple(cells.get(position, cell) for position, cell in enumerate(row))


def _targets(foreign: ForeignKey, schema: Schema, parents: list[Row]) -> list[Row]:
    positions = schema.tables[foreign.parent].positions(foreign.targets)
    return [target for row in parents if None not in (target := tuple([row[position] for position in positions]))]


class _TableDraw:
    def __init__(
        self,
        blueprint: Blueprint,
        table: Table,
        style: Style,
        database: Database,
        palettes: dict[tuple[str, str], list[str]],
        rng: Random,
    ) -> None:
        self.schema, self.table, self.style, self.rng = blueprint.schema, table, style, rng
        self.pools, self.bonds = blueprint.pools[table.key].pools, blueprint.pools[table.key].bonds
        self.nullable = [not column.not_null for column in table.stored]
        self.drawn: list[Row] = []
        self.taken: dict[tuple[int, ...], set[Row]] = {
            tuple(table.positions(key)): set()
            for key in table.keys
            if all(table.columns[n].computed is None for n in key)
        }
        self.links = [(foreign, table.positions(foreign.columns)) for foreign in table.foreign_keys]
        self.parents = {
            foreign: _targets(foreign, self.schema, database.get(foreign.parent, [])) for foreign, _ in self.links
        }
        self.favourites = {
            foreign: rng.choices(parents, k=rng.randint(*style.variety)) if parents else []
            for foreign, parents in self.parents.items()
        }
        linked = {position for _, positions in self.links for position in positions}
        self.palettes: dict[int, list[str]] = {}
        for position, (column, pool) in enumerate(zip(table.stored, self.pools, strict=True)):
            if position not in linked:
                own = pool.draw(rng, rng.randint(*style.variety))
                shared = palettes.setdefault((blueprint.kin.get(column.name, column.name), column.storage), own)
                self.palettes[position] = [value for value in shared if value in pool.weights] or own

    def rows(self, count: int) -> list[Row]:
        for _ in range(count):
            if row := self._row():
                self.drawn.append(row)
                for positions, taken in self.taken.items():
                    taken.add(tuple([row[position] for position in positions]))
        return self.drawn

    def _row(self) -> Row | None:
        width = len(self.pools)
        cells: list[str | None] = [None] * width
        open_positions = set(range(width))
        if self.drawn and self.rng.random() < self.style.repeats:
            cells = list(self.rng.choice(self.drawn))
            open_positions = {position for position in range(width) if self.rng.random() < 0.3}
        for attempt in range(_TRIES_A_ROW):
            self._fill(cells, open_positions, widely=attempt > 1)
            open_positions = self._clashes(cells)
            if not open_positions:
                is_whole = all(cell is not None or null for cell, null in zip(cells, self.nullable, strict=True))
                return tuple(cells) if is_whole else None
        return None

    def _fill(self, cells: list[str | None], open_positions: set[int], widely: bool) -> None:
        rng = self.rng
        for position, palette in self.palettes.items():
            if position in open_positions:
                if not palette or (self.nullable[position] and rng.random() < self.style.nulls):
                    cells[position] = None
                else:
                    cells[position] = self.pools[position].draw(rng, 1)[0] if widely else rng.choice(palette)
        for bond in self.bonds:
            if tuple([cells[position] for position in bond.positions]) not in bond.legal:
                for position, value in zip(bond.positions, self._combination(bond), strict=True):
                    cells[position] = value
        settled: set[int] = set()
        for foreign, positions in self.links:
            if not open_positions.isdisjoint(positions):
                self._link(cells, foreign, positions, settled, widely)
            settled.update(positions)

    def _combination(self, bond: Bond) -> Row:
        for _ in range(_TRIES_A_ROW):
            combination = tuple([self.rng.choice(self.palettes[position] or [None]) for position in bond.positions])
            if combination in bond.legal:
                return combination
        return self.rng.choice(bond.combinations)

    def _link(
        self, cells: list[str | None], foreign: ForeignKey, positions: list[int], settled: set[int], widely: bool
    ) -> None:
        """A row refers only to earlier rows of its own table, so hierarchies have no cycles."""
        targets = self.parents[foreign] if widely else self.favourites[foreign]
        if foreign.parent == self.table.key:
            may_be_root = self.table.requires(foreign) and not self.drawn
            targets = _targets(foreign, self.schema, [tuple(cells)] if may_be_root else self.drawn)
        if shared := [(i, position) for i, position in enumerate(positions) if position in settled]:
            targets = [
                t for t in targets or self.parents[foreign] if all(t[i] == cells[position] for i, position in shared)
            ]
        is_null = not targets or (not self.table.requires(foreign) and self.rng.random() < self.style.nulls)
        target = None if is_null else self.rng.choice(targets)
        for index, position in enumerate(positions):
            if position not in settled:
                cells[position] = target[index] if target else None

    def _clashes(self, cells: list[str | None]) -> set[int]:
        clashes: set[int] = set()
        for positions, taken in self.taken.items():
            key = tuple([cells[position] for position in positions])
            if key in taken and None not in key:
                clashes.update(positions)
        return clashes
