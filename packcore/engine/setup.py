"""A task's setup SQL. It runs on each database before the answer does."""

from functools import lru_cache

from sqlglot import exp

from packcore.engine import ddl
from packcore.engine.bench import bench
from packcore.engine.ddl.lookup import table_in
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.schema import key_of
from packcore.engine.session import Script, State
from packcore.pack.domain import Domain


def touches_tables(setup: Script) -> bool:
    """False if it only adds views and plain indexes: then a database is the same before and after it."""
    return not all(
        isinstance(tree, exp.Create) and tree.kind in ("VIEW", "INDEX") and not tree.args.get("unique")
        for tree in setup.written
    )


@lru_cache(maxsize=8)
def domain_after(domain: Domain, text: str) -> Domain:
    """The domain as a query finds it after the setup: with its DDL, for databases on which it has already run."""
    setup, schema = Script(text, domain.dialect), ddl.schema_of(domain)
    state, statements = State.of(schema, {}), {}
    for step in setup.steps:
        if isinstance(tree := step.tree, ddl.DEFINITIONS):
            state = State.of(setup.only(step).run(state, bench(schema, AUTHOR_LIMITS, 0)).state.schema, {})
            statements[id(step.statement)] = step.statement.text
            if isinstance(tree, exp.Create) and tree.kind == "TABLE" and tree.expression:
                table = state.schema.tables[key_of(table_in(tree.this))]
                columns = [exp.ColumnDef(this=c.identifier.copy(), kind=c.declared.copy()) for c in table.stored]
                plain = exp.Create(this=exp.Schema(this=table.reference.copy(), expressions=columns), kind="TABLE")
                statements[id(step.statement)] = plain.sql(domain.dialect)
    changes: dict[str, object] = {"ddl": "\n;\n".join([domain.ddl, *statements.values()])}
    if touches_tables(setup):
        # The facts speak of the rows before the setup; and with a row taken away, these would not be its outcome.
        changes |= {"columns": {}, "invariants": (), "fixed_tables": tuple(state.schema.tables)}
    return Domain.model_validate(domain.model_dump() | changes)
