"""INSERT, UPDATE, DELETE and MERGE.

DuckDB lacks some constraints and misjudges others, so it is never asked to write. It works out the rows that a
statement touches, and their new values, by read-only SELECTs; the rows are changed here, under the DDL's own rules.
"""

from functools import cached_property

from sqlglot import exp

from packcore.engine.ddl.lookup import table_in
from packcore.engine.result import Result
from packcore.engine.schema import Schema, Table
from packcore.engine.writes import merge
from packcore.engine.writes.draft import Draft
from packcore.engine.writes.insert import Insert
from packcore.engine.writes.reading import Reading, table_for, with_tables
from packcore.engine.writes.returning import Returning
from packcore.engine.writes.update import Delete, Update
from packcore.pack.sweep import Row

WRITES = (exp.Insert, exp.Update, exp.Delete, exp.Merge)
NOTHING = Result((), (), [])


def _prepared(tree: exp.Expr, schema: Schema) -> Insert | Update | Delete:
    if isinstance(tree, exp.Insert):
        return Insert(tree, schema)
    return Update(tree, schema) if isinstance(tree, exp.Update) else Delete(tree, schema)


class Write:
    """One statement, made ready once for any database."""

    def __init__(self, tree: exp.Expr, schema: Schema) -> None:
        self.tree, self.schema = tree, schema
        parts = merge.parts(tree, schema) if isinstance(tree, exp.Merge) else [tree]
        self.parts = [_prepared(part, schema) for part in parts]

    @cached_property
    def returning(self) -> Returning | None:
        return Returning(self.tree, self.parts[0].table, self.schema) if self.tree.args.get("returning") else None

    def run(self, draft: Draft) -> list[Row]:
        """The rows that it added or changed, or that it deleted."""
        return [row for part in self.parts for row in part.run(draft)]


class Change:
    """A statement that writes, itself or in its WITH queries. All of its parts read the rows as it found them."""

    def __init__(self, tree: exp.Expr, draft: Draft) -> None:
        schema, tree = draft.schema, tree.copy()
        self._feeders: list[tuple[Write, Table | None]] = []
        lead = tree.args.get("with_") or exp.With()
        for query in list(lead.expressions):
            if isinstance(query.this, WRITES):
                earlier = [other.copy() for other in lead.expressions[: query.index]]
                query.this.set("with_", exp.With(expressions=earlier, recursive=lead.recursive) if earlier else None)
                write, table = Write(query.pop().this, schema), None
                if write.returning:
                    shape = write.returning.shape(draft)
                    table = table_for(table_in(exp.table_(query.args["alias"].this)), shape, query.alias_column_names)
                    schema = with_tables(schema, table)
                self._feeders.append((write, table))
                draft.lent |= {table.key: []} if table else {}
        if not lead.expressions:
            lead.pop()
        self._main = Write(tree, schema) if isinstance(tree, WRITES) else Reading(tree, schema)

    def run(self, draft: Draft, wants_result: bool) -> Result:
        for write, table in self._feeders:
            rows = write.run(draft)
            if table and write.returning:
                draft.lent[table.key] = write.returning.cells(rows, table, draft)
        if isinstance(self._main, Reading):
            return draft.result(self._main)
        rows, returning = self._main.run(draft), self._main.returning
        if returning and not wants_result:
            returning.shape(draft)
        return returning.result(rows, draft) if returning and wants_result else NOTHING
