"""Tiny databases for a task to choose its sweep from."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from sqlglot import exp

from packcore.engine.schema import Column, Schema, Table
from packcore.materialize.drawing.blueprint import Blueprint, blueprint_of, parents_first
from packcore.materialize.drawing.conventions import Convention
from packcore.materialize.drawing.draws import Style, draw, in_schema_order
from packcore.materialize.drawing.edges import edge_values
from packcore.materialize.drawing.hints import Hints, hints_of
from packcore.materialize.drawing.pools import ColumnOffer, authored_values
from packcore.materialize.drawing.repair import legal_ones
from packcore.materialize.drawing.slices import Slicer
from packcore.materialize.drawing.variation import merged, varied
from packcore.materialize.ground import Ground
from packcore.pack.sweep import Database

_FEW_TABLES = 8
_MANY_ROWS = 15


def tiny(ground: Ground, trees: Sequence[exp.Expr], seed: int, count: int) -> Iterator[list[Database]]:
    """Up to `count` at a time, without end."""
    rng = Random(seed)
    nursery = Nursery(ground, trees, rng)
    while True:
        yield legal_ones(nursery.drawn(count), ground, rng)


class Nursery:
    """Makes tiny databases around a task's statements, and around any students' `answers`. Not all are legal."""

    def __init__(
        self, ground: Ground, trees: Sequence[exp.Expr], rng: Random, answers: Sequence[exp.Expr] = ()
    ) -> None:
        schema, self.rng = ground.schema, rng
        self.hints = hints_of(trees, schema, answers)

        def offer(table: Table, column: Column) -> ColumnOffer:
            known = authored_values(list(ground.authored.values()), table, column) or self._fixed_kin(ground, column)
            convention = Convention(table, column, schema, self.hints, known)
            weights = edge_values(convention.meant, self.hints, schema.now, known)
            return ColumnOffer(convention.applied(weights), self.hints.filters[column.name])

        read = [key for tree in [*trees, *answers] for key in schema.tables_read(tree)]
        changed = (
            schema.find(table)
            for tree in trees
            if not isinstance(tree, exp.Query)
            for table in tree.find_all(exp.Table)
        )
        read += [key for parent in changed if parent for key in _children(schema, parent.key)]
        self.needed = _needed(schema, read)
        self.blueprint = blueprint_of(ground, self.hints, offer, _around(schema, read), is_stocked=True)
        self.read = [key for key in self.blueprint.plans if key in read]
        self.sized = _sized(self.blueprint, self.read, self.hints)
        self.slicers = [_slicer(ground, name) for name in ground.authored]

    def drawn(self, count: int, streaks: float = 0.08) -> list[Database]:
        """`streaks` is the share of them that have ids or days in a row."""
        return [
            draw(self.blueprint, self._streaky(), self.rng) if self.rng.random() < streaks else self._one()
            for _ in range(count)
        ]

    def near(self, databases: Sequence[Database], count: int) -> list[Database]:
        return [self._bred(*self.rng.choices(databases, k=2)) for _ in range(count)]

    def _bred(self, one: Database, other: Database) -> Database:
        rows = sum(len(database.get(key, ())) for database in (one, other) for key in self.read)
        if rows <= 2 * _MANY_ROWS and self.rng.random() < 0.15:
            return merged(one, self.rng.choice((one, other, other)), self.blueprint, self.rng)
        return varied(one, self.blueprint, self.read, self.rng)

    def _one(self) -> Database:
        if self.slicers and self.rng.random() < 0.2:
            sliced = self.rng.choice(self.slicers).slice(self.needed, self.rng.randint(2, 7), self.rng)
            return in_schema_order(sliced, self.blueprint)
        return draw(self.blueprint, self._style(), self.rng)

    def _style(self) -> Style:
        rng, counts = self.rng, self.hints.counts
        most = rng.choice((2, 3, 4, 5, 6, 8, 10) if len(self.read) < 4 else (1, 2, 2, 3, 4))
        variety = rng.choice(((1, 2), (1, 4), (2, 6), (3, 9)))
        is_sparse = rng.random() < 0.06
        rows = {
            key: 0 if is_sparse and rng.random() < 0.5 else rng.randint(1, most if key in self.sized else 2)
            for key in self.needed
        }
        enough = sum(rng.sample(counts, min(len(counts), rng.randint(1, 2))))
        if enough > 2 and rng.random() < 0.3 * min(1, _MANY_ROWS / enough) ** 2:
            rows |= {key: rng.randint(enough, enough + 2 + enough // 2) for key in self.sized if rng.random() < 0.7}
            variety = rng.choice((variety, (1, 2), (enough + 1, 4 * enough + 2)))
        if rng.random() < 0.1:
            # Tables that the reference never reads may still sway an answer.
            rows = {key: rows.get(key, rng.randint(1, 2)) for key in self.blueprint.plans}
        nulls, repeats = rng.choice((0, 0, 0.1, 0.3)), rng.choice((0, 0.2, 0.5))
        return Style(rows, nulls, variety, repeats, aim=rng.choice((0, 0.6, 1)), runs=rng.choice((0, 0, 0, 0.5)))

    def _streaky(self) -> Style:
        """Chance never has one user log in on five days running."""
        rng, schema = self.rng, self.blueprint.schema
        lengths = [*self.hints.counts, *(period.span.days for period in self.hints.periods)]
        length = rng.choice([length for length in lengths if 2 < length <= _MANY_ROWS] or [4])
        parents = {link.parent for key in self.read for link in schema.tables[key].foreign_keys if link.parent != key}
        rows = {
            key: rng.randint(length - 1, length + 4) if key in self.read and key not in parents else rng.randint(1, 2)
            for key in self.needed
        }
        return Style(rows, 0, rng.choice(((1, 1), (1, 2), (1, 3))), aim=0.8, streaks=True)

    def _fixed_kin(self, ground: Ground, column: Column) -> list[str]:
        """A column that is joined to a fixed table needs that table's values."""
        kin = self.hints.kin
        return [
            value
            for table in map(ground.schema.tables.__getitem__, ground.fixed)
            for other in table.stored
            if column.name in kin and kin.get(other.name) == kin[column.name]
            for value in authored_values([ground.fixed], table, other)
        ]


