"""Many tiny databases of one schema, and a query's result on each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from packcore.engine import storage
from packcore.engine.connection import only_optimizers
from packcore.engine.lateral import NUMBER, body_of, lateral, stacked
from packcore.engine.limits import Limits
from packcore.engine.query import Query
from packcore.engine.result import Result
from packcore.engine.sandbox import DataError, Instance, Outcome, Sandbox
from packcore.engine.schema import Schema
from packcore.pack.sweep import Database
from packcore.verdict import Rejected

_MOST_ROWS = 500_000
_WORTH_BATCHING = 3
_FILLS_A_SANDBOX_COSTS, _MOST_REGULARS = 12, 4
_OPTIMIZERS = ("cte_inlining", "deliminator", "filter_pushdown", "join_order", "unused_columns")
"""On tiny databases, the others cost more time than they save."""


@lru_cache(maxsize=2)
def scratch(schema: Schema, limits: Limits) -> Sandbox:
    """A sandbox for whoever needs one: fill it before each use."""
    return Sandbox(schema, limits)


class Batch:
    def __init__(self, databases: Sequence[Database], schema: Schema, limits: Limits) -> None:
        self.databases = databases
        self.schema = schema
        self.limits = limits

    def plain(self, query: Query, number: int) -> Outcome:
        sandbox = _regulars(self).sandbox(number)
        sandbox.fill(self.databases[number], self.schema.tables_read(query.tree))
        return sandbox.attempt(query)

    def outcomes(self, query: Query, span: range | None = None) -> Iterator[Outcome]:
        """By database, in one query where that works. Rows come in no order, and DuckDB may get them wrong."""
        span = range(len(self.databases)) if span is None else span
        body = body_of(query, self.schema, span) if len(span) > _WORTH_BATCHING else None
        return self._batched(query, body, span) if body else (self.plain(query, number) for number in span)

    def fingerprint(self, query: Query, types: Sequence[str]) -> int | None:
        """One number for all that the query returns on all databases, or None if the batched query cannot run."""
        body = body_of(query, self.schema)
        if body is None:
            return None
        names = [f"c{position}" for position in range(len(types))]
        # Text is hashed as bytes, since `hash` would follow its collation.
        cells = [f"encode({name})" if type == "VARCHAR" else name for name, type in zip(names, types, strict=True)]
        projection = f"coalesce(sum(hash(hash({NUMBER}, {', '.join(cells)}))), 0)"
        try:
            sql = lateral(body, range(len(self.databases)), projection, f"({', '.join(names)})")
            return int(self._stack.select(sql).rows[0][0])
        except Rejected:
            return None

    def _batched(self, query: Query, body: str, span: range) -> Iterator[Outcome]:
        try:
            found = self._stack.select(lateral(body, span, f'"the batch".{NUMBER}, "the answer".*'), _MOST_ROWS)
        except Rejected as rejected:
            # One database's error stops the batch: halving finds it. Any other failure would only repeat.
            if isinstance(rejected, DataError):
                yield from self.outcomes(query, span[: len(span) // 2])
                yield from self.outcomes(query, span[len(span) // 2 :])
            else:
                yield from (self.plain(query, number) for number in span)
            return
        rows: dict[int, list[tuple[object, ...]]] = {number: [] for number in span}
        for row in found.rows:
            rows[row[0]].append(row[1:])
        columns, types = found.columns[1:], found.types[1:]
        yield from (Result(columns, types, own) for own in rows.values())

    @cached_property
    def _stack(self) -> Instance:
        """It has no table under its real name, so a query that slips past the wrapper fails, and is run plainly."""
        instance = Instance(self.schema, self.limits, only_optimizers(_OPTIMIZERS))
        for statement in storage.types_and_sequences(self.schema):
            instance.execute(statement)
        for key, table in self.schema.tables.items():
            instance.execute(storage.create_table(table, self.schema, stacked(table), f"{NUMBER} INTEGER"))
            if rows := [(str(n), *row) for n, database in enumerate(self.databases) for row in database.get(key, ())]:
                instance.execute(storage.insert_rows(stacked(table), rows))
        return instance


class _Regulars:
    """A class fails on the same few databases again and again. Those get sandboxes of their own, and stay loaded."""

    def __init__(self, batch: Batch) -> None:
        self._given = batch.schema, batch.limits
        self._visits = Counter[int]()
        self._own: dict[int, Sandbox] = {}

    def sandbox(self, number: int) -> Sandbox:
        self._visits[number] += 1
        if self._visits[number] == _FILLS_A_SANDBOX_COSTS and len(self._own) < _MOST_REGULARS:
            self._own[number] = Sandbox(*self._given)
        return self._own.get(number) or scratch(*self._given)


_regulars = lru_cache(maxsize=1)(_Regulars)
"""Only the batch in use has any, for the sake of memory."""
