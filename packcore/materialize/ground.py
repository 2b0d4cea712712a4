"""What all of a pack's tasks stand on: a schema that runs, its facts, and the author's data, known to be legal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.batch import scratch
from packcore.engine.ddl import schema_of
from packcore.engine.facts import table_named, with_facts
from packcore.engine.legality import Rule, rules_of, violations
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.loading import loaded
from packcore.engine.sandbox import Instance, Sandbox
from packcore.engine.schema import Schema
from packcore.faults import Fault, Refusal
from packcore.files import Source
from packcore.pack.domain import Domain
from packcore.pack.materialization import SAMPLE
from packcore.pack.pack import Pack
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict


@dataclass(frozen=True, eq=False)
class Ground:
    domain: Domain
    schema: Schema
    """With the facts."""
    rules: list[Rule]
    authored: dict[str, Database]
    fixed: Database
    cyclic: set[tuple[str, str]]
    """The tables and columns of self-references that may go round in a circle."""


def ground_of(pack: Pack) -> Ground:
    return _ground(pack.domain, tuple(pack.data.items()), pack.folder / "domain.json")


@lru_cache(maxsize=2)
def _ground(domain: Domain, data: tuple[tuple[str, Source], ...], path: Path) -> Ground:
    _require_running_ddl(domain, path)
    faults: list[Fault] = []
    sandboxes = {}
    for name, source in data:
        try:
            sandboxes[name] = loaded(source.text, schema_of(domain), AUTHOR_LIMITS)
        except Rejected as rejected:
            faults.append(Fault(source.path, "", f"{rejected} Mend the INSERT, or the DDL."))
    authored = {name: sandbox.dump() for name, sandbox in sandboxes.items()}
    try:
        schema = with_facts(domain, list(authored.values()), path)
        _require_fitting_values(domain, schema, path)
        rules = _running_rules(schema, path)
        fixed, cyclic = _fixed(domain, schema, authored, path), set(_cyclic(domain, schema, path))
    except Refusal as refusal:
        raise Refusal(*faults, *refusal.faults) from refusal
    for name, source in data:
        if name in sandboxes:
            problems = _illegalities(sandboxes[name], authored[name], rules, fixed)
            faults += [Fault(source.path, "", f"{problem} Mend the data, or the rule.") for problem in problems]
    if faults:
        raise Refusal(*faults)
    return Ground(domain, schema, rules, authored, fixed, cyclic)


def legal_database(source: Source, ground: Ground) -> Database:
    """The rows that a file inserts. Raises `Rejected` if they do not load, or break a rule."""
    sandbox = loaded(source.text, schema_of(ground.domain), AUTHOR_LIMITS)
    database = sandbox.dump()
    for problem in _illegalities(sandbox, database, ground.rules, ground.fixed):
        raise Rejected(Verdict.ERROR, problem)
    return database


def _illegalities(sandbox: Sandbox, database: Database, rules: list[Rule], fixed: Database) -> Iterator[str]:
    yield from (f"The row {breach}." for breach in violations(sandbox, rules))
    for key, rows in fixed.items():
        if set(database.get(key, ())) != set(rows):
            yield f'The fixed table "{key}" does not hold the rows of sample.sql.'


def does_not_run(rejected: Rejected, step: str = "Mend it.") -> str:
    """What an author is told of SQL of their own."""
    return f"It does not run: {rejected.message.rstrip('.')}. {step}"


def _require_running_ddl(domain: Domain, path: Path) -> None:
    try:
        schema = schema_of(domain)
        if domain.dialect == dialects.NATIVE:
            Instance(replace(schema, tables={}, views={}), AUTHOR_LIMITS).execute(domain.ddl)
        list(violations(Sandbox(schema, AUTHOR_LIMITS), rules_of(schema)))
    except Rejected as rejected:
        step = f'Mend it, or set "dialect" if it is not written for {domain.dialect}.'
        raise Refusal(Fault(path, "ddl", does_not_run(rejected, step))) from rejected
    if not schema.tables:
        raise Refusal(Fault(path, "ddl", "It creates no table. Add a CREATE TABLE statement."))


def _require_fitting_values(domain: Domain, schema: Schema, path: Path) -> None:
    faults = []
    for name, facts in domain.columns.items():
        table_name, _, column = name.lower().rpartition(".")
        storage = table_named(table_name, schema).columns[column].storage.partition(" COLLATE ")[0]
        listed = facts.values if isinstance(facts.values, tuple) else ()
        for text in (value for value in (facts.min, facts.max, *listed) if isinstance(value, str)):
            cast = f"SELECT TRY_CAST({exp.Literal.string(text).sql(dialects.NATIVE)} AS {storage}) IS NULL"
            if scratch(schema, AUTHOR_LIMITS).execute(cast).rows[0][0]:
                faults.append(Fault(path, f"columns.{name}", f'"{text}" is no value of this column\'s type. Mend it.'))
    if faults:
        raise Refusal(*faults)


def _running_rules(schema: Schema, path: Path) -> list[Rule]:
    sandbox = Sandbox(schema, AUTHOR_LIMITS)
    try:
        rules = rules_of(schema)
    except Rejected as rejected:
        raise Refusal(Fault(path, "invariants", f"{rejected} Mend it.")) from rejected
    faults = []
    for rule in rules:
        try:
            sandbox.run(rule.query)
        except Rejected as rejected:
            faults.append(Fault(path, rule.name or "columns", does_not_run(rejected)))
    if faults:
        raise Refusal(*faults)
    return rules


def _cyclic(domain: Domain, schema: Schema, path: Path) -> Iterator[tuple[str, str]]:
    for name in (name for name, facts in domain.columns.items() if facts.cycles):
        table_name, _, column = name.lower().rpartition(".")
        table = table_named(table_name, schema)
        if not any(foreign.parent == table.key and column in foreign.columns for foreign in table.foreign_keys):
            raise Refusal(Fault(path, f"columns.{name}.cycles", "This is no foreign key to its own table. Remove it."))
        yield table.key, column


def _fixed(domain: Domain, schema: Schema, authored: dict[str, Database], path: Path) -> Database:
    try:
        tables = [table_named(name, schema) for name in domain.fixed_tables]
    except Rejected as rejected:
        raise Refusal(Fault(path, "fixed_tables", rejected.message)) from rejected
    fixed = {table.key: authored.get(SAMPLE, {}).get(table.key, []) for table in tables}
    for table in tables:
        if not fixed[table.key]:
            raise Refusal(Fault(path, "fixed_tables", f'"{table.key}" has no rows. Add them to data/sample.sql.'))
        for parent in (key.parent for key in table.foreign_keys if key.parent not in fixed):
            raise Refusal(Fault(path, "fixed_tables", f'"{table.key}" refers to "{parent}". Make that fixed too.'))
    return fixed
