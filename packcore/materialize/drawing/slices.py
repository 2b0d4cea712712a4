"""A few of the author's own rows that belong together. Their values fit each other as drawn ones may not."""

from collections import defaultdict
from random import Random

from packcore.engine.row_links import RowId, row_links
from packcore.engine.schema import Schema
from packcore.pack.sweep import Database


class Slicer:
    def __init__(self, database: Database, schema: Schema, fixed: Database) -> None:
        self.database, self.fixed = database, fixed
        self.parents: dict[RowId, list[RowId]] = defaultdict(list)
        self.children: dict[RowId, list[RowId]] = defaultdict(list)
        for child, _, parent in row_links(database, schema):
            self.parents[child].append(parent)
            self.children[parent].append(child)

    def slice(self, keys: list[str], steps: int, rng: Random) -> Database:
        """A walk among these tables' rows, mostly from a row to a child of its own or of its parent."""
        starts = [key for key in keys if key in self.database]
        chosen: dict[RowId, None] = {}
        for _ in range(steps if starts else 0):
            near = self.children.get(rng.choice(list(chosen))) if chosen and rng.random() < 0.7 else None
            row = rng.choice(near) if near else None
            if row is None or row[0] not in starts:
                key = rng.choice(starts)
                row = (key, rng.randrange(len(self.database[key])))
            pending = [row]
            while pending:
                if (row := pending.pop()) not in chosen:
                    chosen[row] = None
                    pending += self.parents.get(row, ())
        sliced: Database = defaultdict(list)
        for key, number in sorted(chosen):
            sliced[key].append(self.database[key][number])
        return dict(sliced) | self.fixed
