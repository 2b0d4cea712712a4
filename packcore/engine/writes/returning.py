"""RETURNING: a query on the rows that a statement wrote."""

from sqlglot import exp

from packcore.engine.ddl.lookup import mentioned
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.result import Result
from packcore.engine.schema import Schema, Table
from packcore.engine.writes.assignments import pairs
from packcore.engine.writes.draft import Draft
from packcore.engine.writes.reading import Reading, copy_clauses, known_as, name_of, numbered, stand_in, with_tables
from packcore.engine.writes.update import sources_of
from packcore.pack.sweep import Database, Row


class Returning:
    def __init__(self, tree: exp.Expr, table: Table, schema: Schema) -> None:
        name = name_of(tree.this)
        self._rows = stand_in(table, "written")
        self._schema = with_tables(schema, self._rows)
        items: list[exp.Expr] = []
        for item in tree.args["returning"].expressions:
            is_whole_row = item.is_star and item.text("table").lower() in ("", name.name.lower())
            whole_row = [exp.column(column.identifier, name) for column in table.columns.values()]
            items += whole_row if is_whole_row else [item.copy()]
        self._select = exp.Select(expressions=items, from_=exp.From(this=known_as(self._rows, name)))
        copy_clauses(tree, self._select, "with_")
        self._is_exact = True
        if _names_other_tables(items, name.name.lower(), table) and (tree.args.get("from_") or tree.args.get("using")):
            # The join is made again with the written rows, which finds the same partners unless SET has moved them.
            changed = mentioned(*(column for column, _ in pairs(tree.expressions)))
            self._is_exact = changed.isdisjoint(mentioned(tree.args.get("where"), tree.args.get("from_")))
            self._select.set("joins", sources_of(tree)[1:])
            copy_clauses(tree, self._select, "where")
        self._reading = Reading(self._select, self._schema)
        self._stored: Reading | None = None
        self._shape: Result | None = None

    def shape(self, draft: Draft) -> Result:
        self._shape = self._shape or draft.shape(self._reading, {self._rows.key: []})
        return self._shape

    def result(self, rows: list[Row], draft: Draft) -> Result:
        return draft.result(self._reading, self._lent(rows))

    def cells(self, rows: list[Row], into: Table, draft: Draft) -> list[Row]:
        self._stored = self._stored or Reading(self._select, self._schema, into.stored)
        return draft.read(self._stored, self._lent(rows))

    def _lent(self, rows: list[Row]) -> Database:
        if not self._is_exact:
            raise unsupported("RETURNING with columns of a table that is joined by a column that changes")
        return {self._rows.key: numbered(rows)}


def _names_other_tables(items: list[exp.Expr], name: str, table: Table) -> bool:
    nodes = (node for item in items for node in item.walk(prune=lambda node: isinstance(node, exp.Query)))
    columns = [node for node in nodes if isinstance(node, exp.Column)]
    return any(c.table.lower() != name if c.table else c.name.lower() not in table.columns for c in columns)
