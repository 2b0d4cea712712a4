"""The values that each column may take. DuckDB tries every candidate against the column's type and its CHECKs."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, product
from math import inf, prod
from random import Random
from typing import Any

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.ddl.lookup import conjuncts, mentioned
from packcore.engine.query import query_of
from packcore.engine.sandbox import Sandbox
from packcore.engine.schema import Column, Table, quoted
from packcore.engine.storage import insert_rows
from packcore.materialize.drawing.edges import Weights
from packcore.materialize.drawing.families import Family, family_of
from packcore.pack.sweep import Database, Row
from packcore.verdict import Rejected

_MOST_COMBINATIONS = 3000
_AUTHORED_VALUES = 40
_AIM = 5
_ORDERS: dict[Family, Callable[[str], Any]] = {
    Family.INTEGER: float,
    Family.FRACTION: float,
    Family.DATE: str,
    Family.TIMESTAMP: str,
}


@dataclass(frozen=True)
class ColumnOffer:
    """Candidates for one column."""

    weights: Weights
    filters: Sequence[exp.Expr] = ()
    """Conditions on the column that values should often pass."""
    turns: Sequence[str] = ()
    """If any, the values of the first row, the second and so on. Each is also among the weights."""


@dataclass(frozen=True)
class Pool:
    weights: Weights
    turns: Sequence[str | None] = ()
    aimed: "Pool | None" = None
    """The same values, weighted towards those that pass the task's conditions."""
    ascending: Sequence[str] = ()
    """For numbers and moments, the values in their order."""

    @cached_property
    def _population(self) -> tuple[list[str], list[float]]:
        return list(self.weights), list(accumulate(self.weights.values()))

    def draw(self, rng: Random, count: int) -> list[str]:
        values, cumulative = self._population
        return rng.choices(values, cum_weights=cumulative, k=count) if values else []

    def run(self, rng: Random, count: int) -> list[str]:
        """Neighbours, such as consecutive ids or days."""
        if not self.ascending:
            return self.draw(rng, count)
        start = max(0, self.ascending.index(self.draw(rng, 1)[0]) - rng.randrange(count))
        return list(self.ascending[start : start + count])

    def streak(self, rng: Random, count: int) -> list[str]:
        """Whole numbers or days in a row, perhaps with one left out or repeated. None if the column has no such."""
        if not self._streaks:
            return []
        (value,) = self.draw(rng, 1)
        streak = next((s for s in self._streaks if value in s and len(s) >= count), max(self._streaks, key=len))
        if "1" in streak and rng.random() < 0.6:
            start = streak.index("1")
        else:
            start = streak.index(value) - rng.randrange(count) if value in streak else rng.randrange(len(streak))
        values = streak[max(0, min(start, len(streak) - count - 1)) :][: count + 1]
        place, flaw = rng.randrange(len(values)), rng.random()
        if flaw < 0.25:
            del values[place]
        elif flaw < 0.4:
            values.insert(place, values[place])
        return values

    @cached_property
    def _streaks(self) -> list[list[str]]:
        steps = {step: value for value in self.ascending if (step := _step_of(value)) is not None}
        streaks = groupby(enumerate(steps), lambda pair: pair[1] - pair[0])
        return [streak for _, pairs in streaks if len(streak := [steps[step] for _, step in pairs]) > 2]


def _step_of(value: str) -> int | None:
    """
    >>> [_step_of(value) for value in ("-3", "2.50", "0001-01-02", "0001-01-02 00:00:00", "0001-01-02 09:30:00")]
    [-3, None, 2, 2, None]
    """
    if day := re.fullmatch(r"(\d{4}-\d\d-\d\d)( 00:00:00(\+00)?)?", value):
        return date.fromisoformat(day[1]).toordinal()
    return int(value) if re.fullmatch(r"-?\d+", value) else None


@dataclass(frozen=True)
class Bond:
    """Columns that a CHECK ties together, with combinations of their values that pass it."""

    positions: tuple[int, ...]
    legal: dict[Row, None]

    @cached_property
    def combinations(self) -> list[Row]:
        return list(self.legal)


