"""INSERT."""

from collections.abc import Sequence
from itertools import islice

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.ddl.lookup import column_in, existing, table_in
from packcore.engine.dialects.nodes import is_default
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.parsing import OVERRIDING
from packcore.engine.schema import Column, Counter, Schema
from packcore.engine.writes.counters import counter_calls, named, next_values
from packcore.engine.writes.draft import Draft
from packcore.engine.writes.integrity import write
from packcore.engine.writes.reading import Reading, assigned, is_text, selecting
from packcore.engine.writes.upsert import Upsert, has_conflict_clause
from packcore.faults import counted
from packcore.pack.sweep import Row

_VALUES_A_QUERY = 200
Given = dict[str, str | None]
"""A new row's values by column. A column that is not there takes its default."""


class Insert:
    def __init__(self, tree: exp.Insert, schema: Schema) -> None:
        self.tree, self.schema = tree, schema
        self.table = existing(table_in(tree.this), schema)
        self._listed = [column_in(self.table, name.name) for name in listed_columns(tree)]
        if len({column.name for column in self._listed}) < len(self._listed):
            raise invalid("The INSERT lists a column twice.")
        if not tree.expression and not tree.args.get("default"):
            raise invalid("The INSERT has neither VALUES nor a query.")
        self._upsert = Upsert(tree, self.table, self._listed, schema) if has_conflict_clause(tree) else None
        self._source: _Values | _Selected | None = None

    def run(self, draft: Draft) -> list[Row]:
        if self._source is None:
            is_listed = not self.tree.expression or isinstance(self.tree.expression, exp.Values)
            self._source = _Values(self) if is_listed else _Selected(self, draft)
        rows = self._completed(self._source.rows(draft), draft)
        return self._upsert.run(rows, draft) if self._upsert else write(draft, self.table, added=rows)

    def columns_for(self, width: int) -> list[Column]:
        """PostgreSQL alone lets the last columns go without a value."""
        every = list(self.table.columns.values())
        columns = self._listed or (self.table.stored if width == len(self.table.stored) < len(every) else every)
        if self.schema.dialect == "postgres" and not self._listed:
            columns = every[:width]
        if width != len(columns) and width:
            raise invalid(f"The INSERT has {counted(width, 'value')} for {counted(len(columns), 'column')}.")
        return columns[:width]

    def require_settable(self, column: Column) -> None:
        if column.computed or (column.is_always_generated and not self.tree.meta.get(OVERRIDING)):
            raise invalid(f'The column "{column.name}" is always generated, and cannot be given a value.')

    def reading(self, select: exp.Expr, into: Sequence[Column] = ()) -> Reading:
        if lead := self.tree.args.get("with_"):
            own = select.args.get("with_") or exp.With()
            queries = [query.copy() for query in (*lead.expressions, *own.expressions)]
            select = select.copy()
            select.set("with_", exp.With(expressions=queries, recursive=lead.recursive or own.recursive))
        return Reading(select, self.schema, into)

    def _completed(self, given: list[Given], draft: Draft) -> list[Row]:
        columns = []
        for column in self.table.stored:
            if column.counter and self.schema.dialect in ("mysql", "sqlite"):
                self._rewind(column, column.counter, draft)
                columns.append(self._numbered([row.get(column.name) for row in given], column.counter, draft))
                continue
            defaults = iter(draft.defaults(column, self.table, sum(column.name not in row for row in given)))
            columns.append([row[column.name] if column.name in row else next(defaults) for row in given])
        return list(zip(*columns, strict=True))

    def _rewind(self, column: Column, counter: Counter, draft: Draft) -> None:
        """Without AUTOINCREMENT, SQLite goes on from the largest id that is still there."""
        definition = column.declared.parent
        if self.schema.dialect == "sqlite" and not (definition and definition.find(exp.AutoIncrementColumnConstraint)):
            rows = {self.table.key: draft.rows.get(self.table.key, [])}
            draft.counters.values[counter.name] = next_values(self.schema, rows)[counter.name]

    def _numbered(self, cells: list[str | None], counter: Counter, draft: Draft) -> list[str | None]:
        """Here NULL asks for a number, and a number that is given moves the counter past it."""
        is_mysql, drawn = self.schema.dialect == "mysql", []
        for position, cell in enumerate(cells):
            if cell is None or (cell == "0" and is_mysql):
                drawn.append(draft.counters.draw(counter))
                cells[position] = str(drawn[-1])
            else:
                draft.counters.pass_over(counter, int(cell))
        if is_mysql and drawn:
            draft.counters.last = drawn[0]
        elif cells and not is_mysql:
            draft.counters.last = int(cells[-1] or 0)
        return cells


