"""Runs a script of several statements: the author's data, or whatever `packcore query` is given."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.limits import Limits
from packcore.engine.parsing import Statement, parse
from packcore.engine.query import Query
from packcore.engine.result import Result
from packcore.engine.sandbox import Sandbox
from packcore.engine.schema import Schema
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict


@lru_cache(maxsize=6)
def loaded(script: str, schema: Schema, limits: Limits) -> Sandbox:
    """A sandbox that holds a variant. Tasks share the author's data, so this is shared: only read it."""
    sandbox = Sandbox(schema, limits)
    run_script(script, sandbox)
    return sandbox


def rows_of(script: str, sandbox: Sandbox) -> Database:
    """The rows that a script inserts into a sandbox's emptied tables."""
    sandbox.fill({})
    sandbox.execute("BEGIN")
    try:
        run_script(script, sandbox)
        return sandbox.dump()
    finally:
        sandbox.execute("ROLLBACK")


def run_script(script: str, sandbox: Sandbox) -> Result:
    """The last statement's result."""
    result = Result((), (), [])
    for target, run in groupby(parse(script, sandbox.schema.dialect), _plain_insert_target):
        statements = list(run)
        if target is not None and len(statements) > 1 and _inserted_at_once(statements, sandbox):
            result = Result((), (), [])
            continue
        for statement in statements:
            try:
                result = _run(statement, sandbox)
            except Rejected as rejected:
                raise Rejected(rejected.verdict, f"line {statement.line}: {rejected}") from rejected
    return result


def _run(statement: Statement, sandbox: Sandbox) -> Result:
    is_native = sandbox.schema.dialect == dialects.NATIVE
    query = Query(dialects.translate(statement.tree, sandbox.schema), verbatim=statement.text if is_native else None)
    if isinstance(statement.tree, exp.Query):
        return sandbox.run(query)
    result = sandbox.execute(query.sql)
    return result if statement.tree.args.get("returning") else Result((), (), [])


def _plain_insert_target(statement: Statement) -> exp.Expr | None:
    tree = statement.tree
    if not isinstance(tree, exp.Insert) or not isinstance(tree.expression, exp.Values) or tree.find(exp.Select):
        return None
    has_clauses = any(value for key, value in tree.args.items() if key not in ("this", "expression"))
    return None if has_clauses else tree.this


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
