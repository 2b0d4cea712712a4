"""Legal databases that look real, for a task to choose its sample from."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random

from sqlglot import exp

from packcore.engine.schema import Column, Schema, Table
from packcore.materialize.drawing.blueprint import blueprint_of
from packcore.materialize.drawing.conventions import Convention
from packcore.materialize.drawing.draws import Style, TableDraw, draw, in_schema_order
from packcore.materialize.drawing.edges import edge_values, literal_values, mixed
from packcore.materialize.drawing.families import Family, family_of
from packcore.materialize.drawing.hints import Hints, hints_of
from packcore.materialize.drawing.pools import ColumnOffer, authored_values
from packcore.materialize.drawing.realistic import language_of, realistic_values
from packcore.materialize.drawing.repair import legal_ones
from packcore.materialize.ground import Ground
from packcore.pack.materialization import SAMPLE
from packcore.pack.sweep import Database

_LAST_RESORT = 1e-6
_TOP_UPS = 12
_CELLS_TRIED = 80_000


@lru_cache(maxsize=2)
def pack_sample(ground: Ground) -> Database:
    """The public sample that tasks share whenever it suits them."""
    if SAMPLE in ground.authored:
        return ground.authored[SAMPLE]
    return max(realistic(ground, [], seed=0, count=4), key=len, default={})


def realistic(
    ground: Ground, trees: Sequence[exp.Expr], seed: int, count: int, quotas: Mapping[str, int] | None = None
) -> list[Database]:
    """Up to `count` of them. Each has exactly the rows that `quotas` gives, in the tables that it names."""
    schema, language, quotas = ground.schema, language_of(ground.domain.description), quotas or {}
    hints, rng = hints_of(trees, schema), Random(seed)
    public = [ground.authored[SAMPLE]] if SAMPLE in ground.authored else []  # no other values may be shown
    most = max([25, *quotas.values()])

    def offer(table: Table, column: Column) -> ColumnOffer:
        is_outgrown = any(quotas.get(table.key, 0) > len(rows.get(table.key, ())) for rows in public)
        would_run_out = is_outgrown and any(column.name in key for key in table.keys)
        authored = [] if would_run_out else authored_values(public, table, column)
        convention = Convention(table, column, schema, hints, authored_values(public, table, column))
        column = convention.meant
        usual = realistic_values(table, column, schema, language, most)
        edges = edge_values(column, hints, schema.now, [])
        asked = (
            list(literal_values(column, hints)) if column.name in hints.columns or hints.filters[column.name] else []
        )
        weights = mixed((1, authored or usual.values), (0.6, asked), (_LAST_RESORT, [*usual.values, *edges]))
        is_serial = family_of(column) == Family.INTEGER and all(value in usual.values[:5] for value in asked[:1])
        in_turn = usual.in_turn and not authored and (not asked or (is_serial and (column.name,) in table.keys))
        return ColumnOffer(convention.applied(weights), hints.filters[column.name], usual.values if in_turn else ())

    blueprint = blueprint_of(ground, hints, offer, schema.tables)
    sizes = [_realistic_sizes(schema, hints, rng) | dict(quotas) for _ in range(count)]
    cells = sum(rows * len(schema.tables[key].columns) for key, rows in sizes[0].items())
    sizes = sizes[: max(4, _CELLS_TRIED // (cells + 1))]
    styles = [
        Style(rows, 0.08, (4, 12), aim=0.7) if trees and number % 2 else Style(rows, 0.08, (2 * most, 3 * most))
        for number, rows in enumerate(sizes)
    ]
    databases = legal_ones([draw(blueprint, style, rng) for style in styles], ground, rng)
    for _ in range(_TOP_UPS if quotas else 0):
        if any(_meets(database, quotas) for database in databases):
            break
        for database in databases:  # repair has dropped some rows
            for key, plan in blueprint.plans.items():
                if (lack := quotas.get(key, 0) - len(database.get(key, ()))) > 0:
                    palettes = {position: pool.draw(rng, most) for position, pool in plan.pools.items()}
                    database[key] = TableDraw(plan, styles[0], database, dict(palettes), rng).add(lack)
        databases = legal_ones(databases, ground, rng)
    return [in_schema_order(database, blueprint) for database in databases if _meets(database, quotas)]


def _realistic_sizes(schema: Schema, hints: Hints, rng: Random) -> dict[str, int]:
    """A LIMIT of 10 shows only on a table of more."""
    past = max((count + 3 for count in hints.counts if count <= 20), default=0)
    is_alone = len(schema.tables) == 1
    return {
        key: max(
            past,
            rng.randint(14, 22) if is_alone or any(f.parent != key for f in table.foreign_keys) else rng.randint(7, 10),
        )
        for key, table in schema.tables.items()
    }


def _meets(database: Database, quotas: Mapping[str, int]) -> bool:
    return all(len(database.get(key, ())) == count for key, count in quotas.items())
