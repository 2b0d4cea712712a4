"""Whether two expressions on a table's columns mean the same, found by trying them on rows."""

from collections.abc import Iterator, Sequence
from itertools import count, product
from math import prod
from random import Random
from typing import NamedTuple

from sqlglot import exp

from packcore.checks.effects.probes import probes
from packcore.engine import dialects
from packcore.engine.bench import Bench
from packcore.engine.connection import PINNED_FUNCTIONS
from packcore.engine.ddl.lookup import conjuncts, mentioned
from packcore.engine.dialects.postgres.constants import READ_ONCE
from packcore.engine.parsing import parse
from packcore.engine.sandbox import DataError
from packcore.engine.schema import Column, Schema, Table
from packcore.engine.storage import cast_texts
from packcore.engine.writes.counters import Counters, counter_calls
from packcore.engine.writes.draft import ANY_TEXT, Draft
from packcore.engine.writes.keys import is_true
from packcore.engine.writes.reading import selecting
from packcore.pack.sweep import Row

_MOST_ROWS = 4000
_MOST_ERRORS = 200
_VARIED_ROWS = 25
_CLOCK = (exp.CurrentDate, exp.CurrentTimestamp, exp.CurrentTime, exp.Localtimestamp, exp.Localtime)
_CLOCK_FUNCTIONS = PINNED_FUNCTIONS - {"age", "uuidv7"}
_ERROR = "an error"


class Witness(NamedTuple):
    """A row on which the two differ."""

    cells: dict[str, str | None]
    expected: str | None

    def __str__(self) -> str:
        return " and ".join(
            f"{name} IS NULL" if cell is None else f"{name} = {cell if _is_number(cell) else repr(cell)}"
            for name, cell in self.cells.items()
        )