@dataclass(frozen=True)
class TablePools:
    pools: list[Pool]
    """One for each stored column."""
    bonds: list[Bond]


def authored_values(databases: Sequence[Database], table: Table, column: Column) -> list[str]:
    (position,) = table.positions((column.name,))
    rows = (row for database in databases for row in database.get(table.key, ()))
    seen = list(dict.fromkeys(cell for row in rows if (cell := row[position]) is not None))
    return Random(column.name).sample(seen, min(len(seen), _AUTHORED_VALUES))


def pools_of(table: Table, offer: Callable[[Table, Column], ColumnOffer], sandbox: Sandbox) -> TablePools:
    """A CHECK on a foreign key cannot be tried here, since its values come from other rows. `repair` sees to it."""
    offers = [offer(table, column) for column in table.stored]
    pools = [_fitting(column, offered, sandbox) for column, offered in zip(table.stored, offers, strict=True)]
    bonds = []
    for names, checks in sorted(_check_groups(table), key=lambda group: len(group[0])):
        positions = tuple(table.positions(names))
        legal = _passing(table, names, checks, [pools[position] for position in positions], sandbox)
        if len(names) == 1:
            pool = pools[positions[0]]
            weights = {value: pool.weights.get(value, 1) for (value,) in legal if value is not None}
            turns = [value if value in weights else None for value in pool.turns]
            pools[positions[0]] = Pool(weights, turns, None, [value for value in pool.ascending if value in weights])
        elif legal:
            bonds.append(Bond(positions, legal))
    for position, offered in enumerate(offers):
        if offered.filters and pools[position].weights:
            with suppress(Rejected):  # the conditions may be on a namesake of another type
                aimed = _aimed(table, position, pools[position], offered.filters, sandbox)
                pools[position] = replace(pools[position], aimed=aimed)
    return TablePools(pools, bonds)


def _fitting(column: Column, offer: ColumnOffer, sandbox: Sandbox) -> Pool:
    """Each value that the type can hold, spelt as the engine spells it, so that equal values are equal texts."""
    storage, _, collation = column.storage.partition(" COLLATE ")
    values = _stored_as(storage, tuple(offer.weights), sandbox)
    weights: Weights = {}
    spelt: dict[str, str] = {}
    firsts: dict[str, str] = {}
    longest, is_caseless = column.length or inf, "NOCASE" in collation.upper()
    for value, (text, weight) in zip(values, offer.weights.items(), strict=True):
        if value is not None and len(value) <= longest:
            # Of texts that a collation takes for equal, which one a query shows is anyone's guess.
            spelt[text] = firsts.setdefault(value.casefold(), value) if is_caseless else value
            weights[spelt[text]] = weights.get(spelt[text], 0) + weight
    order = _ORDERS.get(family_of(column))
    return Pool(weights, [spelt.get(text) for text in offer.turns], None, sorted(weights, key=order) if order else ())


@lru_cache(maxsize=64)
def _stored_as(storage: str, texts: tuple[str, ...], sandbox: Sandbox) -> list[str | None]:
    """Most columns of a wide schema have one of a few types, and are offered the same values."""
    listed = exp.Literal.string(json.dumps(texts)).sql(dialects.NATIVE)
    cast = f"TRY_CAST(unnest(from_json({listed}, '[\"VARCHAR\"]')) AS {storage})"
    return [value for (value,) in sandbox.execute(f"SELECT {cast}::VARCHAR").rows]


def _hold(table: Table, names: Sequence[str], rows: Sequence[Row], sandbox: Sandbox) -> None:
    """Makes the table hold these values in these columns."""
    target = f"{table.sql_name} ({', '.join(map(quoted, names))})"
    sandbox.execute(f"DELETE FROM {table.sql_name}; {insert_rows(target, rows) if rows else ''}")


