"""Candidate databases for a script: ones on which it has something to do."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from sqlglot import exp

from packcore.checks.shrink import without_orphans
from packcore.engine.ddl.lookup import table_in
from packcore.engine.schema import Schema, Table
from packcore.engine.writes import WRITES
from packcore.engine.writes.insert import listed_columns
from packcore.materialize.drawing import nursery, samples
from packcore.materialize.drawing.repair import legal_ones
from packcore.materialize.ground import Ground
from packcore.pack.sweep import Database

_PART_ROWS = 14
_PARTS_A_DRAWN = 5


def drawn_for(
    trees: Sequence[exp.Expr], ground: Ground, after: Schema, seed: int, count: int
) -> Iterator[list[Database]]:
    """Rounds of about `count`, without end. `after` is the schema that the trees are written for.

    Most are generated around the trees' literals: with the children of the tables that are written, for cascades, and
    without, since children also stand in a DELETE's way. The rest are parts of the sample, whose ids a task may name.
    """
    schema, rng = ground.schema, Random(seed)
    aimed = [*trees, *(hint for tree in trees for hint in _wanted_rows(tree, after))]
    aimed += [view.query for key, view in after.views.items() if key not in schema.views]
    if not any(map(schema.tables_read, aimed)):
        aimed += [exp.select("*").from_(table.reference) for table in schema.tables.values()]
    children = [exp.select("*").from_(child.reference) for child in _children(trees, schema)]
    streams = [
        nursery.tiny(ground, aimed, seed, count // 2),
        nursery.tiny(ground, aimed + children, seed + 1, count // 2),
    ]
    named = {literal.name for tree in trees for literal in tree.find_all(exp.Literal)}
    while True:
        parts = [_part(samples.pack_sample(ground), named, ground, rng) for _ in range(count // _PARTS_A_DRAWN)]
        found = [database for stream in streams for some in islice(stream, 1) for database in some]
        found += legal_ones(parts, ground, rng)
        rng.shuffle(found)
        yield found


def _part(sample: Database, named: set[str], ground: Ground, rng: Random) -> Database:
    part, share = dict(ground.fixed), rng.uniform(0.5, 0.9)
    for key, rows in sample.items():
        if key not in part:
            keys = ground.schema.tables[key].positions(ground.schema.tables[key].primary_key)
            chance = min(share, _PART_ROWS / len(rows))
            part[key] = [row for row in rows if rng.random() < (0.9 if any(row[p] in named for p in keys) else chance)]
    return without_orphans({key: part[key] for key in sample if key in part}, ground.schema)


def _children(trees: Sequence[exp.Expr], schema: Schema) -> list[Table]:
    targets = [
        write.this for tree in trees for write in tree.find_all(*WRITES) if write.this and write.this.find(exp.Table)
    ]
    tables = [table for target in targets if isinstance(table := schema.find(table_in(target)), Table)]
    written = len(tables)
    for table in tables:
        tables += [child for child, _ in schema.children(table) if child not in tables]
    return list(dict.fromkeys(tables[written:]))


def _wanted_rows(tree: exp.Expr, schema: Schema) -> Iterator[exp.Expr]:
    """Queries for the rows that a written literal needs: its parent, and for an upsert, the row that it meets."""
    for write in tree.find_all(exp.Insert, exp.Update):
        table = schema.find(table_in(write.this)) if write.this and write.this.find(exp.Table) else None
        for name, value in _literals(write, table) if isinstance(table, Table) else ():
            assert isinstance(table, Table)
            places = [
                (schema.tables[k.parent], k.targets[k.columns.index(name)])
                for k in table.foreign_keys
                if name in k.columns
            ]
            places += (
                [(table, name)] if isinstance(write, exp.Insert) and any(name in key for key in table.keys) else []
            )
            for owner, column in places:
                yield (
                    exp.select("*").from_(owner.reference).where(exp.column(owner.columns[column].identifier).eq(value))
                )


def _literals(write: exp.Expr, table: Table) -> Iterator[tuple[str, exp.Literal]]:
    if isinstance(write, exp.Insert) and write.expression:
        names = [name.name.lower() for name in listed_columns(write)] or list(table.columns)
        rows = write.expression.expressions if isinstance(write.expression, exp.Values) else [write.expression]
        pairs = [pair for row in rows for pair in zip(names, row.expressions, strict=False)]
    else:
        pairs = [(equation.this.name.lower(), equation.expression) for equation in write.expressions if equation.this]
    return ((name, value) for name, value in pairs if isinstance(value, exp.Literal))
