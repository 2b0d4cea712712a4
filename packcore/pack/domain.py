"""`domain.json`: the database that a pack's tasks are about."""

from datetime import datetime
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, FiniteFloat, model_validator

from packcore.documents import Document
from packcore.pack.fields import Id, Span, Text, within_the_calendar

Dialect = Literal["duckdb", "postgres", "mysql", "sqlite"]
Bound = int | FiniteFloat | str


class Objective(Document):
    """A topic of the course."""

    id: Id
    title: str = ""
    count: Span | None = None
    """How many tasks cover it, as [min, max]."""
    required: bool = False
    """An objective that is not required may also have no task at all."""


class ColumnFacts(Document):
    """What students may rely on in one column, beyond the DDL."""

    not_null: bool = False
    unique: bool = False
    min: Bound | None = None
    max: Bound | None = None
    values: Literal["data"] | tuple[Bound, ...] | None = None
    """The only values that it holds: a list, or "data" for those found in the author's data."""
    cycles: bool = False
    """For a foreign key to its own table: whether rows may refer to each other in a circle."""

    @model_validator(mode="after")
    def _leave_a_value(self) -> Self:
        if isinstance(self.min, int | float) and isinstance(self.max, int | float) and self.min > self.max:
            raise ValueError('"min" is above "max". Swap them.')
        if self.values == ():
            raise ValueError('"values" is empty. List some, or remove it.')
        return self


class Domain(Document):
    """The database that a pack's tasks are about."""

    description: Text
    """What the database is, for students."""
    ddl: Text
    """The SQL that creates the schema, in the pack's dialect."""
    dialect: Dialect = "duckdb"
    collation: str | None = None
    """How text sorts and compares, under the name that the dialect gives it. By default, as is usual there."""
    now: Annotated[datetime, AfterValidator(within_the_calendar)] = datetime(2026, 1, 15, 12)
    """What the clock says in every run. UTC, unless it has an offset."""
    objectives: tuple[Objective, ...] = ()
    total: Span | None = None
    """How many tasks the pack has, as [min, max]."""
    notes: Text = ""
    """The author's wishes for data and coverage. Students do not see them."""
    table_docs: dict[str, str | dict[str, str | dict[str, str]]] = Field(default={})
    """Notes for students, by table: a text, or {"description": text, "columns": {name: text}}."""
    invariants: tuple[Text, ...] = ()
    """Queries that return no row on a legal database."""
    fixed_tables: tuple[str, ...] = ()
    """Tables that always hold the author's rows from data/sample.sql."""
    columns: dict[str, ColumnFacts] = Field(default={})
    """Facts by "table.column"."""

    @cached_property
    def content_hash(self) -> str:
        return self.hash_without("table_docs")

    def __hash__(self) -> int:
        return hash(self.content_hash)
