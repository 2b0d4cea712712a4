"""One step of DDL on a database that has rows: the new schema, and the rows carried over into it."""

from functools import cached_property

from sqlglot import exp

from packcore.engine import ddl, dialects
from packcore.engine.ddl.create import is_temporary, is_wanted, resolve_keys
from packcore.engine.ddl.lookup import mentioned, names_in, table_in
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.schema import Column, Table, key_of
from packcore.engine.writes.counters import counter_calls, next_values
from packcore.engine.writes.draft import ANY_TEXT, Draft
from packcore.engine.writes.integrity import write
from packcore.engine.writes.reading import Reading, assigned, is_text, table_for
from packcore.pack.sweep import Database, Row


class Migration:
    """The same for every database, so it is worked out once."""

    def __init__(self, tree: exp.Expr, draft: Draft) -> None:
        self.tree, self.old = tree, draft.schema
        self.schema = self.old.copy()
        self._filling: Reading | None = None
        if isinstance(tree, exp.Create) and tree.kind == "TABLE" and tree.expression:
            self._create_as(tree, draft)
        else:
            ddl.apply(tree, self.schema)
        parents = {key.parent for table in self.schema.tables.values() for key in table.foreign_keys}
        if self.old.dialect == "sqlite" and not parents <= self.schema.tables.keys():
            raise unsupported("a foreign key to a table that is yet to be created")
        resolve_keys(self.schema)
        self._try_out(draft)

    def run(self, draft: Draft) -> Draft:
        """The draft under the new schema. The changed table is filled anew, so its rows meet all of its constraints."""
        kept = {key: rows for key, rows in draft.before.items() if key in self.schema.tables}
        after = self._draft(draft, kept)
        if table := self._table:
            rows = self._rows(table, draft, after)
            if self.tree.args.get("not_valid"):
                after.rows[table.key] = rows
            else:
                after.rows[table.key] = []
                write(after, table, added=rows)
        if self.schema.counters.keys() != self.old.counters.keys():
            fresh = next_values(self.schema, after.rows)
            after.counters.values = {name: after.counters.values.get(name, value) for name, value in fresh.items()}
        return after

    @cached_property
    def _source(self) -> Table | None:
        """The table that the step is about, as it was."""
        is_about_table = isinstance(self.tree, exp.Alter) or self.tree.text("kind").upper() == "INDEX"
        found = self.old.find(table_in(self.tree)) if is_about_table and self.tree.find(exp.Table) else None
        return found if isinstance(found, Table) and self.tree.text("kind").upper() != "VIEW" else None

    @cached_property
    def _table(self) -> Table | None:
        """The same table as it now is, or the one that the step creates."""
        if self._source:
            return list(self.schema.tables.values())[list(self.old.tables).index(self._source.key)]
        if isinstance(self.tree, exp.Create) and self.tree.kind == "TABLE" and is_wanted(self.tree, self.old):
            return self.schema.tables[key_of(table_in(self.tree.this))]
        return None

    @cached_property
    def _origins(self) -> dict[str, exp.Expr]:
        """What each column of the changed table is made from, unless it is new."""
        columns = self._source.stored if self._source else []
        origins: dict[str, exp.Expr] = {column.name: exp.column(column.identifier) for column in columns}
        for action in self.tree.args.get("actions") or ():
            if isinstance(action, exp.RenameColumn) and action.name.lower() in origins:
                origins[action.text("to").lower()] = origins[action.name.lower()]
            elif isinstance(action, exp.ModifyColumn) and action.text("rename_from").lower() in origins:
                origins[action.this.name.lower()] = origins[action.text("rename_from").lower()]
            elif isinstance(action, exp.AlterColumn) and action.args.get("using"):
                origins[action.name.lower()] = action.args["using"]
        return origins

    def _rows(self, table: Table, before: Draft, after: Draft) -> list[Row]:
        if self._filling:
            return before.read(self._filling)
        if not self._source:
            return []
        rows = before.before.get(self._source.key, [])
        return list(zip(*(self._cells(column, table, rows, before, after) for column in table.stored), strict=True))

    def _cells(self, column: Column, table: Table, rows: list[Row], before: Draft, after: Draft) -> list[str | None]:
        origin, source = self._origins.get(column.name), self._source
        if origin is None or source is None:
            if column.not_null and not column.default and not column.counter and self.old.dialect == "mysql":
                return [after.value(_zero(column), column)] * len(rows)
            return after.defaults(column, table, len(rows))
        old = source.columns.get(origin.name.lower()) if isinstance(origin, exp.Column) else None
        if old and old.storage == column.storage:
            (position,) = source.positions((old.name,))
            return [row[position] for row in rows]
        if old and is_text(old) and not is_text(column) and self.old.dialect == "postgres" and not self._has_using:
            raise invalid(f'The text in "{column.name}" is not converted on its own. Add USING.')
        converted = before.over(rows, source, [assigned(origin, column, self.old)], [column])
        return [cell for (cell,) in converted]

    @property
    def _has_using(self) -> bool:
        return any(action.args.get("using") for action in self.tree.find_all(exp.AlterColumn))

    def _create_as(self, tree: exp.Create, draft: Draft) -> None:
        if not is_wanted(tree, self.old):
            return
        query = tree.expression.unnest()
        names = [column.name for column in tree.this.expressions]
        table = table_for(table_in(tree.this), draft.shape(Reading(query, self.old)), names)
        table.is_temporary = is_temporary(tree)
        sources = [self.old.tables[key] for key in self.old.tables_read(query)]
        for column, declared in zip(table.stored, dialects.result_types(query, self.old), strict=False):
            if declared:
                column.declared, column.storage = declared, dialects.storage_type(declared, self.old)
        for column in table.stored:
            # DuckDB forgets a declared length or scale, so a column that is copied takes them from its namesake.
            twins = (other.columns[column.name] for other in sources if column.name in other.columns)
            if twin := next((twin for twin in twins if _engine_type(twin) == _engine_type(column)), None):
                column.declared, column.storage = twin.declared, twin.storage
        self.schema.tables[table.key] = table
        has_rows = not any(option.args.get("no") for option in tree.find_all(exp.WithDataProperty))
        self._filling = Reading(query, self.old, table.stored) if has_rows else None

    def _try_out(self, draft: Draft) -> None:
        """What a server would refuse when the statement is run, and not when a row first meets it."""
        if isinstance(self.tree, exp.Create) and self.tree.kind == "VIEW":
            shape = draft.shape(Reading(self.schema.views[key_of(table_in(self.tree.this))].query, self.old))
            if len(self.tree.this.expressions) > len(shape.columns):
                raise invalid("The view lists more columns than its query returns.")
        elif table := self._table:
            trial = self._draft(draft, {})
            computed = [column.computed for column in table.columns.values() if column.computed]
            keys = [part for index in table.indexes if not index.columns for part in (*index.keys, index.where) if part]
            names_in(map(exp.to_identifier, sorted(mentioned(*table.checks, *computed))), table)
            trial.bench.hold(self.schema, {}, [])
            if parts := [*table.checks, *computed, *keys]:
                trial.over([], table, parts, [ANY_TEXT] * len(parts))
            for column in table.stored:
                if column.default and not counter_calls(column.default):
                    trial.defaults(column, table, 1)

    def _draft(self, like: Draft, rows: Database) -> Draft:
        return Draft(self.schema, rows, like.bench, like.counters, like.seeds, like.most_rows)


def _engine_type(column: Column) -> exp.DType:
    """Without its sizes."""
    type: exp.DType = exp.DataType.build(column.storage_type, "duckdb", udt=True).this
    return type


def _zero(column: Column) -> exp.Expr:
    """What MySQL gives the existing rows in a new NOT NULL column that has no default."""
    if not is_text(column) and not column.declared.is_type(*exp.DataType.NUMERIC_TYPES, exp.DType.BOOLEAN):
        return exp.null()
    return exp.Literal.string("") if is_text(column) else exp.Literal.number(0)
