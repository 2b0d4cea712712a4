"""What the references ask about. A fact that ruled it out would let the answers that forget it pass."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from sqlglot import exp

from packcore.engine.parsing import parse
from packcore.engine.schema import Schema
from packcore.materialize.sources import table_of, tables_of
from packcore.verdict import Rejected


@dataclass
class Concerns:
    """Columns are named "table.column"."""

    nulls: set[str] = field(default_factory=set)
    repeats: set[str] = field(default_factory=set)
    literals: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """What each is compared with."""
    comparisons: set[frozenset[str]] = field(default_factory=set)
    limits: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    """The largest LIMIT on each table."""


def concerns_of(references: Iterable[str], schema: Schema) -> Concerns:
    concerns = Concerns()
    for reference in references:
        with suppress(Rejected):  # approval reports it
            for statement in parse(reference, schema.dialect):
                for node in statement.tree.walk():
                    _note(node, schema, concerns)
    return concerns


def _note(node: exp.Expr, schema: Schema, concerns: Concerns) -> None:
    if isinstance(node, exp.Is | exp.Coalesce):
        concerns.nulls |= _columns([node.this], schema)
    elif isinstance(node, exp.Predicate):
        sides = [side.unnest() for side in node.iter_expressions()]
        columns = _columns(sides, schema)
        concerns.comparisons.add(frozenset(columns))
        for column in columns:
            concerns.literals[column] |= {str(side.to_py()) for side in sides if side.is_string or side.is_number}
    elif isinstance(node, exp.Distinct):
        shown = node.expressions or (node.parent.expressions if node.parent else [])
        concerns.repeats |= _columns([one.unalias() for one in shown], schema)
    elif isinstance(node, exp.Group) and node.parent and not node.parent.args.get("joins"):
        concerns.repeats |= _columns(node.expressions, schema)
    elif isinstance(node, exp.Limit) and node.parent and node.text("expression").isdigit():
        for _, table in tables_of(node.parent, schema):
            concerns.limits[table.key] = max(concerns.limits[table.key], int(node.text("expression")))


def _columns(nodes: Iterable[exp.Expr], schema: Schema) -> set[str]:
    owners = ((node, table_of(node, schema)) for node in nodes if isinstance(node, exp.Column))
    return {f"{owner[1].key}.{node.name.lower()}" for node, owner in owners if owner}