class Meanings:
    """Expressions come as text in the pack's dialect, as a snapshot has them."""

    def __init__(self, table: Table, schema: Schema, bench: Bench) -> None:
        self.table, self.schema = table, schema
        self._draft = Draft(schema, {}, bench, Counters({}), count(), _MOST_ROWS * 50)
        self._errors = 0

    def acceptance(self, expected: Sequence[str], actual: Sequence[str]) -> Iterator[Witness]:
        """For each set of columns that the CHECKs tie together, a row that one side accepts and the other does not."""
        sides = [[part for text in texts for part in conjuncts(self._tree(text))] for texts in (expected, actual)]
        for names in _linked([self._columns(part) for side in sides for part in side]):
            wanted, given = ([part for part in side if self._columns(part) <= names] for side in sides)
            if {part.sql() for part in wanted} != {part.sql() for part in given}:
                witness = self._witness(_accepts(wanted), _accepts(given), ANY_TEXT, are_tests=True)
                if witness:
                    yield witness

    def same_rows(self, expected: str, actual: str) -> bool:
        """Whether two WHERE conditions choose the same."""
        tests = [
            exp.Coalesce(this=exp.paren(self._tree(text)), expressions=[exp.false()]) for text in (expected, actual)
        ]
        return expected == actual or not self._witness(tests[0], tests[1], ANY_TEXT, are_tests=True)

    def same_values(self, expected: str, actual: str, column: Column = ANY_TEXT) -> bool:
        return expected == actual or not self._witness(self._tree(expected), self._tree(actual), column)

    def same_default(self, expected: str, actual: str, column: Column) -> bool:
        return expected == actual or self._default(expected, column) == self._default(actual, column)

    def _default(self, text: str, column: Column) -> tuple[bool, str | None]:
        """The clock is frozen, so whether it is read is told apart from the value."""
        tree, draft = self._tree(text), self._draft
        draft.seeds, draft.counters = count(), Counters({})
        value = draft.resolved(tree) if counter_calls(tree) else tree
        return _reads_clock(dialects.translate(selecting([value]), self.schema)), draft.value(value, column)

    def _witness(self, expected: exp.Expr, actual: exp.Expr, into: Column, are_tests: bool = False) -> Witness | None:
        columns = [column for column in self.table.stored if column.name in self._columns(expected, actual)]
        pools = [self._pool(column, [expected, actual]) for column in columns]
        parts, types = [expected, actual], [into, into]

        def tried(combinations: list[Row]) -> Iterator[tuple[Row, Row]]:
            self._errors = 0
            for cells, values in zip(combinations, self._values(combinations, columns, parts, types), strict=True):
                yield cells, tuple(str(v != _ERROR and is_true(v)) for v in values) if are_tests else values

        outcomes = list(tried(_combinations(pools)))
        if prod(map(len, pools)) > _MOST_ROWS:
            # Chance seldom gets past all other conditions, so rows that did are varied one column at a time.
            passing = [cells for cells, values in outcomes if "True" in values or not are_tests][:_VARIED_ROWS]
            varied = [(*r[:at], cell, *r[at + 1 :]) for r in passing for at, pool in enumerate(pools) for cell in pool]
            outcomes += tried(varied[: _MOST_ROWS * 5])
        names = [column.name for column in columns]
        for cells, (wanted, given) in outcomes:
            if wanted != given:
                return Witness(dict(zip(names, cells, strict=True)), wanted)
        return None

    def _values(self, some: list[Row], columns: list[Column], parts: list[exp.Expr], types: list[Column]) -> list[Row]:
        """A row that raises an error stops the query, so it is found by halving."""
        places = {column.name: place for place, column in enumerate(columns)}
        rows = [tuple(row[places[c.name]] if c.name in places else None for c in self.table.stored) for row in some]
        try:
            return self._draft.over(rows, self.table, parts, types)
        except DataError:
            self._errors += 1
        if len(some) == 1 and len(parts) > 1:
            return [tuple(self._values(some, columns, [part], types[:1])[0][0] for part in parts)]
        if len(some) == 1 or self._errors > _MOST_ERRORS:
            return [(_ERROR,) * len(parts)] * len(some)
        halves = some[: len(some) // 2], some[len(some) // 2 :]
        return [values for half in halves for values in self._values(half, columns, parts, types)]

    def _pool(self, column: Column, trees: list[exp.Expr]) -> list[str | None]:
        self._draft.bench.hold(self.schema, {}, [])
        stored = self._draft.bench.select(cast_texts(probes(column, trees, self.schema.now), column)).rows
        fitting = [cell for (cell,) in stored if cell is not None and len(cell) <= (column.length or len(cell))]
        return [*dict.fromkeys(fitting), *([] if column.not_null and fitting else [None])]

    def _columns(self, *trees: exp.Expr) -> set[str]:
        """The stored columns that the trees depend on."""
        names = mentioned(*trees) & self.table.columns.keys()
        computed = [tree for name in names if (tree := self.table.columns[name].computed)]
        return names | mentioned(*computed)

    def _tree(self, text: str) -> exp.Expr:
        (statement,) = parse(f"SELECT {text}", self.schema.dialect)
        tree: exp.Expr = statement.tree.expressions[0].pop()
        return tree


def _reads_clock(translated: exp.Expr) -> bool:
    """Anew for each row. PostgreSQL reads a constant such as 'now' only once, when the table is made."""
    nodes = translated.walk(prune=lambda node: READ_ONCE in node.meta)
    return any(
        isinstance(node, _CLOCK) or (isinstance(node, exp.Anonymous) and node.name.lower() in _CLOCK_FUNCTIONS)
        for node in nodes
        if READ_ONCE not in node.meta
    )


def _accepts(conditions: list[exp.Expr]) -> exp.Expr:
    """A CHECK lets a row in unless it is false."""
    return exp.Coalesce(this=exp.paren(exp.and_(*conditions)), expressions=[exp.true()]) if conditions else exp.true()


def _linked(sets: list[set[str]]) -> list[set[str]]:
    """
    >>> [sorted(names) for names in _linked([{"a"}, {"b", "c"}, {"d"}, {"a", "b"}])]
    [['d'], ['a', 'b', 'c']]
    """
    groups: list[set[str]] = []
    for names in sets:
        joined = [group for group in groups if group & names or group == names]
        groups = [*(group for group in groups if group not in joined), names.union(*joined)]
    return groups


def _combinations(pools: list[list[str | None]]) -> list[Row]:
    if prod(map(len, pools)) <= _MOST_ROWS:
        return list(product(*pools))
    rng = Random(0)
    # The first values of a pool are the plainest, and the likeliest to satisfy an equation.
    return [tuple(rng.choice(pool[: 4 if number % 4 == 0 else None]) for pool in pools) for number in range(_MOST_ROWS)]


def _is_number(cell: str) -> bool:
    return cell.removeprefix("-").replace(".", "", 1).isdigit()
