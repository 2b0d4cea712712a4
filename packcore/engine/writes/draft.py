"""A database in the middle of one statement."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from sqlglot import exp

from packcore.engine import storage
from packcore.engine.bench import Bench
from packcore.engine.result import Result
from packcore.engine.schema import Column, Schema, Table, quoted
from packcore.engine.writes.counters import Counters, counter_calls
from packcore.engine.writes.reading import (
    PLACE,
    Reading,
    assigned,
    known_as,
    numbered,
    selecting,
    stand_in,
    with_tables,
)
from packcore.pack.sweep import Database, Row

Edit = tuple[Row | None, Row | None]
"""A row before and after. An added row has no first, and a deleted one no second."""

ANY_TEXT = Column(exp.to_identifier("text"), exp.DataType.build("TEXT"), "VARCHAR")


@dataclass
class Draft:
    schema: Schema
    before: Database
    """What the statement's queries read."""
    bench: Bench
    counters: Counters
    seeds: Iterator[int]
    """Each volatile query takes the next, so that runs repeat, and yet two statements draw two UUIDs."""
    most_rows: int
    """In one table."""
    rows: Database = field(init=False)
    lent: Database = field(default_factory=dict)
    """What the statement's writing WITH queries returned."""
    edits: list[tuple[Table, list[Edit]]] = field(default_factory=list)
    """Those whose foreign keys are yet to be seen to."""

    def __post_init__(self) -> None:
        self.rows = dict(self.before)

    def result(self, reading: Reading, lent: Database | None = None) -> Result:
        if reading.constant:
            return reading.constant
        lent = self.lent | (lent or {})
        lead = self._prepared(reading, lent)
        if reading.is_volatile:
            self.bench.seed(next(self.seeds))
        result = self.bench.select(_under(lead, reading.sql), self.most_rows, lead)
        if not reading.query.is_volatile and not reading.query.tree.find(exp.Table):
            reading.constant = result
        return result

    def read(self, reading: Reading, lent: Database | None = None) -> list[Row]:
        return list(self.result(reading, lent).rows)

    def shape(self, reading: Reading, lent: Database | None = None) -> Result:
        """A query's own columns, before they are stored."""
        lead = self._prepared(reading, self.lent | (lent or {}))
        return self.bench.shape(_under(lead, reading.bare_sql), lead)

    def over(self, rows: Sequence[Row], table: Table, values: Sequence[exp.Expr], into: Sequence[Column]) -> list[Row]:
        """Expressions on a table's columns, for each of these rows."""
        reading = _over(table, self.schema, _Same(values), _Same(into))
        return self.read(reading, {stand_in(table, "rows").key: numbered(rows)})

    def defaults(self, column: Column, table: Table, count: int) -> list[str | None]:
        default = column.default
        if column.counter:
            return [str(self.counters.draw(column.counter)) for _ in range(count)]
        if default is None or not count:
            return [None] * count
        if counter_calls(default):
            return [self.value(self.resolved(default), column) for _ in range(count)]
        reading = _default(table, column.name, self.schema)
        if reading.query.is_volatile:
            return [cell for (cell,) in self.over([(None,) * len(table.stored)] * count, table, [default], [column])]
        return [self.read(reading)[0][0]] * count

    def value(self, expression: exp.Expr, column: Column) -> str | None:
        tree = selecting([assigned(expression, column, self.schema)])
        return self.read(Reading(tree, self.schema, [column]))[0][0]

    def resolved(self, tree: exp.Expr) -> exp.Expr:
        """A copy in which each call of a sequence function is made, once, and replaced by its value."""
        holder = exp.Paren(this=tree.copy())
        for call in counter_calls(holder):
            if call.name.lower() == "nextval" and _is_called_by_row(call):
                continue
            argument = self.value(call.expressions[1], ANY_TEXT) if call.expressions[1:] else None
            number = int(argument) if argument and argument.lstrip("-").isdigit() else None
            qualified = call.parent if isinstance(call.parent, exp.Dot) else call
            qualified.replace(self.counters.called(call, self.schema, number))
        resolved: exp.Expr = holder.this.pop()
        return resolved

    def _prepared(self, reading: Reading, lent: Database) -> str:
        """Loads the tables that a query reads, and returns a WITH clause for those that it is lent."""
        self.bench.hold(self.schema, self.before, [key for key in reading.tables if key not in lent])
        tables = [reading.schema.tables[key] for key in reading.tables if key in lent]
        queries = [
            f"{quoted(table.reference.name)} AS ({storage.rows_as_query(table, lent[table.key], self.schema)})"
            for table in tables
        ]
        return f"WITH {', '.join(queries)} " if queries else ""


class _Same(tuple[object, ...]):
    """A cache key that goes by its items' identity, since trees that differ may compare equal."""

    def __hash__(self) -> int:
        return hash(tuple(map(id, self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and list(map(id, self)) == list(map(id, other))


@lru_cache(maxsize=128)
def _over(table: Table, schema: Schema, values: Sequence[exp.Expr], into: Sequence[Column]) -> Reading:
    rows = stand_in(table, "rows")
    tree = selecting(values).from_(known_as(rows, table.reference.this)).order_by(exp.column(PLACE))
    return Reading(tree, with_tables(schema, rows), into)


@lru_cache(maxsize=128)
def _default(table: Table, name: str, schema: Schema) -> Reading:
    column = table.columns[name]
    return Reading(selecting([assigned(column.default or exp.null(), column, schema)]), schema, [column])


def _is_called_by_row(call: exp.Expr) -> bool:
    select = call.find_ancestor(exp.Select, exp.Update, exp.OnConflict, exp.Merge)
    return select is not None and (not isinstance(select, exp.Select) or bool(select.args.get("from_")))


def _under(lead: str, sql: str) -> str:
    return f"SELECT * FROM ({sql}\n)" if lead else sql
