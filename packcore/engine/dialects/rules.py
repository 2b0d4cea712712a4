"""What a dialect has to say for itself. The shared translation asks nothing else of it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sqlglot import exp
from sqlglot.tokenizer_core import Token

from packcore.engine.dialects.catalog import Catalog
from packcore.engine.dialects.values import Type, Value
from packcore.engine.schema import Schema

if TYPE_CHECKING:
    from packcore.engine.dialects.scope import Scope

Handler = Callable[[Any, "Scope"], Value]
"""Translates one class of node. A class without a handler is unsupported."""
Function = Callable[[list[Value], "Scope"], Value]
"""Translates a call that a line of the catalog cannot express."""


def folded_as_postgres(identifier: exp.Expr) -> str:
    """It folds only ASCII letters, and only outside quotes."""
    return identifier.name if identifier.args.get("quoted") else identifier.name.encode().lower().decode()


def name_as_written(dialect: str) -> Callable[[exp.Expr], str]:
    """For the dialects that call a column without an alias by its own text."""

    def name(node: exp.Expr) -> str:
        bare = node.unnest() if isinstance(node, exp.Paren) else node
        return bare.name if isinstance(bare, exp.Column | exp.Literal) else node.sql(dialect, comments=False)

    return name


@dataclass(frozen=True)
class Rules:
    name: str
    title: str
    handlers: Mapping[type[exp.Expr], Handler]
    catalog: Catalog
    functions: Mapping[str, Function]
    structured: Collection[str]
    """The functions that sqlglot may parse into its own classes, since it loses nothing of them."""

    type_of: Callable[[exp.DataType], Type]
    storage: Callable[[exp.DataType], str]
    collation: Callable[[str | None], str | None]
    """DuckDB's name for one of the dialect's collations, or for its default. None is by code point."""

    argument: Callable[[Value, str], Value | None]
    """A value as the catalog's parameter type, if the dialect converts it without being asked."""
    condition: Callable[[Value], exp.Expr]
    comparable: Callable[[list[Value]], list[exp.Expr]]
    unified: Callable[[list[Value]], tuple[list[exp.Expr], Type]]
    """The branches of a CASE or a UNION, in one type."""
    assigned: Callable[[Value, Type], exp.Expr]
    shown: Callable[[Value], Value]
    """A value as it leaves a query."""
    column_name: Callable[[exp.Expr], str]
    """What an expression without an alias is called."""

    listed: Callable[[list[Value], "Scope"], list[Value]] | None = None
    """The value before an IN and those in its list, converted as they are before any two are compared."""
    respelt: Callable[[list[Token]], list[Token]] = list
    """Tokens that mean the same, in place of those that sqlglot would misread."""
    tidied: Callable[[exp.Expr], exp.Expr] | None = None
    """A statement without what means nothing here."""
    cell_text: Callable[[str, exp.DataType], str] | None = None
    """A stored value's text, where the dialect would not read DuckDB's back."""
    settings: tuple[str, ...] = ()
    """DuckDB's, which the translation relies on."""
    failures: Mapping[str, str] = field(default_factory=dict)
    """Patterns for DuckDB's run-time errors that the real server raises too, each with what to call it."""

    def folded(self, identifier: exp.Expr) -> str:
        """A name as the dialect compares it."""
        return folded_as_postgres(identifier) if self.name == "postgres" else identifier.name.lower()

    def spelt(self, identifier: exp.Expr) -> str:
        """A name as the dialect shows it."""
        return self.folded(identifier) if self.name == "postgres" else identifier.name

    def default_collation(self, schema: Schema) -> str | None:
        return self.collation(schema.collation)
