"""Draws a database. Keys, foreign keys and NOT NULL hold by construction; `repair` sees to the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from packcore.materialize.drawing.blueprint import Blueprint, Link, TablePlan
from packcore.materialize.drawing.pools import Bond
from packcore.pack.sweep import Database, Row

Cells = list[str | None]
Palettes = dict[int, Sequence[str]]
"""The few values that each column of one table takes in one database."""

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
    aim: float = 0
    """The chance that a column favours values that pass the task's conditions."""
    runs: float = 0
    """The chance that a column's values are neighbours."""
    streaks: bool = False
    """Whether ids and days tend to count up from row to row."""


class _Streak(list[str]):
    """A palette whose values go to the rows in turn."""


def draw(blueprint: Blueprint, style: Style, rng: Random) -> Database:
    database = dict(blueprint.fixed)
    shared: dict[tuple[str, str], list[str]] = {}
    for key, plan in blueprint.plans.items():
        if count := style.rows.get(key):
            database[key] = TableDraw(plan, style, database, _palettes(plan, style, shared, rng), rng).add(count)
    _close_circles(database, blueprint, style, rng)
    return in_schema_order(database, blueprint)


def in_schema_order(database: Database, blueprint: Blueprint) -> Database:
    return {key: database[key] for key in blueprint.schema.tables if database.get(key)}


def _palettes(plan: TablePlan, style: Style, shared: dict[tuple[str, str], list[str]], rng: Random) -> Palettes:
    palettes: Palettes = {}
    (least, most), rows = style.variety, style.rows[plan.key]
    for position, pool in plan.pools.items():
        size = least + int(rng.random() * (most - least + 1))
        kin = shared.get(plan.kin[position], ())
        if style.streaks and rng.random() < plan.counts_up[position] and (streak := pool.streak(rng, rows)):
            palette: list[str] = _Streak(streak)
        elif pool.aimed and rng.random() < style.aim and not kin:
            palette = pool.aimed.draw(rng, size)
        elif common := [value for value in kin if value in pool.weights]:
            palette = common if rng.random() < 0.8 else common + pool.draw(rng, 1)
        elif style.runs and rng.random() < style.runs:
            palette = pool.run(rng, max(size, rows + 1))
        else:
            palette = pool.draw(rng, size)
        palettes[position] = palette
        shared.setdefault(plan.kin[position], palette)
    return palettes


def _close_circles(database: Database, blueprint: Blueprint, style: Style, rng: Random) -> None:
    """Fill in the foreign keys that may point at rows drawn after their own."""
    drawn: set[str] = set()
    for key, plan in blueprint.plans.items():
        drawn.add(key)
        for link in plan.links:
            is_open = link.parent in blueprint.plans and link.parent not in drawn
            if key in database and (is_open or (link.may_circle and rng.random() < 0.5)):
                settled = {p for other in plan.links if other is not link for p in other.positions}
                settled.update(*plan.keys[:1])
                targets = _targets(link, database.get(link.parent, []))
                for index, row in enumerate(database[key]):
                    fitting = _fitting(targets, link, row, settled)
                    if fitting and rng.random() >= style.nulls:
                        cells = dict(zip(link.positions, rng.choice(fitting), strict=True))
                        database[key][index] = tuple(cells.get(position, cell) for position, cell in enumerate(row))


def _targets(link: Link, parents: Sequence[Sequence[str | None]]) -> list[Row]:
    return [target for row in parents if None not in (target := tuple([row[position] for position in link.targets]))]


def _fitting(targets: list[Row], link: Link, cells: Sequence[str | None], settled: set[int]) -> list[Row]:
    """Where foreign keys overlap, the parents that agree with the columns already settled."""
    shared = [(index, cells[position]) for index, position in enumerate(link.positions) if position in settled]
    return [target for target in targets if all(target[index] == cell for index, cell in shared)] if shared else targets


