"""A domain's facts, as further constraints on its schema."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sqlglot import exp

from packcore.engine.ddl import schema_of
from packcore.engine.parsing import parse
from packcore.engine.schema import Column, Index, Schema, Table, reference_to
from packcore.faults import Fault, Refusal, suggestion
from packcore.pack.domain import ColumnFacts, Domain
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict


def with_facts(domain: Domain, data: Sequence[Database], path: Path) -> Schema:
    """The schema that legal databases obey. `data` is the author's, and `path` the domain's file."""
    schema = replace(schema_of(domain).copy(), invariants=[])
    faults = []
    for name, facts in domain.columns.items():
        try:
            table, column = _column_named(name, schema)
            _constrain(table, column, facts, data)
        except Rejected as rejected:
            faults.append(Fault(path, f"columns.{name}", rejected.message))
    for number, text in enumerate(domain.invariants):
        try:
            schema.invariants.append(_invariant(text, domain.dialect))
        except Rejected as rejected:
            faults.append(Fault(path, f"invariants[{number}]", rejected.message))
    if faults:
        raise Refusal(*faults)
    return schema


def table_named(name: str, schema: Schema) -> Table:
    table = schema.find(reference_to(name))
    if not isinstance(table, Table):
        raise Rejected(Verdict.ERROR, f'The DDL has no table "{name}". {suggestion(name, schema.tables)}')
    return table


def _column_named(name: str, schema: Schema) -> tuple[Table, Column]:
    table_name, dot, column = name.lower().rpartition(".")
    if not dot:
        raise Rejected(Verdict.ERROR, 'Write it as "table.column".')
    table = table_named(table_name, schema)
    stored = {column.name: column for column in table.stored}
    if column not in stored:
        raise Rejected(Verdict.ERROR, f'"{table.key}" has no stored column "{column}". {suggestion(column, stored)}')
    return table, stored[column]


def _constrain(table: Table, column: Column, facts: ColumnFacts, data: Sequence[Database]) -> None:
    column.not_null |= facts.not_null
    if facts.unique:
        table.set_indexes([*table.indexes, Index("", (exp.column(column.identifier),), is_unique=True)])
    table.checks.extend(_conditions(table, column, facts, data))


def _conditions(table: Table, column: Column, facts: ColumnFacts, data: Sequence[Database]) -> Iterator[exp.Expr]:
    value = exp.column(column.identifier)
    if facts.min is not None:
        yield value >= exp.convert(facts.min)
    if facts.max is not None:
        yield value <= exp.convert(facts.max)
    if facts.values == "data":
        (position,) = table.positions((column.name,))
        seen = {cell for database in data for row in database.get(table.key, ()) if (cell := row[position]) is not None}
        if not seen:
            raise Rejected(
                Verdict.ERROR, "The author's data has no value for it. Add rows in data/, or list the values."
            )
        is_number = column.declared.is_type(*exp.DataType.NUMERIC_TYPES)
        yield value.isin(*map(exp.Literal.number if is_number else exp.Literal.string, sorted(seen)))
    elif facts.values:
        yield value.isin(*facts.values)


def _invariant(text: str, dialect: str) -> exp.Query:
    match [statement.tree for statement in parse(text, dialect)]:
        case [exp.Query() as query]:
            return query
    raise Rejected(Verdict.ERROR, "Write one SELECT query, which returns no row on a legal database.")
