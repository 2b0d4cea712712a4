"""Loads a script of INSERTs: the author's data, or a variant."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from sqlglot import exp

from packcore.engine import dialects, storage
from packcore.engine.ddl import is_idle
from packcore.engine.ddl.lookup import table_in
from packcore.engine.limits import Limits
from packcore.engine.parsing import Statement, parse
from packcore.engine.rereading import reread_authored
from packcore.engine.sandbox import Sandbox
from packcore.engine.schema import Schema, Table
from packcore.engine.writes import WRITES
from packcore.engine.writes.counters import counter_calls, next_values
from packcore.engine.writes.insert import listed_columns
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict

_SELF_NUMBERING = ("mysql", "sqlite")
"""Where NULL asks for an id, and an id that is given moves the counter."""


@lru_cache(maxsize=6)
def loaded(script: str, schema: Schema, limits: Limits) -> Sandbox:
    """A sandbox that holds a variant. Tasks share the author's data, so this is shared: only read it."""
    sandbox = Sandbox(schema, limits)
    _load(script, sandbox)
    return sandbox


def rows_of(script: str, sandbox: Sandbox) -> Database:
    """The rows that a script inserts into a sandbox's emptied tables."""
    sandbox.fill({})
    _catch_up(sandbox)
    sandbox.execute("BEGIN")
    try:
        _load(script, sandbox)
        return sandbox.dump()
    finally:
        sandbox.execute("ROLLBACK")


def is_plain_insert(tree: exp.Expr) -> bool:
    """Whether it is INSERT … VALUES, with no further clause."""
    has_clauses = any(value for key, value in tree.args.items() if key not in ("this", "expression"))
    return isinstance(tree, exp.Insert) and isinstance(tree.expression, exp.Values) and not has_clauses


def _load(script: str, sandbox: Sandbox) -> None:
    """The author's data goes straight to DuckDB, in any order; `legality` judges what it comes to."""
    for target, run in groupby(parse(script, sandbox.schema.dialect), _plain_insert_target):
        statements = list(run)
        if sandbox.schema.dialect in _SELF_NUMBERING:
            _catch_up(sandbox)
            for statement in statements:
                _number_nulls(statement.tree, sandbox.schema)
        if target is not None and len(statements) > 1 and _inserted_at_once(statements, sandbox):
            continue
        for statement in statements:
            try:
                _run(statement, sandbox)
            except Rejected as rejected:
                raise Rejected(rejected.verdict, f"line {statement.line}: {rejected}") from rejected


def _run(statement: Statement, sandbox: Sandbox) -> None:
    schema = sandbox.schema
    for tree in reread_authored(statement, schema.dialect):
        if isinstance(tree, exp.Query) and counter_calls(tree):
            _catch_up(sandbox)  # a dump's setval
        elif isinstance(tree, (*WRITES, exp.TruncateTable)):
            is_native = schema.dialect == dialects.NATIVE
            sandbox.execute(statement.text if is_native else dialects.to_sql(dialects.translate(tree, schema)))
        elif not is_idle(tree):
            raise Rejected(Verdict.ERROR, f'"{statement.text[:40]}" adds no rows. The schema goes in domain.json.')


def _catch_up(sandbox: Sandbox) -> None:
    """Puts each counter just past the rows that are there, whatever an earlier script drew from it."""
    if counters := sandbox.schema.counters:
        values = next_values(sandbox.schema, sandbox.dump())
        sandbox.execute(";".join(storage.restart(counters[name], value) for name, value in values.items()))


def _number_nulls(tree: exp.Expr, schema: Schema) -> None:
    table = schema.find(table_in(tree.this)) if isinstance(tree, exp.Insert) else None
    if isinstance(tree, exp.Insert) and isinstance(table, Table) and isinstance(tree.expression, exp.Values):
        names = [name.name.lower() for name in listed_columns(tree)] or list(table.columns)
        for row in tree.expression.expressions:
            for name, value in zip(names, list(row.expressions), strict=False):
                if isinstance(value, exp.Null) and name in table.columns and table.columns[name].is_identity:
                    value.replace(exp.var("DEFAULT"))


def _plain_insert_target(statement: Statement) -> exp.Expr | None:
    tree = statement.tree
    return tree.this if is_plain_insert(tree) and not tree.find(exp.Select) else None


def _inserted_at_once(statements: Sequence[Statement], sandbox: Sandbox) -> bool:
    """Dumps have a statement a row, which is slow. If the joined one fails, running them singly finds the line."""
    rows = [row for statement in statements for row in statement.tree.expression.expressions]
    joined = exp.Insert(this=statements[0].tree.this.copy(), expression=exp.Values(expressions=rows))
    try:
        sandbox.execute(dialects.to_sql(dialects.translate(joined, sandbox.schema)))
    except Rejected as rejected:
        if rejected.verdict == Verdict.LIMIT:
            raise
        return False
    return True
