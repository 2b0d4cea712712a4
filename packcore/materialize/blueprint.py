"""All that drawing databases for one task needs, worked out once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.sandbox import Sandbox
from packcore.engine.schema import Column, ForeignKey, Schema, Table
from packcore.materialize.ground import Ground
from packcore.materialize.hints import Hints
from packcore.materialize.pools import Bond, Offer, Pool, pools_of
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict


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
    bonds: list[Bond]


@dataclass(frozen=True)
class Blueprint:
    schema: Schema
    plans: dict[str, TablePlan]
    """Parents first, and none for a fixed table."""
    fixed: Database


def blueprint_of(ground: Ground, hints: Hints, offer: Callable[[Table, Column], Offer]) -> Blueprint:
    schema = ground.schema
    sandbox, plans = Sandbox(schema, AUTHOR_LIMITS), {}
    for key in parents_first(schema, schema.tables):
        if key not in ground.fixed:
            table = schema.tables[key]
            found = pools_of(table, offer, sandbox)
            links = [_link(table, foreign, ground) for foreign in table.foreign_keys]
            linked = {position for link in links for position in link.positions}
            free = {position: column for position, column in enumerate(table.stored) if position not in linked}
            for position, column in free.items():
                _require_values(table, column, found.pools[position])
            plans[key] = TablePlan(
                key,
                [not column.not_null for column in table.stored],
                [table.positions(k) for k in table.keys if all(table.columns[name].computed is None for name in k)],
                links,
                {position: found.pools[position] for position in free},
                {position: (hints.kin.get(c.name, c.name), c.storage) for position, c in free.items()},
                found.bonds,
            )
    return Blueprint(schema, plans, ground.fixed)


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
