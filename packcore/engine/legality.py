"""Whether a database is legal: the DDL's constraints and the domain's facts, as queries that must return no row."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from packcore.engine.query import Query, query_of
from packcore.engine.sandbox import Sandbox
from packcore.engine.schema import ForeignKey, Schema, Table, UniqueIndex


@dataclass(frozen=True)
class Rule:
    query: Query
    tables: tuple[str, ...]
    """Those whose rows can be at fault."""
    name: str | None
    """None if each offending row starts with the name of what it breaks."""
    is_invariant: bool = False
    """Unlike a constraint, an invariant can be broken by empty tables."""

    def broken_by(self, row: tuple[Any, ...]) -> str:
        name, cells = (self.name, row) if self.name else (row[0], row[1:])
        return f"({', '.join('NULL' if cell is None else str(cell) for cell in cells)}) breaks {name}"


def rules_of(schema: Schema) -> list[Rule]:
    rules = [
        Rule(query_of(tree, schema), (table.key,), name)
        for table in schema.tables.values()
        for name, tree in _constraints(table, schema)
    ]
    for number, tree in enumerate(schema.invariants):
        rules.append(Rule(query_of(tree, schema), tuple(schema.tables_read(tree)), f"invariants[{number}]", True))
    return rules


def violations(sandbox: Sandbox, rules: list[Rule]) -> Iterator[str]:
    """For each rule that the sandbox's rows break, one row that does."""
    for rule in rules:
        for row in sandbox.execute(f"SELECT * FROM ({rule.query.sql}) LIMIT 1").rows:
            yield rule.broken_by(row)


def _constraints(table: Table, schema: Schema) -> Iterator[tuple[str | None, exp.Select]]:
    if breaches := list(_row_breaches(table, schema.dialect)):
        broken = exp.Case(ifs=[exp.If(this=breach, true=exp.Literal.string(name)) for name, breach in breaches])
        rows = exp.select(broken.as_("broken"), *_columns(table, tuple(table.columns))).from_(table.reference)
        yield None, rows.where(exp.or_(*(breach for _, breach in breaches)))
    indexes = [UniqueIndex(tuple(_columns(table, key)), None) for key in table.keys]
    for index in [*indexes, *table.unique_indexes]:
        names = ", ".join(key.sql(schema.dialect) for key in index.keys)
        repeats = exp.select(*(key.copy() for key in index.keys)).from_(table.reference).where(index.where)
        repeats = repeats.where(*map(_is_present, index.keys)).group_by(*(key.copy() for key in index.keys))
        yield f"the uniqueness of {table.key} ({names})", repeats.having("COUNT(*) > 1")
    for foreign in table.foreign_keys:
        name = f"the foreign key from {table.key} ({', '.join(foreign.columns)}) to {foreign.parent}"
        yield name, _orphans(table, foreign, schema.tables[foreign.parent])


def _row_breaches(table: Table, dialect: str) -> Iterator[tuple[str, exp.Expr]]:
    for column in table.columns.values():
        (value,) = _columns(table, (column.name,))
        if column.not_null:
            yield f"NOT NULL on {table.key}.{column.name}", value.is_(exp.null())
        if column.length and dialect in ("postgres", "mysql"):
            yield f"the length of {table.key}.{column.name}", exp.Length(this=value) > column.length
    for check in table.checks:
        yield f"CHECK ({check.sql(dialect, comments=False)}) on {table.key}", exp.not_(exp.paren(check))


def _orphans(table: Table, foreign: ForeignKey, parent: Table) -> exp.Select:
    own, targets = _columns(table, foreign.columns, "child"), _columns(parent, foreign.targets, "parent")
    parents = exp.select("1").from_(exp.alias_(parent.reference, "parent", table=True))
    parents = parents.where(*(target.eq(column) for target, column in zip(targets, own, strict=True)))
    children = exp.select(*own).from_(exp.alias_(table.reference, "child", table=True))
    return children.where(*map(_is_present, own), exp.not_(exp.Exists(this=parents)))


def _columns(table: Table, names: tuple[str, ...], alias: str | None = None) -> list[exp.Column]:
    return [exp.column(table.columns[name].identifier, alias) for name in names]


def _is_present(value: exp.Expr) -> exp.Expr:
    return exp.not_(exp.Is(this=value.copy(), expression=exp.null()))
