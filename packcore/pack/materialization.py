"""`materializations/<task>.json`: a task made ready for checking."""

from typing import Any, Self

from pydantic import ConfigDict, Field, JsonValue, model_validator

from packcore.documents import Document
from packcore.faults import suggestion
from packcore.pack.constructs import Construct
from packcore.pack.fields import Id
from packcore.pack.tasks import Cardinality, CheckType, Kind, Section

SAMPLE, AUTHOR, TARGETED, SWEEP = "sample", "author", "targeted", "sweep"
QUOTA = "quota"
FOUND = "found-"
"""Starts the id of a variant that a deep review found, and wrote to data/TASK.ID.sql."""


class Variant(Document):
    """Data that a task is tried on: one database, or about a thousand if its kind is `sweep`."""

    id: Id
    kind: str
    """`sample` (the public one), `author`, `targeted`, `quota` or `sweep`. Any other kind is one sealed database."""
    seed: int | None = None
    """What it was generated from. The author's own data has none."""
    quotas: dict[str, JsonValue] = Field(default={})
    """Rows by table; for a sweep, the number of databases."""

    @property
    def file_name(self) -> str:
        return f"{self.id}{'.jsonl.gz' if self.kind == SWEEP else '.sql'}"


class Params(Document):
    """A check's parameters. Keys that other generators add are kept, and count in its hash."""

    model_config = ConfigDict(extra="allow")

    variants: tuple[str, ...] | None = None
    """Where results are compared. By default, on the sample if the check is public, else on the other variants."""
    ordered: bool | None = None
    precision: int | None = None
    columns: tuple[str, ...] | None = None
    cardinality: Cardinality | None = None
    tables: tuple[str, ...] | None = None
    require: tuple[Construct, ...] | None = None
    forbid: tuple[Construct, ...] | None = None


class Check(Document):
    name: Id
    """Unique within the task. By default, made from the type and the position."""
    type: CheckType
    section: Section
    params: Params = Params()

    @property
    def compares_results(self) -> bool:
        return self.type in ("result_exact", "result_hash")

    @property
    def reads_rows(self) -> bool:
        return self.type not in ("schema", "cardinality", "sql_constraints")


class Expected(Document):
    """The reference's outcome on one variant. A sweep has only the hash."""

    result_columns: tuple[str, ...] | None = None
    result_hash: str | None = None
    result_rows: list[list[JsonValue]] | None = None
    result_ties: tuple[int, ...] | None = None
    """For an ordered result, each row's rank: rows of equal rank may come in any order."""
    table_state_hashes: dict[str, str] | None = None
    table_state_rows: dict[str, list[list[JsonValue]]] | None = None
    schema_snapshot: JsonValue = None


class Negative(Document):
    """A wrong solution, which the checks must fail."""

    label: str
    sql: str


class Provenance(Document):
    """Tells whether a materialization is fresh from the pack's files alone."""

    generator: int
    inputs_hash: str
    """Of all that it was made from, besides the task: the domain, the solutions and the author's data."""
    outputs_hash: str
    """Of the rest of this file, and of the variants' data."""


class Materialization(Document):
    """A task made ready for checking."""

    task_id: Id
    source_hash: str
    provenance: Provenance | None = None
    """Absent when another generator made it."""
    setup_sql: str | None = None
    solution_sql: str
    """Empty in a students' copy, whose checks compare with `expected`."""
    alts: dict[str, str] = Field(default={})
    """Other right solutions, by label."""
    variants: tuple[Variant, ...] = Field(min_length=1)
    checks: tuple[Check, ...] = Field(min_length=1)
    expected: dict[str, Expected]
    """By variant id."""
    negatives: tuple[Negative, ...] = ()
    """The author's, and the mutants of the reference that the checks fail."""
    survivors: tuple[Negative, ...] = ()
    """Mutants that pass: each means the same as the reference, or needs data that the task lacks."""
    unstated: dict[str, dict[str, bool]] = Field(default={})
    """By "table.column", the facts that hold in the author's data but are not stated, so generated data breaks them."""
    warnings: tuple[str, ...] = ()
    """For the author's report."""

    @model_validator(mode="before")
    @classmethod
    def _name_checks(cls, raw: Any) -> Any:
        if not isinstance(raw, dict) or not isinstance(raw.get("checks"), list):
            return raw
        checks = [
            {"name": f"{check.get('type')}-{number}"} | check if isinstance(check, dict) else check
            for number, check in enumerate(raw["checks"], start=1)
        ]
        return raw | {"checks": checks}

    @model_validator(mode="after")
    def _hold_together(self) -> Self:
        known = [variant.id for variant in self.variants]
        if len(set(known)) < len(known) or len({check.name for check in self.checks}) < len(self.checks):
            raise ValueError("Two variants share an id, or two checks a name. Rename one.")
        for check in self.checks:
            for name in check.params.variants or ():
                if name not in known:
                    raise ValueError(f'The check "{check.name}" has no variant "{name}". {suggestion(name, known)}')
        if self.sample.kind == SWEEP:
            raise ValueError('There is no public variant. Add one of kind "sample".')
        return self

    @property
    def kind(self) -> Kind:
        types = {check.type for check in self.checks}
        return "ddl" if "db_schema" in types else "dml" if "table_state" in types else "select"

    @property
    def sample(self) -> Variant:
        return next((variant for variant in self.variants if variant.kind == SAMPLE), self.variants[0])

    def place_of(self, variant: Variant) -> str:
        """As a message names it."""
        return "the sample" if variant is self.sample else f'the variant "{variant.id}"'

    def variants_of(self, check: Check) -> list[Variant]:
        if check.params.variants is not None:
            return [variant for variant in self.variants if variant.id in check.params.variants]
        sealed = [variant for variant in self.variants if variant is not self.sample]
        return sealed if check.section == "sealed" and sealed else [self.sample]

    def is_on_generated(self, check: Check) -> bool:
        """Whether a check tries answers on no rows but those that neither students nor the author have seen."""
        return check.reads_rows and all(variant.kind not in (SAMPLE, AUTHOR) for variant in self.variants_of(check))