def listed_columns(tree: exp.Insert) -> list[exp.Expr]:
    """sqlglot hands the list to the alias, if there is one."""
    alias = next(tree.this.find_all(exp.Table)).args.get("alias")
    return list(tree.this.expressions or (alias.columns if alias else ()))


class _Values:
    """Each value is worked out on its own, since a column of VALUES has no type but the table's."""

    def __init__(self, insert: Insert) -> None:
        tuples = insert.tree.expression.expressions if insert.tree.expression else [exp.Tuple()]
        rows = [row.expressions if isinstance(row, exp.Tuple) else [row] for row in tuples]
        if len(set(map(len, rows))) > 1:
            raise invalid("The rows of VALUES are not all of one length.")
        columns = insert.columns_for(len(rows[0]))
        self._rows: list[dict[str, str | int | None]] = []
        """A number is a place among the values that need a query."""
        wanted: dict[tuple[str, str | int], tuple[int, exp.Expr, Column]] = {}
        for row in rows:
            self._rows.append({})
            for column, value in zip(columns, row, strict=True):
                if is_default(value):
                    continue
                insert.require_settable(column)
                if isinstance(value, exp.Null) or (value.is_string and is_text(column)):
                    self._rows[-1][column.name] = value.name if value.is_string else None
                else:
                    same = value.sql() if isinstance(value, exp.Literal) else id(value)
                    place, _, _ = wanted.setdefault((column.name, same), (len(wanted), value, column))
                    self._rows[-1][column.name] = place
        self._readings, pending = [], iter(wanted.values())
        while some := list(islice(pending, _VALUES_A_QUERY)):
            select = selecting(assigned(value, column, insert.schema) for _, value, column in some)
            self._readings.append(insert.reading(select, [column for _, _, column in some]))

    def rows(self, draft: Draft) -> list[Given]:
        values = [cell for reading in self._readings for cell in draft.read(reading)[0]]
        return [{name: values[c] if isinstance(c, int) else c for name, c in row.items()} for row in self._rows]


class _Selected:
    def __init__(self, insert: Insert, draft: Draft) -> None:
        select = insert.tree.expression.unnest().copy()
        draws = {}
        for position, item in enumerate(select.expressions if isinstance(select, exp.Select) else ()):
            if (calls := counter_calls(item)) and calls[0] is item.unalias():
                if select.is_star:
                    raise unsupported("nextval beside a star")
                draws[position] = named(calls[0], insert.schema)
                calls[0].replace(exp.Literal.number(0))
        names = draft.shape(insert.reading(select)).columns
        by_name = insert.tree.args.get("by_name")
        self._columns = [column_in(insert.table, n) for n in names] if by_name else insert.columns_for(len(names))
        for column in self._columns:
            insert.require_settable(column)
        self._draws = {self._columns[position].name: counter for position, counter in draws.items()}
        is_native = insert.schema.dialect == dialects.NATIVE
        converted = select if is_native else _converted(select, self._columns, insert.schema)
        self._reading = insert.reading(converted, self._columns)

    def rows(self, draft: Draft) -> list[Given]:
        names = [column.name for column in self._columns]
        return [
            dict(zip(names, row, strict=True))
            | {name: str(draft.counters.draw(counter)) for name, counter in self._draws.items()}
            for row in draft.read(self._reading)
        ]


def _converted(select: exp.Expr, columns: Sequence[Column], schema: Schema) -> exp.Select:
    """Each value as its column stores it. A bare text or NULL takes that column's type, so it is moved outside."""
    names = [exp.to_identifier(f"packcore value {number}", quoted=True) for number in range(len(columns))]
    values: list[exp.Expr] = [exp.column(name) for name in names]
    items = [item.unalias().unnest() for item in select.expressions] if isinstance(select, exp.Select) else []
    for position, item in enumerate(items):
        if item.is_string or isinstance(item, exp.Null):
            is_after_star = any(earlier.is_star for earlier in items[:position])
            values[position - len(items) if is_after_star else position] = item
    source = exp.Subquery(this=select.copy(), alias=exp.TableAlias(this=exp.to_identifier("packcore"), columns=names))
    return selecting(assigned(*pair, schema) for pair in zip(values, columns, strict=True)).from_(source)
