"""Which rows of a database refer to which."""

from collections.abc import Iterator

from packcore.engine.schema import ForeignKey, Schema
from packcore.pack.sweep import Database

RowId = tuple[str, int]
"""A table's key, and a place among its rows."""


def row_links(database: Database, schema: Schema) -> Iterator[tuple[RowId, ForeignKey, RowId]]:
    """Each row with a foreign key of its table, and the row that it refers to by that key."""
    for key, rows in database.items():
        for foreign in schema.tables[key].foreign_keys:
            own = schema.tables[key].positions(foreign.columns)
            targets = schema.tables[foreign.parent].positions(foreign.targets)
            parents = {tuple(row[p] for p in targets): n for n, row in enumerate(database.get(foreign.parent, ()))}
            for number, row in enumerate(rows):
                values = tuple(row[position] for position in own)
                if None not in values and values in parents:
                    yield (key, number), foreign, (foreign.parent, parents[values])
