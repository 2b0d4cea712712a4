"""TRUNCATE. No foreign key acts on it: a table that refers to an emptied one must be emptied too."""

from sqlglot import exp

from packcore.engine.ddl.lookup import existing
from packcore.engine.dialects.refusals import invalid
from packcore.engine.writes.draft import Draft


def truncate(tree: exp.TruncateTable, draft: Draft) -> None:
    schema = draft.schema
    if schema.dialect == "sqlite":
        raise invalid("SQLite has no TRUNCATE. Use DELETE.")
    tables = [existing(reference, schema) for reference in tree.expressions]
    for table in tables:
        for child, _ in schema.children(table):
            if child in tables:
                continue
            if tree.text("option").upper() != "CASCADE":
                raise invalid(f'"{table.key}" cannot be truncated, since "{child.key}" refers to it.')
            tables.append(child)
    if tree.text("identity").upper() == "RESTART" or schema.dialect == "mysql":
        own = [c.counter for table in tables for c in table.stored if c.counter and c.is_identity]
        draft.counters.values |= {counter.name: counter.start for counter in own}
    draft.rows |= {table.key: [] for table in tables}