def _aimed(table: Table, position: int, pool: Pool, filters: Sequence[exp.Expr], sandbox: Sandbox) -> Pool:
    """Values that pass the same conditions form a class, which is the likelier the more of them it passes."""
    column = table.stored[position]
    cell = exp.column(column.identifier)
    tests = [test.transform(lambda node: cell.copy() if isinstance(node, exp.Column) else node) for test in filters]
    _hold(table, [column.name], [(value,) for value in pool.weights], sandbox)
    passed = sandbox.execute(query_of(exp.select(*tests).from_(table.reference), sandbox.schema).sql).rows
    classes: dict[tuple[bool, ...], Weights] = defaultdict(dict)
    for (value, weight), marks in zip(pool.weights.items(), passed, strict=True):
        classes[tuple(map(bool, marks))][value] = weight
    weights: Weights = {}
    for marks, members in classes.items():
        share = _AIM ** min(sum(marks), 3) / sum(members.values())
        weights |= {value: share * weight for value, weight in members.items()}
    return Pool(weights)


def _check_groups(table: Table) -> list[tuple[tuple[str, ...], list[exp.Expr]]]:
    """Conditions on one column, by column; and those on several, joined wherever they share one."""
    free = {column.name for column in table.stored} - {name for key in table.foreign_keys for name in key.columns}
    groups: list[tuple[set[str], list[exp.Expr]]] = []
    for condition in (part for check in table.checks for part in conjuncts(check)):
        names = mentioned(condition)
        if names and names <= free:
            joined = [g for g in groups if g[0] == names or (g[0] & names and len(names) > 1 and len(g[0]) > 1)]
            groups = [group for group in groups if group not in joined]
            groups.append((names.union(*(g[0] for g in joined)), [condition, *(c for g in joined for c in g[1])]))
    return [(tuple(sorted(names)), conditions) for names, conditions in groups]


def _passing(
    table: Table, names: tuple[str, ...], checks: list[exp.Expr], pools: list[Pool], sandbox: Sandbox
) -> dict[Row, None]:
    _hold(table, names, _combinations(pools, [not table.columns[name].not_null for name in names]), sandbox)
    for check in checks:
        if isinstance(check, exp.EQ) and len(names) > 1:
            _solve(check, table, sandbox)
    cells = [exp.column(table.columns[name].identifier) for name in names]
    passes = exp.and_(*(exp.Coalesce(this=exp.paren(check), expressions=[exp.true()]) for check in checks))
    query = query_of(exp.select(*cells).from_(table.reference).where(passes), sandbox.schema)
    return dict.fromkeys(sandbox.execute(f"SELECT COLUMNS(*)::VARCHAR FROM ({query.sql})").rows)


def _combinations(pools: list[Pool], nullable: list[bool]) -> list[Row]:
    choices: list[list[str | None]] = [
        [*pool.weights, *[None] * null] for pool, null in zip(pools, nullable, strict=True)
    ]
    if prod(map(len, choices)) <= _MOST_COMBINATIONS:
        return list(product(*choices))
    rng = Random(0)
    drawn = [
        [None if null and rng.random() < 0.2 else value for value in pool.draw(rng, _MOST_COMBINATIONS)]
        for pool, null in zip(pools, nullable, strict=True)
    ]
    in_turn = zip(*(pool.turns for pool in pools), strict=False)
    return list(dict.fromkeys([*(row for row in in_turn if None not in row), *zip(*drawn, strict=False)]))


def _solve(equation: exp.EQ, table: Table, sandbox: Sandbox) -> None:
    """Chance never satisfies `total = price * quantity`, so the lone column is computed."""
    for lone, other in ((equation.left, equation.right), (equation.right, equation.left)):
        if isinstance(lone, exp.Column):
            value = exp.TryCast(this=other.copy(), to=table.columns[lone.name.lower()].declared.copy())
            update = exp.Update(this=table.reference.copy(), expressions=[exp.EQ(this=lone.copy(), expression=value)])
            sandbox.execute(query_of(update, sandbox.schema).sql)
            return