class TableDraw:
    """Adds to the rows that a table has in a database, or alters them. The database itself is left as it is."""

    def __init__(self, plan: TablePlan, style: Style, database: Database, palettes: Palettes, rng: Random) -> None:
        self.plan, self.style, self.palettes, self.rng = plan, style, palettes, rng
        self.rows: list[Row] = []
        self.taken: list[set[Row]] = [set() for _ in plan.keys]
        self.parents = [
            [] if link.parent == plan.key else _targets(link, database.get(link.parent, [])) for link in plan.links
        ]
        self.favourites = [rng.choices(rows, k=rng.randint(*style.variety)) if rows else [] for rows in self.parents]
        for row in database.get(plan.key, ()):
            self._keep(row)

    def add(self, count: int) -> list[Row]:
        everything = self.plan.drawn
        for _ in range(count):
            if self.rows and self.rng.random() < self.style.repeats:
                row = self._settled(list(self._any(self.rows)), {p for p in everything if self.rng.random() < 0.3})
            else:
                row = self._settled(list(self._any(self.plan.stock[self.style.nulls > 0])), set(everything))
            if row:
                self._keep(row)
        return self.rows

    def adopt(self, rows: Sequence[Row]) -> list[Row]:
        """Adds those that break no key and whose parents are there before them, so they close no circle."""
        for row in rows:
            references = (tuple([row[position] for position in link.positions]) for link in self.plan.links)
            has_parents = all(None in own or own in found for own, found in zip(references, self.parents, strict=True))
            if has_parents and not self._clashes(list(row)):
                self._keep(row)
        return self.rows

    def alter(self, index: int, positions: set[int]) -> list[Row]:
        """A row's references to its own table must not be among the positions: they could close a circle."""
        for key, taken in zip(self.plan.keys, self.taken, strict=True):
            taken.discard(tuple([self.rows[index][position] for position in key]))
        cells = list(self.rows[index])
        self._fill(cells, positions, widely=self.rng.random() < 0.3)
        if not self._clashes(cells) and self._is_whole(cells):
            self.rows[index] = tuple(cells)
        return self.rows

    def _keep(self, row: Row) -> None:
        self.rows.append(row)
        for key, taken in zip(self.plan.keys, self.taken, strict=True):
            taken.add(tuple([row[position] for position in key]))
        for link, parents in zip(self.plan.links, self.parents, strict=True):
            if link.parent == self.plan.key:
                parents += _targets(link, [row])

    def _settled(self, cells: Cells, open_positions: set[int]) -> Row | None:
        for attempt in range(_TRIES_A_ROW):
            self._fill(cells, open_positions, widely=attempt > 1)
            open_positions = self._clashes(cells)
            if not open_positions:
                return tuple(cells) if self._is_whole(cells) else None
        return None

    def _is_whole(self, cells: Cells) -> bool:
        return None not in cells or all(cells[p] is not None or self.plan.nullable[p] for p in self.plan.drawn)

    def _fill(self, cells: Cells, open_positions: set[int], widely: bool) -> None:
        plan, chance, nulls, number = self.plan, self.rng.random, self.style.nulls, len(self.rows)
        for position, palette in self.palettes.items():
            if position in open_positions:
                pool = plan.pools[position]
                if not palette or (nulls and plan.nullable[position] and chance() < nulls):
                    cells[position] = None
                elif widely:
                    cells[position] = pool.draw(self.rng, 1)[0]
                else:
                    turns = palette if isinstance(palette, _Streak) else pool.turns
                    in_turn = turns[number] if number < len(turns) else None
                    cells[position] = in_turn or palette[int(chance() * len(palette))]
        for bond in plan.bonds:
            if tuple([cells[position] for position in bond.positions]) not in bond.legal:
                for position, value in zip(bond.positions, self._combination(bond), strict=True):
                    cells[position] = value
        if plan.links:
            self._link_all(cells, open_positions, widely)

    def _link_all(self, cells: Cells, open_positions: set[int], widely: bool) -> None:
        settled: set[int] = set()
        for index, link in enumerate(self.plan.links):
            if not open_positions.isdisjoint(link.positions):
                self._link(cells, index, settled, widely)
                if len(link.positions) > 1:  # the links that overlap this one must follow it
                    open_positions = open_positions.union(link.positions)
            settled.update(link.positions)

    def _combination(self, bond: Bond) -> Row:
        for _ in range(_TRIES_A_ROW):
            combination = tuple([self.rng.choice(self.palettes[position] or [None]) for position in bond.positions])
            if combination in bond.legal:
                return combination
        return self._any(bond.combinations)

    def _link(self, cells: Cells, index: int, settled: set[int], widely: bool) -> None:
        """A row refers only to earlier rows of its own table, so hierarchies have no cycles."""
        link, parents = self.plan.links[index], self.parents[index]
        if link.parent != self.plan.key:
            liked = parents if widely else self.favourites[index]
        else:
            liked = parents[-1:] if self.rng.random() < 0.3 else parents
        targets = _fitting(liked, link, cells, settled) or _fitting(parents, link, cells, settled)
        if not targets and link.parent == self.plan.key and link.is_required:
            targets = _targets(link, [cells])
        is_null = not targets or (not link.is_required and self.rng.random() < self.style.nulls)
        target = None if is_null else self._any(targets)
        for place, position in enumerate(link.positions):
            if position not in settled and (target or self.plan.nullable[position] or link.is_required):
                cells[position] = target[place] if target else None

    def _any(self, rows: Sequence[Row]) -> Row:
        return rows[int(self.rng.random() * len(rows))]

    def _clashes(self, cells: Cells) -> set[int]:
        clashes: set[int] = set()
        for positions, taken in zip(self.plan.keys, self.taken, strict=True):
            key = tuple([cells[position] for position in positions])
            if key in taken and None not in key:
                clashes.update(positions)
        return clashes
