"""An invariant says only that a database is illegal. Its remedy says which rows are at fault, and what mends them."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.batch import scratch
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.query import Query, query_of
from packcore.engine.schema import Column, Schema, Table
from packcore.materialize.sources import table_of, tables_of
from packcore.verdict import Rejected

_UNEQUAL = (exp.NEQ, exp.NullSafeNEQ)


class Remedy(NamedTuple):
    query: Query
    """For each fault, as text: the cells that find its rows, and then the value that mends it, if there is one."""
    table: str
    positions: list[int]
    target: int | None
    """The column that takes that value. With none, the rows have to go."""


def remedy_for(invariant: exp.Expr, schema: Schema, fixed: Collection[str]) -> Remedy | None:
    if not isinstance(invariant, exp.Select):
        return None
    for alias, table, names, mend in (*_mends(invariant, schema), *_blames(invariant, schema)):
        if table.key not in fixed:
            try:
                return _remedy(invariant, alias, table, names, mend, schema)
            except Rejected:
                continue
    return None


_Mend = tuple[Column, exp.Expr]
_Proposal = tuple[str, Table, tuple[str, ...], _Mend | None]


def _mends(invariant: exp.Select, schema: Schema) -> Iterator[_Proposal]:
    """Chance never makes a total equal the sum of its lines: the column that stands alone is set to the other side."""
    for one, other in _unequal_sides(invariant):
        lone = one.this if isinstance(one, exp.Coalesce | exp.Round) else one
        if isinstance(lone, exp.Column) and (found := table_of(lone, schema)):
            alias, table = found
            column = table.columns[lone.name.lower()]
            bound = [*table.keys, *(foreign.columns for foreign in table.foreign_keys)]
            if column.computed is None and not any(column.name in names for names in bound):
                yield alias, table, _identity(table), (column, other)


def _unequal_sides(invariant: exp.Select) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    for node in invariant.find_all(*_UNEQUAL, exp.EQ, exp.Abs):
        clause = node.find_ancestor(exp.Where, exp.Having, exp.Select)
        is_denied = isinstance(node.find_ancestor(exp.Not, exp.Connector, exp.Where, exp.Having), exp.Not)
        pair = node.this if isinstance(node, exp.Abs) else node
        is_unequal = isinstance(pair, (*_UNEQUAL, exp.Sub)) or (isinstance(pair, exp.EQ) and is_denied)
        if clause and clause.parent is invariant and is_unequal and pair.expression.find(exp.Column, exp.AggFunc):
            yield pair.this, pair.expression
            yield pair.expression, pair.this


def _blames(invariant: exp.Select, schema: Schema) -> Iterator[_Proposal]:
    """A child's row goes before its parent's, which would take others with it."""
    if group := invariant.args.get("group"):
        keys = [invariant.selects[key.to_py() - 1].unalias() if key.is_int else key for key in group.expressions]
        owners = [(key.name.lower(), table_of(key, schema)) for key in keys if isinstance(key, exp.Column)]
        for _, found in owners:
            if found:
                yield *found, tuple(name for name, owner in owners if owner == found), None
        return
    optional = [join.this.alias_or_name for join in invariant.args.get("joins") or () if join.side == "LEFT"]
    tables = [(alias, table) for alias, table in tables_of(invariant, schema) if alias not in optional]
    parents = {link.parent for _, table in tables for link in table.foreign_keys if link.parent != table.key}
    for alias, table in sorted(tables, key=lambda pair: pair[1].key in parents):
        yield alias, table, _identity(table), None


def _identity(table: Table) -> tuple[str, ...]:
    return table.primary_key or tuple(column.name for column in table.stored)


def _remedy(
    invariant: exp.Select, alias: str, table: Table, names: tuple[str, ...], mend: _Mend | None, schema: Schema
) -> Remedy:
    names = tuple(name for name in names if table.columns[name].computed is None)
    cells = [exp.column(table.columns[name].identifier, alias) for name in names]
    faults = invariant.select(*cells, *([mend[1].copy()] if mend else []), append=False).distinct(distinct=False)
    if mend and invariant.args.get("group"):
        faults = faults.group_by(*(cell.copy() for cell in cells))
    aliases = [f"c{number}" for number in range(len(faults.selects))]
    texts = [*aliases[:-1], f"TRY_CAST({aliases[-1]} AS {mend[0].storage_type})"] if mend else aliases
    outer = f"SELECT {', '.join(f'{text}::VARCHAR' for text in texts)} FROM (SELECT 1) AS faults({', '.join(aliases)})"
    tree = exp.maybe_parse(outer, into=exp.Select, dialect=dialects.NATIVE)
    tree.args["from_"].this.set("this", query_of(faults, schema).tree)
    scratch(schema, AUTHOR_LIMITS).shape(Query(tree).sql)
    return Remedy(Query(tree), table.key, table.positions(names), table.positions((mend[0].name,))[0] if mend else None)
