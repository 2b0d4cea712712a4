"""A task as students are shown it: what it demands, and its tables with their notes, rules and sample rows."""

from collections.abc import Iterator
from typing import NamedTuple

from packcore.checks.grids import Grid
from packcore.pack.constructs import meaning
from packcore.pack.domain import Domain
from packcore.pack.tasks import Task


class ColumnOutline(NamedTuple):
    name: str
    type: str
    is_key: bool
    is_required: bool
    refers_to: tuple[str, str] | None
    """A table's key, and its column."""
    note: str

    @property
    def short_type(self) -> str:
        return self.type.partition("(")[0].lower()


class TableOutline(NamedTuple):
    key: str
    name: str
    note: str
    columns: tuple[ColumnOutline, ...]
    rules: tuple[str, ...]
    """Its CHECK and UNIQUE constraints, in SQL."""
    rows: Grid


class Outline(NamedTuple):
    tables: tuple[TableOutline, ...]
    views: dict[str, str]
    """Each one's query, by name."""
    sql: str
    """What creates and fills the database, in the pack's dialect."""
    rows_sql: str
    """The part of that which fills it."""


class Fact(NamedTuple):
    """What students may rely on beyond the DDL."""

    subject: str
    wording: str
    value: str = ""


def notes_on(table: str, domain: Domain) -> tuple[str, dict[str, str]]:
    """What `table_docs` says of a table, and of its columns by lower-case name."""
    docs = {name.lower(): notes for name, notes in domain.table_docs.items()}
    notes = docs.get(table) or docs.get(table.rpartition(".")[2]) or ""
    if isinstance(notes, str):
        return notes, {}
    columns, description = notes.get("columns"), notes.get("description")
    by_column = columns if isinstance(columns, dict) else {k: v for k, v in notes.items() if k != "description"}
    return str(description or ""), {name.lower(): str(note) for name, note in by_column.items()}


def facts_of(domain: Domain) -> Iterator[Fact]:
    for table in domain.fixed_tables:
        yield Fact(table, "always holds the rows of the sample")
    for column, facts in domain.columns.items():
        listed = ", ".join(map(str, facts.values)) if isinstance(facts.values, tuple) else None
        flags = {
            "is never NULL": facts.not_null,
            "never repeats": facts.unique,
            "holds only values from the teacher's data": facts.values == "data",
            "may refer round in a circle": facts.cycles,
        }
        bounds = {"is at least": facts.min, "is at most": facts.max, "is one of": listed}
        yield from (Fact(column, wording) for wording, holds in flags.items() if holds)
        yield from (Fact(column, wording, str(value)) for wording, value in bounds.items() if value is not None)
    for query in domain.invariants:
        yield Fact("", "This query never returns a row:", query)
    yield Fact("", "The clock always says", domain.now.isoformat(" "))


def demands_of(task: Task) -> Iterator[tuple[str, str]]:
    """What the public checks ask beyond the statement: a wording, and the code that follows it."""
    if task.result.columns:
        yield "The columns, in this order:", ", ".join(task.result.columns)
    if task.kind == "select" and task.result.ordered is not None:
        yield "The order of the rows counts." if task.result.ordered else "The rows may come in any order.", ""
    if task.result.cardinality in ("one", "many"):
        yield "Exactly one row." if task.result.cardinality == "one" else "At least one row.", ""
    if task.result.precision != type(task.result)().precision:
        yield f"Decimal places compared: {task.result.precision}.", ""
    if task.state_tables:
        yield "The tables that are compared:", ", ".join(task.state_tables)
    yield from ((f"It must use {meaning(construct)}.", "") for construct in task.require_constructs)
    yield from ((f"It must not use {meaning(construct)}.", "") for construct in task.forbid_constructs)


def script_of(sql: str) -> str:
    r"""With its last statement ended, even if a comment follows that.

    >>> script_of("DROP VIEW v;"), script_of("DROP VIEW v -- old")
    ('DROP VIEW v;\n', 'DROP VIEW v -- old\n;\n')
    """
    last_line = sql.strip().rpartition("\n")[2]
    ending = "\n;" if "--" in last_line or "#" in last_line else "" if last_line.endswith(";") else ";"
    return f"{sql.strip()}{ending}\n"
