"""All that drawing databases for one task needs, worked out once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from packcore.engine.ddl.lookup import mentioned
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.sandbox import Sandbox
from packcore.engine.schema import Column, ForeignKey, Schema, Table
from packcore.materialize.drawing.families import Family, family_of, is_id
from packcore.materialize.drawing.hints import Hints
from packcore.materialize.drawing.pools import Bond, ColumnOffer, Pool, pools_of
from packcore.materialize.ground import Ground
from packcore.pack.sweep import Database, Row
from packcore.verdict import Rejected, Verdict

_FEW_COLUMNS = 8
_STOCK = 24


class Link(NamedTuple):
    """A foreign key, by the places of its columns."""

    parent: str
    positions: list[int]
    targets: list[int]
    is_required: bool
    may_circle: bool


@dataclass(frozen=True)
class TablePlan:
    key: str
    nullable: list[bool]
    keys: list[list[int]]
    links: list[Link]
    pools: dict[int, Pool]
    """For the columns that are in no foreign key."""
    kin: dict[int, tuple[str, str]]
    """Columns with the same value here draw from the same few values, so that joins find matches."""
    ids: set[int]
    """The integer columns that name things, other than the rows of a fixed table."""
    counts_up: dict[int, float]
    """The chance that a column holds a streak, in a database that has such."""
    bonds: list[Bond]
    stock: dict[bool, list[Row]]
    """What new rows start from, with NULLs and without: values for the columns that are in neither pools nor links."""

    @cached_property
    def drawn(self) -> list[int]:
        return sorted({*self.pools, *(position for link in self.links for position in link.positions)})


@dataclass(frozen=True)
class Blueprint:
    schema: Schema
    plans: dict[str, TablePlan]
    """Parents first, and none for a fixed table."""
    fixed: Database


def blueprint_of(
    ground: Ground,
    hints: Hints,
    offer: Callable[[Table, Column], ColumnOffer],
    keys: Iterable[str],
    is_stocked: bool = False,
) -> Blueprint:
    """For these tables and their parents. If `is_stocked`, wide tables draw only the columns that matter."""
    schema = ground.schema
    sandbox, plans = _workbench(schema), {}
    for key in parents_first(schema, keys):
        if key not in ground.fixed:
            table = schema.tables[key]
            found = pools_of(table, offer, sandbox)
            links = [_link(table, foreign, ground) for foreign in table.foreign_keys]
            linked = {position for link in links for position in link.positions}
            free = {position: column for position, column in enumerate(table.stored) if position not in linked}
            for position, column in free.items():
                _require_values(table, column, found.pools[position])
            idle = _idle(table, free, found.bonds, hints, schema) if is_stocked else []
            free = {position: column for position, column in free.items() if position not in idle}
            plans[key] = TablePlan(
                key,
                [not column.not_null for column in table.stored],
                [table.positions(k) for k in table.keys if all(table.columns[name].computed is None for name in k)],
                links,
                {position: found.pools[position] for position in free},
                {position: (hints.kin.get(c.name, c.name), c.storage) for position, c in free.items()},
                _ids(table, ground),
                {position: _counts_up(table, column) for position, column in free.items()},
                found.bonds,
                _stock(table, {position: found.pools[position] for position in idle}),
            )
    return Blueprint(schema, plans, ground.fixed)


@lru_cache(maxsize=2)
def _workbench(schema: Schema) -> Sandbox:
    """For trying values. Its tables hold whatever was tried last."""
    return Sandbox(schema, AUTHOR_LIMITS)


def _ids(table: Table, ground: Ground) -> set[int]:
    linked = {name for foreign in table.foreign_keys for name in foreign.columns}.union(*table.keys)
    fixed = {name for foreign in table.foreign_keys if foreign.parent in ground.fixed for name in foreign.columns}
    return {
        position
        for position, column in enumerate(table.stored)
        if family_of(column) == Family.INTEGER and column.name not in fixed and (column.name in linked or is_id(column))
    }


def _counts_up(table: Table, column: Column) -> float:
    is_moment = family_of(column) in (Family.DATE, Family.TIMESTAMP)
    return 0.9 if is_moment or (column.name,) in table.keys else 0.25


def _idle(table: Table, free: dict[int, Column], bonds: list[Bond], hints: Hints, schema: Schema) -> list[int]:
    """The columns that neither the task nor a rule across columns or rows speaks of, if they are many."""
    unique = (key for index in table.unique_indexes for key in index.keys)
    named = hints.columns.union(*table.keys, mentioned(*schema.invariants, *unique))
    bound = {position for bond in bonds for position in bond.positions}
    idle = [position for position, column in free.items() if column.name not in named and position not in bound]
    return idle if len(idle) > _FEW_COLUMNS else []


def _stock(table: Table, pools: dict[int, Pool]) -> dict[bool, list[Row]]:
    rng, columns = Random(table.key), table.stored

    def row(nulls: float) -> Row:
        cells: list[str | None] = [None] * len(columns)
        for position, pool in pools.items():
            if columns[position].not_null or rng.random() >= nulls:
                cells[position] = next(iter(pool.draw(rng, 1)), None)
        return tuple(cells)

    return {nulls > 0: [row(nulls) for _ in range(_STOCK if pools else 1)] for nulls in (0, 0.3)}


def _link(table: Table, foreign: ForeignKey, ground: Ground) -> Link:
    targets = ground.schema.tables[foreign.parent].positions(foreign.targets)
    may_circle = any((table.key, name) in ground.cyclic for name in foreign.columns)
    return Link(foreign.parent, table.positions(foreign.columns), targets, table.requires(foreign), may_circle)


def _require_values(table: Table, column: Column, pool: Pool) -> None:
    if column.not_null and not pool.weights:
        problem = f"No value was found that {table.key}.{column.name} accepts."
        raise Rejected(Verdict.ERROR, f'{problem} List some under "columns" in domain.json, or add rows in data/.')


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
