"""What the names in one query block stand for.

Every column leaves translation with the label of its source, and no two sources of a statement share a label. So
DuckDB's own, more forgiving rules for names never come into play. Labels are numbers, so that answers which differ
only in the aliases that they coin become one query, and are judged once.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Rules
from packcore.engine.dialects.values import Type, Value
from packcore.engine.schema import Schema, Table
from packcore.faults import suggestion
from packcore.verdict import Rejected

LABEL = re.compile(r'"#\d+"')
"""In DuckDB's text."""


class Field(NamedTuple):
    """A column of a table or of a query's result."""

    key: str
    """Its name as the dialect compares it."""
    label: str
    """Its name in DuckDB."""
    type: Type


class Visible(NamedTuple):
    """A column that `*` or a bare name can reach. USING merges two into one."""

    field: Field
    source: str
    merged: exp.Expr | None = None

    def value(self) -> Value:
        if self.merged:
            return Value(self.merged.copy(), self.field.type)
        table = nodes.name(self.source) if self.source else None
        return Value(exp.Column(this=nodes.name(self.field.label), table=table), self.field.type)


class Source(NamedTuple):
    key: str
    label: str
    fields: list[Field]
    table: Table | None = None
    order: tuple[tuple[int, bool], ...] = ()
    """The fields by which a derived table is sorted, and whether each descends."""

    @property
    def columns(self) -> list[Visible]:
        return [Visible(field, self.label) for field in self.fields]


class Named(NamedTuple):
    """A WITH query."""

    label: str
    fields: list[Field]
    order: tuple[tuple[int, bool], ...] = ()


class Aliases(Enum):
    """Whether a name can stand for an item of the select list."""

    HIDDEN = auto()
    AFTER_COLUMNS = auto()
    BEFORE_COLUMNS = auto()


