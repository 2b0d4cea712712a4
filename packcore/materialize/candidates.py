"""Legal databases for a task to choose from: realistic ones for its sample, and tiny ones for its sweep."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from random import Random

from sqlglot import exp

from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.sandbox import Sandbox
from packcore.engine.schema import Column, Schema, Table
from packcore.materialize.edges import Weights, edge_values, literal_values, mixed
from packcore.materialize.generate import Blueprint, Style, draw, parents_first
from packcore.materialize.ground import Ground
from packcore.materialize.hints import Hints, hints_of
from packcore.materialize.pools import pools_of
from packcore.materialize.realistic import faker_for, realistic_values
from packcore.materialize.repair import legal_ones
from packcore.pack.materialization import SAMPLE
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict

_AUTHORED_VALUES = 24
_LAST_RESORT = 1e-6


@lru_cache(maxsize=2)
def pack_sample(ground: Ground) -> Database:
    """The public sample that tasks share whenever it suits them."""
    if SAMPLE in ground.authored:
        return ground.authored[SAMPLE]
    return max(realistic(ground, [], seed=0, count=4), key=len, default={})


def realistic(ground: Ground, trees: Sequence[exp.Expr], seed: int, count: int) -> list[Database]:
    schema, fake = ground.schema, faker_for(ground.domain.description)
    hints, own = hints_of(trees, _checks(schema)), hints_of(trees)

    def values(table: Table, column: Column) -> Weights:
        edges = edge_values(column, hints, schema.now, [])
        usual = _authored(ground, table, column) or realistic_values(table, column, schema.now, fake)
        return mixed((1, usual), (0.5, literal_values(column, own)), (_LAST_RESORT, edges))

    order = parents_first(schema, schema.tables)
    blueprint, rng = _blueprint(ground, order, own, values), Random(seed)
    styles = (
        Style(_realistic_sizes(schema, order, rng), 0.1, (4, 12) if trees and n % 2 else (40, 60)) for n in range(count)
    )
    databases = [_in_key_order(draw(blueprint, style, rng), schema) for style in styles]
    return legal_ones(databases, ground, rng)


def tiny(ground: Ground, trees: Sequence[exp.Expr], seed: int, count: int) -> Iterator[list[Database]]:
    """Up to `count` at a time, without end."""
    schema = ground.schema
    views = [
        view.query
        for view in schema.views.values()
        if any(schema.find(t) is view for tree in trees for t in tree.find_all(exp.Table))
    ]
    hints = hints_of([*trees, *views], _checks(schema))

    def values(table: Table, column: Column) -> Weights:
        return edge_values(column, hints, schema.now, _authored(ground, table, column))

    read = [key for tree in trees for key in schema.tables_read(tree)]
    bound = [
        key
        for tree in schema.invariants
        for keys in [schema.tables_read(tree)]
        if set(keys) & set(read)
        for key in keys
    ]
    core, everything = parents_first(schema, read + bound), parents_first(schema, schema.tables)
    blueprint, rng = _blueprint(ground, everything, hints, values), Random(seed)
    while True:
        styles = [_tiny_style(core, everything, read, hints, rng) for _ in range(count)]
        yield legal_ones([draw(blueprint, style, rng) for style in styles], ground, rng)


def _tiny_style(core: list[str], everything: list[str], read: list[str], hints: Hints, rng: Random) -> Style:
    most = rng.choice((2, 3, 4, 5, 6, 8, 10))
    variety = rng.choice(((1, 2), (1, 4), (2, 6), (3, 9)))
    rows = {key: rng.randint(1, most if key in read else 3) if rng.random() > 0.03 else 0 for key in core}
    if hints.counts and rng.random() < 0.3:
        enough = sum(rng.sample(hints.counts, min(len(hints.counts), rng.randint(1, 2))))
        rows |= {
            key: rng.randint(enough, enough + 2 + enough // 2) for key in read if enough > 2 and rng.random() < 0.7
        }
        variety = rng.choice((variety, (enough + 1, 4 * enough + 2)))
    if rng.random() < 0.1:
        # Tables that the reference never reads may still sway an answer.
        rows = {key: rows.get(key, rng.randint(0, 2)) for key in everything}
    return Style(rows, rng.choice((0, 0, 0.1, 0.3)), variety, rng.choice((0, 0.2, 0.5)))


def _realistic_sizes(schema: Schema, order: list[str], rng: Random) -> dict[str, int]:
    is_child = {key: any(foreign.parent != key for foreign in schema.tables[key].foreign_keys) for key in order}
    return {key: rng.randint(14, 22) if is_child[key] or len(order) == 1 else rng.randint(7, 10) for key in order}


def _in_key_order(database: Database, schema: Schema) -> Database:
    def natural(table: Table) -> Callable[[tuple[str | None, ...]], list[tuple[int, str]]]:
        positions = table.positions(table.primary_key)
        return lambda row: [(len(row[position] or ""), row[position] or "") for position in positions]

    return {key: sorted(rows, key=natural(schema.tables[key])) for key, rows in database.items()}


def _blueprint(ground: Ground, keys: list[str], hints: Hints, values: Callable[[Table, Column], Weights]) -> Blueprint:
    schema = ground.schema
    sandbox = Sandbox(schema, AUTHOR_LIMITS)
    pools = {key: pools_of(schema.tables[key], values, sandbox) for key in keys if key not in ground.fixed}
    for key, table_pools in pools.items():
        table = schema.tables[key]
        linked = {name for foreign in table.foreign_keys for name in foreign.columns}
        for column, pool in zip(table.stored, table_pools.pools, strict=True):
            if column.not_null and not pool.weights and column.name not in linked:
                problem = f"No value was found that {key}.{column.name} accepts."
                raise Rejected(
                    Verdict.ERROR, f'{problem} List some under "columns" in domain.json, or add rows in data/.'
                )
    kin: dict[str, str] = {}
    for one, other in hints.compared:
        old, new = kin.get(other, other), kin.get(one, one)
        kin = {name: new if group == old else group for name, group in kin.items()} | {one: new, other: new}
    return Blueprint(schema, pools, ground.fixed, kin)


def _checks(schema: Schema) -> list[exp.Expr]:
    return [check for table in schema.tables.values() for check in table.checks]


def _authored(ground: Ground, table: Table, column: Column) -> list[str]:
    """Some of the author's values. Only the public sample's, since these may be shown."""
    (position,) = table.positions((column.name,))
    rows = ground.authored.get(SAMPLE, {}).get(table.key, ())
    seen = list(dict.fromkeys(cell for row in rows if (cell := row[position]) is not None))
    return Random(column.name).sample(seen, min(len(seen), _AUTHORED_VALUES))
