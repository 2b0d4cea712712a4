"""A database a few steps from another. Near one that came close to a rare case, the case itself is likely."""

from random import Random

from packcore.checks.shrink import without_orphans
from packcore.materialize.drawing.blueprint import Blueprint, TablePlan
from packcore.materialize.drawing.draws import Palettes, Style, TableDraw, in_schema_order
from packcore.pack.sweep import Database, Row

_STYLE = Style({}, nulls=0.1, variety=(2, 4), repeats=0.8)
_ID_SHIFT = 26
_LARGEST_BYTE = 127
"""Every integer type holds this."""


def varied(database: Database, blueprint: Blueprint, keys: list[str], rng: Random) -> Database:
    """`keys` are the tables that may change."""
    for _ in range(rng.choice((1, 1, 2, 2, 3, 5)) if keys else 0):
        plan = blueprint.plans[rng.choice(keys)]
        # Orphans go at once: a later step could give one a new parent among its own descendants.
        database = without_orphans(database | {plan.key: _step(database, plan, blueprint, rng)}, blueprint.schema)
    return in_schema_order(database, blueprint)


def merged(one: Database, other: Database, blueprint: Blueprint, rng: Random) -> Database:
    """Both at once, with all or some of the other's ids changed.

    A case that is rare alone never comes twice by chance, as it must to show an order or a repeat.
    """
    database, share = dict(one), rng.choice((0.5, 1))
    for key, plan in blueprint.plans.items():
        if rows := other.get(key):
            ids = {position for position in sorted(plan.ids) if rng.random() < share}
            moved = [tuple(_moved(cell) if p in ids else cell for p, cell in enumerate(row)) for row in rows]
            database[key] = TableDraw(plan, _STYLE, database, {}, rng).adopt(moved)
    return in_schema_order(database, blueprint)


def _moved(id: str | None) -> str | None:
    return id if id is None or int(id) + _ID_SHIFT > _LARGEST_BYTE else str(int(id) + _ID_SHIFT)


def _step(database: Database, plan: TablePlan, blueprint: Blueprint, rng: Random) -> list[Row]:
    rows, kind = database.get(plan.key, []), rng.random()
    if len(rows) > 1 and kind < 0.2:
        index = rng.randrange(len(rows))
        return rows[:index] + rows[index + 1 :]
    table = TableDraw(plan, _STYLE, database, _palettes(database, plan, blueprint, rng), rng)
    inward = [link for link in plan.links if link.parent == plan.key]
    movable = [p for p in plan.drawn if not any(p in link.positions + link.targets for link in inward)]
    if rows and movable and kind < 0.6:
        return table.alter(rng.randrange(len(rows)), set(rng.choices(movable, k=1 + len(movable) // 6)))
    return table.add(rng.choice((1, 1, 1, 2, 3)))


def _palettes(database: Database, plan: TablePlan, blueprint: Blueprint, rng: Random) -> Palettes:
    """What each column and its kin already hold, and one new value."""
    held: dict[tuple[str, str], list[str | None]] = {kin: [] for kin in plan.kin.values()}
    for key, rows in database.items():
        for position, kin in blueprint.plans[key].kin.items() if key in blueprint.plans else ():
            if kin in held:
                held[kin] += [row[position] for row in rows[:8]]
    return {
        position: [
            *dict.fromkeys(cell for cell in held[plan.kin[position]] if cell is not None and cell in pool.weights),
            *(pool.aimed or pool).draw(rng, 1),
        ]
        for position, pool in plan.pools.items()
    }
