"""One step of DDL on a database that has rows: the new schema, and the rows carried over into it."""

from dataclasses import replace
from functools import cached_property
from itertools import count

from sqlglot import exp

from packcore.engine import ddl, dialects
from packcore.engine.ddl.create import is_temporary, is_wanted, resolve_keys
from packcore.engine.ddl.lookup import mentioned, names_in, table_in
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.schema import SPARES_OLD_ROWS, Column, Schema, Table, key_of
from packcore.engine.writes.counters import counter_calls, next_values
from packcore.engine.writes.draft import ANY_TEXT, Draft
from packcore.engine.writes.integrity import write
from packcore.engine.writes.reading import Reading, assigned, is_text, selecting, table_for
from packcore.pack.sweep import Database, Row


class Migration:
    """The same for every database, so it is worked out once."""

    def __init__(self, tree: exp.Expr, draft: Draft) -> None:
        self.tree, self.old = tree, draft.schema
        self.schema = self.old.copy()
        self._filling: Reading | None = None
        self._filled: list[Column] = []
        if isinstance(tree, exp.Create) and tree.kind == "TABLE" and tree.expression:
            self._create_as(tree, draft)
        else:
            ddl.apply(tree, self.schema)
        parents = {key.parent for table in self.schema.tables.values() for key in table.foreign_keys}
        if self.old.dialect == "sqlite" and not parents <= self.schema.tables.keys():
            raise unsupported("a foreign key to a table that is yet to be created")
        resolve_keys(self.schema)
        self._part_counters()
        self._try_out(draft)

    def run(self, draft: Draft) -> Draft:
        """The draft under the new schema. The changed table is filled anew, so its rows meet all of its constraints."""
        kept = {key: rows for key, rows in draft.before.items() if key in self.schema.tables}
        after = self._draft(draft, kept)
        if table := self._table:
            rows = self._rows(table, draft, after)
            after.rows[table.key] = []
            write(after, self._for_old_rows or table, added=rows)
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
    def _for_old_rows(self) -> Table | None:
        """That table without its NOT VALID constraints, if it has any."""
        if (table := self._table) is None:
            return None
        checks = [check for check in table.checks if not check.meta.get(SPARES_OLD_ROWS)]
        keys = [key for key in table.foreign_keys if not key.spares_old_rows]
        is_whole = len(checks) + len(keys) == len(table.checks) + len(table.foreign_keys)
        return None if is_whole else replace(table, checks=checks, foreign_keys=keys)

    def _part_counters(self) -> None:
        """A new identity gets a counter of its own, though a renamed table or the model of a LIKE has its name."""
        if (table := self._table) is None:
            return
        is_copy = self.old.dialect == "postgres" and self.tree.find(exp.LikeProperty)
        neighbours = [other for other in self.schema.tables.values() if other.namespace == table.namespace]
        old = [column.counter for column in self._source.stored] if self._source else []
        for column in table.stored:
            counter = column.counter
            is_new = column.is_identity and not any(counter is other for other in old)
            if counter and is_new and not (is_copy and column.is_serial):  # that one goes on with the model's sequence
                others = (one.counter for other in neighbours for one in other.stored if one is not column)
                if counter.name in (other.name for other in others if other):
                    stem = f"{table.reference.name}_{column.name}_seq".lower()
                    names = (f"{stem}{number or ''}" for number in count())
                    column.counter = replace(counter, name=next(n for n in names if n not in self.schema.counters))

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
            rows = before.read(self._filling)
            given = {column.name: [row[place] for row in rows] for place, column in enumerate(self._filled)}
            cells = (given.get(one.name) or self._unfilled(one, table, len(rows), after) for one in table.stored)
            return list(zip(*cells, strict=True))
        if not self._source:
            return []
        rows = before.before.get(self._source.key, [])
        return list(zip(*(self._cells(column, table, rows, before, after) for column in table.stored), strict=True))

    def _cells(self, column: Column, table: Table, rows: list[Row], before: Draft, after: Draft) -> list[str | None]:
        origin, source = self._origins.get(column.name), self._source
        if origin is None or source is None:
            return self._unfilled(column, table, len(rows), after)
        old = source.columns.get(origin.name.lower()) if isinstance(origin, exp.Column) else None
        if old and old.storage == column.storage:
            (position,) = source.positions((old.name,))
            return [row[position] for row in rows]
        if old and is_text(old) and not is_text(column) and self.old.dialect == "postgres" and not self._has_using:
            raise invalid(f'The text in "{column.name}" is not converted on its own. Add USING.')
        converted = before.over(rows, source, [assigned(origin, column, self.old)], [column])
        return [cell for (cell,) in converted]

    def _unfilled(self, column: Column, table: Table, rows: int, after: Draft) -> list[str | None]:
        if column.not_null and not column.default and not column.counter and self.old.dialect == "mysql":
            return [after.value(_zero(column), column)] * rows
        return after.defaults(column, table, rows)

    @property
    def _has_using(self) -> bool:
        return any(action.args.get("using") for action in self.tree.find_all(exp.AlterColumn))

    def _create_as(self, tree: exp.Create, draft: Draft) -> None:
        if not is_wanted(tree, self.old):
            return
        query = tree.expression.unnest()
        has_definitions = self.old.dialect == "mysql" and tree.this.expressions
        names = [] if has_definitions else [column.name for column in tree.this.expressions]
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
        self._filled = table.stored
        if has_definitions:
            ddl.apply(_defining(tree, table.stored), self.schema)
            self._filled = [self.schema.tables[table.key].columns[column.name] for column in table.stored]
            query = _assigning(query, self._filled, self.old)
        else:
            self.schema.tables[table.key] = table
        has_rows = not any(option.args.get("no") for option in tree.find_all(exp.WithDataProperty))
        self._filling = Reading(query, self.old, self._filled) if has_rows else None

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


def _defining(tree: exp.Create, selected: list[Column]) -> exp.Create:
    """MySQL's CREATE TABLE (definitions) SELECT as a plain one: the columns that are only defined, then the query's."""
    plain = tree.copy()
    plain.set("expression", None)
    parts = plain.this.expressions
    defined = {part.name.lower(): part for part in parts if isinstance(part, exp.ColumnDef)}
    last = [
        defined.get(column.name) or exp.ColumnDef(this=column.identifier.copy(), kind=column.declared.copy())
        for column in selected
    ]
    plain.this.set("expressions", [*(part for part in parts if not any(part is one for one in last)), *last])
    return plain


def _assigning(query: exp.Expr, columns: list[Column], schema: Schema) -> exp.Expr:
    """The query's values, converted as these columns would store them."""
    values = (assigned(exp.column(column.identifier), column, schema) for column in columns)
    return selecting(values).from_(exp.Subquery(this=query.copy(), alias=exp.TableAlias(this=exp.to_identifier("q"))))


def _engine_type(column: Column) -> exp.DType:
    """Without its sizes."""
    type: exp.DType = exp.DataType.build(column.storage_type, "duckdb", udt=True).this
    return type


def _zero(column: Column) -> exp.Expr:
    """What MySQL gives the existing rows in a new NOT NULL column that has no default."""
    if column.declared.is_type(exp.DType.ENUM):
        return exp.Literal.string(column.declared.expressions[0].name)
    if column.declared.is_type(exp.DType.TIME):
        return exp.Literal.string("00:00:00")
    if not is_text(column) and not column.declared.is_type(*exp.DataType.NUMERIC_TYPES, exp.DType.BOOLEAN):
        return exp.null()
    return exp.Literal.string("") if is_text(column) else exp.Literal.number(0)
