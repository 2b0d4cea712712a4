"""The values that each column may take. DuckDB tries every candidate against the column's type and its CHECKs."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product
from math import prod
from random import Random

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.query import query_of
from packcore.engine.sandbox import Sandbox
from packcore.engine.schema import Column, Table
from packcore.materialize.edges import Weights
from packcore.pack.sweep import Row

_MOST_COMBINATIONS = 6000


@dataclass(frozen=True)
class Pool:
    weights: Weights

    @cached_property
    def _population(self) -> tuple[list[str], list[float]]:
        return list(self.weights), list(accumulate(self.weights.values()))

    def draw(self, rng: Random, count: int) -> list[str]:
        values, cumulative = self._population
        return rng.choices(values, cum_weights=cumulative, k=count) if values else []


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


def pools_of(table: Table, candidates: Callable[[Table, Column], Weights], sandbox: Sandbox) -> TablePools:
    """A CHECK on a foreign key cannot be tried here, since its values come from other rows. `repair` sees to it."""
    pools = [_fitting(column, candidates(table, column), sandbox) for column in table.stored]
    bonds = []
    for names, checks in sorted(_check_groups(table), key=lambda group: len(group[0])):
        positions = tuple(table.positions(names))
        legal = _passing(table, names, checks, [pools[position] for position in positions], sandbox)
        if len(names) == 1:
            weights = pools[positions[0]].weights
            pools[positions[0]] = Pool({value: weights.get(value, 1) for (value,) in legal if value is not None})
        elif legal:
            bonds.append(Bond(positions, legal))
    return TablePools(pools, bonds)


def _fitting(column: Column, candidates: Weights, sandbox: Sandbox) -> Pool:
    """Each value that the type can hold, spelt as the engine spells it, so that equal values are equal texts."""
    texts = exp.Literal.string(json.dumps(list(candidates))).sql(dialects.NATIVE)
    cast = f"TRY_CAST(unnest(from_json({texts}, '[\"VARCHAR\"]')) AS {column.storage.partition(' COLLATE ')[0]})"
    weights: Weights = {}
    for (value,), weight in zip(sandbox.execute(f"SELECT {cast}::VARCHAR").rows, candidates.values(), strict=True):
        if value is not None and len(value) <= (column.length or len(value)):
            weights[value] = weights.get(value, 0) + weight
    return Pool(weights)


def _check_groups(table: Table) -> list[tuple[tuple[str, ...], list[exp.Expr]]]:
    """Conditions on one column, by column; and those on several, joined wherever they share one."""
    free = {column.name for column in table.stored} - {name for key in table.foreign_keys for name in key.columns}
    groups: list[tuple[set[str], list[exp.Expr]]] = []
    for condition in (part for check in table.checks for part in _conjuncts(check)):
        names = {column.name.lower() for column in condition.find_all(exp.Column)}
        if names and names <= free:
            joined = [g for g in groups if g[0] == names or (g[0] & names and len(names) > 1 and len(g[0]) > 1)]
            groups = [group for group in groups if group not in joined]
            groups.append((names.union(*(g[0] for g in joined)), [condition, *(c for g in joined for c in g[1])]))
    return [(tuple(sorted(names)), conditions) for names, conditions in groups]


def _conjuncts(condition: exp.Expr) -> Iterator[exp.Expr]:
    inner = condition.unnest()
    yield from inner.flatten() if isinstance(inner, exp.And) else [inner]


def _passing(
    table: Table, names: tuple[str, ...], checks: list[exp.Expr], pools: list[Pool], sandbox: Sandbox
) -> dict[Row, None]:
    positions = table.positions(names)
    blank: list[str | None] = [None] * len(table.stored)
    rows = []
    for combination in _combinations(pools, [not table.columns[name].not_null for name in names]):
        for position, value in zip(positions, combination, strict=True):
            blank[position] = value
        rows.append(tuple(blank))
    sandbox.fill({table.key: rows}, [table.key])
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
    return list(dict.fromkeys(zip(*drawn, strict=False)))


def _solve(equation: exp.EQ, table: Table, sandbox: Sandbox) -> None:
    """Chance never satisfies `total = price * quantity`, so the lone column is computed."""
    for lone, other in ((equation.left, equation.right), (equation.right, equation.left)):
        if isinstance(lone, exp.Column):
            value = exp.TryCast(this=other.copy(), to=table.columns[lone.name.lower()].declared.copy())
            update = exp.Update(this=table.reference.copy(), expressions=[exp.EQ(this=lone.copy(), expression=value)])
            sandbox.execute(query_of(update, sandbox.schema).sql)
            return
