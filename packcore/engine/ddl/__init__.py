"""Reads DDL into a `Schema`: a pack's own, a task's setup, and an answer alike."""

from datetime import datetime
from functools import lru_cache

from sqlglot import exp

from packcore.engine.ddl.alter import alter
from packcore.engine.ddl.create import create, resolve_keys
from packcore.engine.ddl.drop import drop
from packcore.engine.dialects.rules import folded_as_postgres
from packcore.engine.parsing import parse
from packcore.engine.rereading import reread_authored
from packcore.engine.schema import Schema
from packcore.pack.domain import Domain
from packcore.verdict import Rejected, Verdict

DEFINITIONS = (exp.Create, exp.Alter, exp.Drop)
_WITHOUT_EFFECT = (exp.Set, exp.Pragma, exp.Transaction, exp.Commit)


def schema_of(domain: Domain) -> Schema:
    """Shared between callers: copy it before changing it."""
    return _read(domain.ddl, domain.dialect, domain.now, domain.collation)


@lru_cache(maxsize=32)
def _read(ddl: str, dialect: str, now: datetime, collation: str | None) -> Schema:
    schema = Schema(dialect, now, collation)
    for statement in parse(ddl, dialect):
        try:
            for tree in reread_authored(statement, dialect):
                is_clearing = isinstance(tree, exp.Drop) and _is_absent(tree, schema)
                if not is_idle(tree) and not is_clearing:
                    apply(tree, schema)
        except Rejected as rejected:
            raise Rejected(rejected.verdict, f"line {statement.line}: {rejected}") from rejected
    resolve_keys(schema)
    return schema


def apply(statement: exp.Expr, schema: Schema) -> None:
    """A foreign key may name a table that is yet to come, so call `resolve_keys` afterwards."""
    if schema.dialect == "postgres":
        schema.spellings |= set(map(folded_as_postgres, statement.find_all(exp.Identifier)))
    match statement:
        case exp.Create():
            create(statement, schema)
        case exp.Alter():
            alter(statement, schema)
        case exp.Drop():
            drop(statement, schema)
        case _:
            raise Rejected(
                Verdict.UNSUPPORTED,
                f'"{statement.sql(schema.dialect)[:50]}" cannot be part of a schema. Use CREATE, ALTER and DROP on '
                "tables, views, indexes, sequences, domains and enums; rows go in data/.",
            )


def _is_absent(statement: exp.Drop, schema: Schema) -> bool:
    """Scripts drop what an earlier run of theirs may have left."""
    return statement.kind in ("SCHEMA", "DATABASE") or not schema.tables


def is_idle(tree: exp.Expr) -> bool:
    """Whether it is one of the settings that scripts and dumps begin with, or a transaction around them."""
    is_setting = isinstance(tree, exp.Select) and "set_config" in tree.sql().lower()
    return is_setting or isinstance(tree, _WITHOUT_EFFECT) or (isinstance(tree, exp.Command) and tree.name == "SET")