@lru_cache(maxsize=8)
def _slicer(ground: Ground, name: str) -> Slicer:
    return Slicer(ground.authored[name], ground.schema, ground.fixed)


def _needed(schema: Schema, read: list[str]) -> list[str]:
    """The tables that these cannot be legal without: their parents, and what invariants tie to any of them."""
    needed = parents_first(schema, read)
    bound = [
        key
        for tree in schema.invariants
        for keys in [schema.tables_read(tree)]
        if set(keys) & set(needed)
        for key in keys
    ]
    alone = [key for tree in schema.invariants if not tree.args.get("from_") for key in schema.tables_read(tree)]
    return needed if set(bound + alone) <= set(needed) else _needed(schema, needed + bound + alone)


def _sized(blueprint: Blueprint, read: list[str], hints: Hints) -> list[str]:
    """The tables that need more than a row or two: those that are read, and the parents that would cramp them.

    With two courses, no student has three enrolments; with two airports, there is one route.
    """
    sized = set(read)
    for key in reversed(blueprint.plans):
        table = blueprint.schema.tables[key]
        parents = [link.parent for link in table.foreign_keys]
        for link in table.foreign_keys if key in sized else ():
            is_telling = key in read and not hints.columns.union(*table.keys).isdisjoint(link.columns)
            if is_telling or parents.count(link.parent) > 1:
                sized.add(link.parent)
    return [key for key in blueprint.plans if key in sized]


def _around(schema: Schema, read: list[str]) -> list[str]:
    """The tables that an answer may stray into: all, or in a large schema the children of those that the task reads."""
    if len(schema.tables) <= _FEW_TABLES:
        return list(schema.tables)
    return _needed(schema, read + [child for key in read for child in _children(schema, key)][:_FEW_TABLES])


def _children(schema: Schema, parent: str) -> list[str]:
    return [key for key, table in schema.tables.items() if any(link.parent == parent for link in table.foreign_keys)]
