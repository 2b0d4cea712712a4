"""Which of a schema's tables a statement's names stand for."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Schema, Table

_STATEMENTS = (exp.Select, exp.Update, exp.Delete)


def sources_of(statement: exp.Expr) -> list[exp.Expr]:
    """The tables and subqueries that one SELECT, UPDATE or DELETE reads, in their order."""
    clauses = [statement.args.get("from_"), *(statement.args.get("joins") or ())]
    return [source for source in (statement.args.get("this"), *(c.this for c in clauses if c)) if source]


def tables_of(statement: exp.Expr, schema: Schema) -> Iterator[tuple[str, Table]]:
    """Those of its sources that are real tables, each with the name that it goes by."""
    for source in sources_of(statement):
        if isinstance(source, exp.Table) and isinstance(table := schema.find(source), Table):
            yield source.alias_or_name, table


def table_of(column: exp.Column, schema: Schema) -> tuple[str, Table] | None:
    """The real table that a column is read from, looking outwards as SQL does."""
    statement = column.find_ancestor(*_STATEMENTS)
    while statement:
        for alias, table in tables_of(statement, schema):
            if column.table.lower() in ("", alias.lower()) and column.name.lower() in table.columns:
                return alias, table
        statement = statement.find_ancestor(*_STATEMENTS)
    return None


def is_link(condition: exp.Expr) -> bool:
    """Whether it is one column equal to another, as joins are written."""
    return isinstance(condition, exp.EQ) and all(isinstance(side, exp.Column) for side in condition.iter_expressions())
