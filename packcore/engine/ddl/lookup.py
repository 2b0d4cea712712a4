"""Finds what a statement names, or says that it is not there."""

from collections.abc import Iterable

from sqlglot import exp

from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import folded_as_postgres
from packcore.engine.schema import Column, Schema, Table, View, key_of
from packcore.faults import suggestion
from packcore.verdict import Rejected


def excerpt(tree: exp.Expr, schema: Schema) -> str:
    return f'"{tree.sql(schema.dialect, comments=False)[:60]}"'


def table_in(node: exp.Expr) -> exp.Table:
    """The bare name of the table that a node starts with."""
    table = next(node.find_all(exp.Table))
    if not isinstance(table.this, exp.Identifier):
        raise invalid(f'"{table.sql()[:40]}" is not the name of a table.')
    return exp.table_(table.this.copy(), db=table.args["db"].copy() if table.db else None)


def existing(reference: exp.Table, schema: Schema) -> Table:
    table = schema.find(reference)
    if isinstance(table, View):
        raise unsupported(f'a change made through the view "{table.key}"')
    if table is None:
        raise invalid(f'There is no table "{key_of(reference)}". {suggestion(reference.name, schema.tables)}')
    return table


def taken(name: str, problem: str, schema: Schema) -> Rejected:
    """The verdict on a name that is in use. We know names in lower case, but to PostgreSQL "Total" is not total."""
    spellings = sorted(f'"{one}"' for one in schema.spellings if one.lower() == name.lower())
    return unsupported(f"both {' and '.join(spellings)} as names") if len(spellings) > 1 else invalid(problem)


def is_namesake(one: exp.Identifier, other: exp.Identifier, schema: Schema) -> bool:
    """Of two that are the same in lower case."""
    return schema.dialect != "postgres" or folded_as_postgres(one) == folded_as_postgres(other)


def column_in(table: Table, name: str) -> Column:
    if name.lower() not in table.columns:
        raise invalid(f'The table "{table.key}" has no column "{name}". {suggestion(name, table.columns)}')
    return table.columns[name.lower()]


def names_in(parts: Iterable[exp.Expr], table: Table) -> tuple[str, ...]:
    return tuple(column_in(table, (part.find(exp.Identifier) or part).name).name for part in parts)


def mentioned(*trees: exp.Expr | None) -> set[str]:
    """The columns that expressions name."""
    return {column.name.lower() for tree in trees if tree for column in tree.find_all(exp.Column)}


def conjuncts(condition: exp.Expr) -> list[exp.Expr]:
    """The conditions that AND joins."""
    inner = condition.unnest() if isinstance(condition, exp.Paren) else condition
    return [*conjuncts(inner.left), *conjuncts(inner.right)] if isinstance(inner, exp.And) else [inner]
