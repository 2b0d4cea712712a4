"""A translated query, with what its user needs to know of its result."""

from enum import Enum, auto
from typing import NamedTuple

from sqlglot import exp

from packcore.engine.dialects.scope import Field
from packcore.engine.dialects.values import Type, Value


class Place(Enum):
    TOP = auto()
    """Its column names are shown, so they may repeat."""
    DERIVED = auto()
    EXPRESSION = auto()


class Slot(NamedTuple):
    """One item of a select list, which a UNION or an INSERT may yet have to convert."""

    item: exp.Alias
    type: Type

    @property
    def value(self) -> Value:
        return Value(self.item.this, self.type)


class Rows(NamedTuple):
    node: exp.Expr
    fields: list[Field]
    branches: list[list[Slot]]
    """The select list of each branch of a set operation, or of the one query."""
    order: tuple[tuple[int, bool], ...] = ()
    """The fields by which it is sorted, and whether each descends."""