@dataclass(eq=False)
class Scope:
    rules: Rules
    schema: Schema
    parent: "Scope | None" = None
    named: dict[str, Named | Rejected] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    """Those given anywhere in the statement, each with the name that it stands for."""
    sources: list[Source] = field(default_factory=list)
    visible: list[Visible] = field(default_factory=list)
    outputs: dict[str, Value] = field(default_factory=dict)
    selected: set[str] = field(default_factory=set)
    """The names of the columns that MySQL's HAVING can see outside an aggregate."""
    windows: dict[str, exp.Window] = field(default_factory=dict)
    clause: str = "SELECT"
    aliases: Aliases = Aliases.HIDDEN
    aggregates: list[exp.Expr] = field(default_factory=list)

    def child(self) -> "Scope":
        return Scope(self.rules, self.schema, self, self.named, self.labels)

    def sibling(self) -> "Scope":
        """For a derived table, which sees the enclosing queries but not its neighbours in FROM."""
        return Scope(self.rules, self.schema, self.parent, self.named, self.labels)

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    @contextmanager
    def within(self, clause: str, aliases: Aliases = Aliases.HIDDEN) -> Iterator[None]:
        before = self.clause, self.aliases
        self.clause, self.aliases = clause, aliases
        try:
            yield
        finally:
            self.clause, self.aliases = before

    def value(self, node: exp.Expr) -> Value:
        handler = self.rules.handlers.get(type(node))
        if handler is None:
            raise unsupported(f'"{node.sql(self.rules.name, comments=False)[:60]}"')
        return handler(node, self)

    def values(self, written: list[exp.Expr]) -> list[Value]:
        return [self.value(node) for node in written]

    def condition(self, node: exp.Expr) -> exp.Expr:
        return self.rules.condition(self.value(node))

    def new_label(self, name: str = "") -> str:
        self.labels[label := f"#{len(self.labels) + 1}"] = name
        return label

    def written_name(self, label: str) -> str:
        return self.labels.get(label, label)

    def owns(self, column: exp.Column) -> bool:
        """Whether a translated column comes from this block's FROM."""
        table = column.table
        return any(source.label == table for source in self.sources)

    def source_named(self, identifier: exp.Expr) -> Source | None:
        key = self.rules.folded(identifier)
        return next((source for source in self.sources if source.key == key), None)

    def columns_named(self, key: str) -> list[Visible]:
        return [column for column in self.visible if column.field.key == key]

    def resolve(self, column: exp.Column) -> Value:
        key, table = self.rules.folded(column.this), column.args.get("table")
        if self.rules.name == "postgres" and key == "user" and not table and not column.this.args.get("quoted"):
            raise unsupported('USER, which is the name of the connected role; a column is written "user"')
        is_unselected = False
        for scope in self.outwards():
            found = scope._qualified(table, key) if table else scope._bare(key, is_own=scope is self)
            if (
                found
                and scope is self
                and self.aliases == Aliases.BEFORE_COLUMNS
                and isinstance(found.node, exp.Column)
            ):
                is_unselected = self.written_name(found.node.name).lower() not in self.selected
                found = None if is_unselected else found
            if found:
                return found
        if is_unselected:
            raise invalid(f'HAVING cannot see "{column.name}", which is neither selected nor grouped. Use WHERE.')
        raise self._no_column(column)

    def _qualified(self, table: exp.Expr, key: str) -> Value | None:
        wanted = self.rules.folded(table)
        sources = [source for source in self.sources if source.key == wanted]
        found = [Visible(own, source.label) for source in sources for own in source.fields if own.key == key]
        if len(found) > 1 and (self.rules.name != "sqlite" or len(sources) > 1):
            raise invalid(f'"{table.name}" has more than one column named "{key}". Give them different aliases.')
        return found[0].value() if found else None

    def _bare(self, key: str, is_own: bool) -> Value | None:
        found = self.columns_named(key)
        # MySQL lets a subquery in the select list see the items before it.
        sees_aliases = self.aliases != Aliases.HIDDEN or (
            not is_own and self.rules.name == "mysql" and self.clause == "SELECT"
        )
        is_settled = len(found) == 1 or (len(found) > 1 and self.rules.name != "mysql")
        if sees_aliases and key in self.outputs and (self.aliases == Aliases.BEFORE_COLUMNS or not is_settled):
            return self.outputs[key].copy()
        if len(found) > 1 and (self.rules.name != "sqlite" or len({column.source for column in found}) > 1):
            choices = " or ".join(f"{self.written_name(column.source)}.{key}" for column in found[:3])
            raise invalid(f'The column name "{key}" is ambiguous. Write {choices}.')
        return found[0].value() if found else None

    def _no_column(self, column: exp.Column) -> Rejected:
        sources = [source for scope in self.outwards() for source in scope.sources]
        key, table = self.rules.folded(column.this), column.args.get("table")
        # An expression without an alias is named by its text, which we know only up to spacing and synonyms.
        may_be_spelt = "(" in key and any("(" in own.key for source in sources for own in source.fields)
        if key in _HIDDEN_COLUMNS[self.rules.name] or may_be_spelt:
            return unsupported(f'"{column.name}"')
        if table:
            named = [source for source in sources if source.key == self.rules.folded(table)]
            if not named:
                hint = suggestion(table.name, {source.key for source in sources if source.key})
                return invalid(f'There is no table or alias "{table.name}" at this point of the query. {hint}')
            hint = suggestion(key, [own.key for own in named[0].fields])
            return invalid(f'"{table.name}" has no column "{column.name}". {hint}')
        if self.rules.name == "postgres" and any(source.key == key for source in sources):
            return unsupported(f'the whole row "{column.name}" as a value')
        select = column.parent_select
        if select and any(item.alias.lower() == key.lower() for item in select.expressions if item.alias):
            return invalid(
                f'There is no column "{column.name}": {self.rules.title} does not let this part of a query use an '
                "alias from its select list. Repeat the expression, or use a subquery."
            )
        hint = suggestion(key, {own.key for source in sources for own in source.fields}) if sources else ""
        if column.this.args.get("quoted") and self.rules.name == "postgres":
            hint += " Double quotes are for names, and keep their case; text goes in single quotes."
        return invalid(f'There is no column "{column.name}". {hint}')


_HIDDEN_COLUMNS = {
    "postgres": {"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid", "current_role", "system_user"},
    "mysql": {"_rowid", "utc_date", "utc_time", "utc_timestamp"},
    "sqlite": {"rowid", "oid", "_rowid_"},
}
