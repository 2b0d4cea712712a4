"""`tasks.json`: a list of what students are asked to write."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from packcore.documents import Document
from packcore.pack.constructs import Construct
from packcore.pack.fields import Id, Text

Kind = Literal["select", "dml", "ddl"]
Cardinality = Literal["one", "many", "any"]
CheckType = Literal[
    "schema", "cardinality", "result_exact", "result_hash", "table_state", "db_schema", "sql_constraints"
]
Section = Literal["public", "sealed"]


class ResultShape(Document):
    """What a select task's result looks like."""

    columns: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    """Column names, in order. Names are enforced only when they are listed here."""
    ordered: bool | None = None
    """Whether the order of rows counts. By default, whether the reference has a top-level ORDER BY."""
    precision: int = Field(default=6, ge=0, le=12)
    """Numbers are rounded to this many decimals before they are compared."""
    cardinality: Cardinality | None = None
    """Exactly one row, at least one, or any number, zero included."""


class VariantWish(Document):
    """What the author asks of a generated variant."""

    id: Id
    """`sample`, `sweep`, or any other id for one more sealed variant."""
    seed: int | None = None
    """Another seed gives other data."""
    quotas: dict[str, Annotated[int, Field(ge=0, le=5000)]] = Field(default={})
    """The exact number of rows, by table. For the sweep, {"databases": N}."""

    @model_validator(mode="after")
    def _fit_the_variant(self) -> Self:
        if self.id == "sweep" and (set(self.quotas) - {"databases"} or self.quotas.get("databases") == 0):
            raise ValueError('The sweep has one quota. Write {"databases": N}, with N from 1 to 5000.')
        if self.id.lower().startswith(("targeted-", "author-", "found-")):
            raise ValueError('Ids that start with "targeted-", "author-" or "found-" are taken. Choose another.')
        return self


class Task(Document):
    """One exercise."""

    id: Id
    title: str = ""
    kind: Kind
    business_statement: Text = ""
    """The task in the business's words, naming no table."""
    statement: Text
    """The exact wording, from which the checks follow."""
    objectives: tuple[str, ...] = ()
    difficulty: int = Field(default=1, ge=1, le=3)
    result: ResultShape = ResultShape()
    state_tables: tuple[str, ...] = ()
    """For dml: the tables whose state is compared."""
    setup: Text = ""
    """SQL that runs before the answer, so that one exercise can build on another. Students see it."""
    require_constructs: tuple[Construct, ...] = ()
    forbid_constructs: tuple[Construct, ...] = ()
    sections: dict[CheckType, Section] = Field(default={})
    """Moves a type of check to the public or the sealed section."""
    data: Literal["generated", "author"] = "generated"
    """With "author", answers are graded on the files in data/ alone."""
    variants: tuple[VariantWish, ...] = ()
    """Seeds and sizes of generated data. Students do not see them."""

    @model_validator(mode="after")
    def _want_what_can_be_had(self) -> Self:
        if len({wish.id.lower() for wish in self.variants}) < len(self.variants):
            raise ValueError("Two variants share an id. Rename one.")
        if self.variants and self.data == "author":
            raise ValueError('With "data": "author", no variant is generated. Remove "variants", or "data".')
        return self

    @cached_property
    def source_hash(self) -> str:
        return self.hash_without("business_statement")
