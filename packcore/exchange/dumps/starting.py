"""The source files of a new pack, and an account of all that was assumed in making them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from packcore.documents import json_text
from packcore.engine.ddl import schema_of
from packcore.engine.inserts import inserts_of
from packcore.engine.schema import Schema
from packcore.exchange.dumps.answer_sheet import read_answer_sheet
from packcore.exchange.dumps.concerns import concerns_of
from packcore.exchange.dumps.definitions import runnable_ddl
from packcore.exchange.dumps.dump import Dump, Origin
from packcore.exchange.dumps.excerpt import excerpt_of
from packcore.exchange.dumps.links import parents_first
from packcore.exchange.dumps.loading import load
from packcore.exchange.dumps.proposals import Proposer
from packcore.exchange.dumps.sources import read_dump
from packcore.exchange.dumps.spelling import bare
from packcore.faults import counted
from packcore.pack.domain import ColumnFacts, Dialect, Domain
from packcore.pack.sweep import Database
from packcore.verdict import Rejected


class Start(NamedTuple):
    files: dict[str, str]
    """By path in the pack."""
    summary: str
    assumptions: list[str]
    facts: list[str]


def start_from(sources: Sequence[Path], answers: Path | None, dialect: Dialect | None) -> Start:
    dump = read_dump(sources, dialect)
    ddl = runnable_ddl(dump)
    schema = _schema(ddl, dump, sources[0])
    solved = read_answer_sheet(answers, dump) if answers else []
    database = load(dump, schema, sources[0])
    proposer = Proposer(schema, database, concerns_of((one.reference for one in solved), schema))
    fixed = proposer.fixed_tables()
    columns = proposer.columns(fixed)
    invariants = dict(proposer.invariants())
    sample = excerpt_of(database, schema, proposer.undeclared_links)
    names = ", ".join(table.reference.name for table in schema.tables.values())
    domain = {
        "description": f"A database of {names}.",
        "dialect": dump.dialect,
        "collation": schema.collation,
        "fixed_tables": fixed,
        "columns": {name: facts.model_dump(exclude_defaults=True) for name, facts in columns.items()},
        "invariants": list(invariants.values()),
        "table_docs": _table_docs(dump, schema),
        "ddl": ddl.split("\n"),
    }
    files = {"domain.json": json_text({key: value for key, value in domain.items() if value})}
    if solved:
        files["tasks.json"] = json_text([one.task.model_dump(exclude_defaults=True) for one in solved])
    files |= {f"solutions/{one.task.id}.sql": f"{one.reference}\n" for one in solved}
    if sample:
        files["data/sample.sql"] = _as_inserts(sample, schema)
    sizes = (counted(len(schema.tables), "table"), counted(_size(database), "row"), counted(len(solved), "task"))
    facts = [*_in_words(fixed, columns), *invariants]
    return Start(files, "Read {}, {} and {}.".format(*sizes), list(_assumptions(dump, database, sample)), facts)


def _schema(ddl: str, dump: Dump, source: Path) -> Schema:
    collation = next(iter(dump.collations)) if len(dump.collations) == 1 else None
    if len(dump.collations) > 1:
        dump.notes.append("The tables differ in collation. All are taken to ignore letter case.")
    try:
        schema = schema_of(Domain(description="", ddl=ddl, dialect=dump.dialect, collation=collation))
    except Rejected as rejected:
        raise Origin(source).refusal(f"Its schema is not whole: {rejected} Dump all of its tables.") from rejected
    if not schema.tables:
        raise Origin(source).refusal("It creates no table. Give the dump of the schema too, with another --from.")
    return schema


def _as_inserts(database: Database, schema: Schema) -> str:
    """A table at a time, which keeps each one's rows in the dump's order."""
    order = parents_first({key: [one.parent for one in table.foreign_keys] for key, table in schema.tables.items()})
    return inserts_of(database, replace(schema, tables={key: schema.tables[key] for key in order}))


def _table_docs(dump: Dump, schema: Schema) -> dict[str, dict[str, Any]]:
    docs: dict[str, dict[str, Any]] = {}
    for spelled, text in dump.remarks.items():
        name = bare(spelled).removeprefix("public.")
        table, _, column = name.rpartition(".")
        if name in schema.tables:
            docs.setdefault(name, {})["description"] = text
        elif table in schema.tables:
            docs.setdefault(table, {}).setdefault("columns", {})[column] = text
    return docs


def _assumptions(dump: Dump, database: Database, sample: Database) -> Iterator[str]:
    yield from dump.notes
    for what, names in dump.left_out.items():
        if names:
            yield f"Left out {what}: {', '.join(dict.fromkeys(names))}."
    if _size(sample) < _size(database):
        yield f"The sample keeps {_size(sample):,} of the rows, each with the rows that it refers to."
    if sample:
        yield "Students may see the rows: data/sample.sql is public. Remove it if they are real people's."


def _in_words(fixed: list[str], columns: dict[str, ColumnFacts]) -> Iterator[str]:
    for table in fixed:
        yield f"{table} always holds the dump's rows"
    for name, facts in columns.items():
        said = {
            "never NULL": facts.not_null,
            "unique": facts.unique,
            f"at least {facts.min}": facts.min is not None,
            f"at most {facts.max}": facts.max is not None,
            f"one of {', '.join(map(str, facts.values or ()))}": bool(facts.values),
        }
        yield f"{name} is {' and '.join(words for words, holds in said.items() if holds)}"


def _size(database: Database) -> int:
    return sum(map(len, database.values()))
