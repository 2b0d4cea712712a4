"""All that a student may see of a pack. Each field is copied by name, so a new one in the format starts out sealed."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from packcore.documents import Document
from packcore.pack.domain import Domain, Objective
from packcore.pack.generated import Generated
from packcore.pack.materialization import SAMPLE, Check, Expected, Materialization, Params
from packcore.pack.mistakes import Language
from packcore.pack.pack import Pack
from packcore.pack.tasks import CheckType, ResultShape, Task
from packcore.pack.theme import Theme

D = TypeVar("D", bound=Document)

_DOMAIN = ("description", "ddl", "dialect", "collation", "now", "table_docs", "invariants", "fixed_tables", "columns")
_TASK = ("id", "title", "kind", "business_statement", "statement", "objectives", "difficulty", "state_tables", "setup")
_PARAMS = ("ordered", "precision", "columns", "cardinality", "tables", "require", "forbid", "numbered")
_EXPECTED = ("result_hash", "result_rows", "result_ties", "table_state_hashes", "table_state_rows", "schema_snapshot")
_COMPARING: tuple[CheckType, ...] = ("result_exact", "result_hash", "table_state", "db_schema")


class PublicTask(Document):
    task: Task
    """Its result's shape and its constructs are those that the public checks ask for."""
    sample: str
    """The INSERTs of its public variant."""
    is_set_up: bool = False
    """Whether the sample already holds what the task's setup leaves, as that of a materialized select task does."""
    expected: Expected | None
    """The reference's outcome there, if a public check compares with it."""
    checks: tuple[Check, ...]
    """The public checks that need no data but the sample."""


class PublicPack(Document):
    name: str
    domain: Domain
    tasks: dict[str, PublicTask]
    theme: Theme | None

    @cached_property
    def language(self) -> Language:
        """The one that its author wrote in."""
        text = self.domain.description + "".join(one.task.statement for one in self.tasks.values())
        return "ru" if len(re.findall("(?i)[а-яё]", text)) > len(re.findall("(?i)[a-z]", text)) / 2 else "en"


def public_pack(pack: Pack, generated: Mapping[str, Generated]) -> PublicPack:
    """A task that is marked by hand may have nothing generated. It then shows the author's sample, and no check."""
    objectives = tuple(Objective(id=one.id, title=one.title) for one in pack.domain.objectives)
    tasks = {id: _public_task(pack, task, generated.get(id)) for id, task in pack.tasks.items()}
    domain = _only(pack.domain, _DOMAIN, objectives=objectives)
    return PublicPack(name=pack.name, domain=domain, tasks=tasks, theme=pack.theme)


def is_open(check: Check, materialization: Materialization) -> bool:
    """Whether what it says can be shown. A public check that runs on sealed data has only a public name and verdict."""
    if check.type not in _COMPARING:
        return check.section == "public"
    shown = [
        one
        for one in materialization.checks
        if one.section == "public" and materialization.variants_of(one) == [materialization.sample]
    ]
    # A script's rows and its schema are compared as one outcome, so sealing either seals both.
    sealed_types = {one.type for one in materialization.checks} - {one.type for one in shown}
    return check in shown and not sealed_types & {"table_state", "db_schema"}


def plain_names(columns: Sequence[str]) -> tuple[str, ...]:
    """The engine names a column that has no alias by its expression, which is a piece of the reference.

    >>> plain_names(["city", "count(o.id)", "число"])
    ('city', '#2', 'число')
    """
    return tuple(name if name.isidentifier() else f"#{number}" for number, name in enumerate(columns, start=1))


def _public_task(pack: Pack, task: Task, generated: Generated | None) -> PublicTask:
    if generated is None:
        sample = pack.data[SAMPLE].text if SAMPLE in pack.data else ""
        asked = _only(task, (*_TASK, "result", "require_constructs", "forbid_constructs"))
        return PublicTask(task=asked, sample=sample, expected=None, checks=())
    made = generated.materialization
    checks = tuple(
        _only(check, ("name", "type", "section"), params=_only(check.params, _PARAMS))
        for check in made.checks
        if is_open(check, made)
    )
    recorded = made.expected.get(made.sample.id) if any(check.type in _COMPARING for check in checks) else None
    asked = _as_checked(task, checks)
    names = recorded and recorded.result_columns and (asked.result.columns or plain_names(recorded.result_columns))
    expected = recorded and _only(recorded, _EXPECTED, result_columns=names)
    sample = generated.sample.text
    return PublicTask(task=asked, sample=sample, is_set_up=task.kind == "select", expected=expected, checks=checks)


def _as_checked(task: Task, checks: Sequence[Check]) -> Task:
    def params(*types: CheckType) -> Params:
        return next((check.params for check in checks if check.type in types), Params())

    compared, constructs = params(*_COMPARING), params("sql_constraints")
    shape = ResultShape(
        columns=params("schema").columns,
        cardinality=params("cardinality").cardinality,
        ordered=compared.ordered,
        precision=task.result.precision if compared.precision is None else compared.precision,
    )
    require, forbid = constructs.require or (), constructs.forbid or ()
    return _only(task, _TASK, result=shape, require_constructs=require, forbid_constructs=forbid)


def _only(document: D, fields: Sequence[str], **others: object) -> D:
    return type(document)(**{field: value for field, value in document if field in fields}, **others)
