"""A SET clause."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from packcore.engine.ddl.lookup import column_in
from packcore.engine.dialects.nodes import is_default
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.schema import Column, Schema, Table
from packcore.engine.writes.draft import Draft
from packcore.engine.writes.reading import assigned
from packcore.pack.sweep import Row


def pairs(clause: Sequence[exp.Expr]) -> Iterator[tuple[exp.Column, exp.Expr]]:
    """Each column with its value; `(a, b) = (…)` is taken apart."""
    for equation in clause:
        if not isinstance(equation, exp.EQ):
            raise invalid(f'SET takes "column = value", not "{equation.sql()[:40]}".')
        left, right = equation.this, equation.expression
        is_row = isinstance(left, exp.Paren) and isinstance(right, exp.Anonymous) and right.name.upper() == "ROW"
        columns = left.expressions if isinstance(left, exp.Tuple) else [left.unnest()]
        values = _taken_apart(right, len(columns)) if isinstance(left, exp.Tuple) or is_row else [right]
        if len(values) != len(columns):
            raise invalid(f"SET gives {len(values)} values to {len(columns)} columns.")
        if not all(isinstance(column, exp.Column) for column in columns):
            raise unsupported("an assignment to a part of a column")
        yield from zip(columns, values, strict=True)


class Assignments:
    def __init__(
        self, written: Sequence[tuple[exp.Column, exp.Expr]], table: Table, schema: Schema, in_turn: str = ""
    ) -> None:
        """In MySQL, each value sees the ones before it: `in_turn` is then the name that the table goes by."""
        self.table = table
        values, stored = dict[str, exp.Expr](), dict[str, exp.Expr]()
        for target, value in written:
            column = column_in(table, target.name)
            if target.table and schema.dialect != "mysql":
                raise invalid(f'SET takes a bare column name: write "{target.name}", without "{target.table}.".')
            if column.name in values and schema.dialect in ("postgres", "duckdb"):
                raise invalid(f'The column "{column.name}" is set twice.')
            if (column.computed or column.is_always_generated) and not is_default(value):
                raise invalid(f'The column "{column.name}" is always generated, and cannot be set.')
            _require_plain(value)
            if not column.computed:
                values[column.name] = _after(stored, value, in_turn) if in_turn else value
                stored[column.name] = _as_kept(values[column.name], column)
        self.columns = [table.columns[name] for name, value in values.items() if not is_default(value)]
        self.values = [assigned(values[column.name], column, schema) for column in self.columns]
        self._reset = [table.columns[name] for name, value in values.items() if is_default(value)]
        self._stamped = [column for column in table.stored if column.on_update and column.name not in values]

    def applied(self, rows: Sequence[Row], values: Sequence[Row], draft: Draft) -> list[Row]:
        """Each row with its values, which are in the order of `columns`."""
        defaults = [draft.defaults(column, self.table, len(rows)) for column in self._reset]
        stamps = {self._position(c): draft.value(c.on_update, c) for c in self._stamped if c.on_update and rows}
        positions = list(map(self._position, [*self.columns, *self._reset]))
        changed = []
        for row, given, *rest in zip(rows, values, *defaults, strict=True):
            cells = list(row)
            for position, value in zip(positions, [*given, *rest], strict=True):
                cells[position] = value
            for position in stamps if tuple(cells) != row else ():
                cells[position] = stamps[position]
            changed.append(tuple(cells))
        return changed

    def _position(self, column: Column) -> int:
        return self.table.positions((column.name,))[0]


def _taken_apart(row: exp.Expr, width: int) -> list[exp.Expr]:
    if not isinstance(row, exp.Subquery):
        return list(row.expressions)
    names = [f"packcore {number}" for number in range(width)]
    if not row.unnest().is_star and len(row.selects) != width:
        return list(row.selects)
    alias = exp.TableAlias(this=exp.to_identifier("packcore"), columns=[exp.to_identifier(name) for name in names])
    source = exp.Subquery(this=row.unnest().copy(), alias=alias)
    return [exp.select(exp.column(name)).from_(source).subquery() for name in names]


def _require_plain(value: exp.Expr) -> None:
    """A SELECT would allow these, but SET does not."""
    for node in value.walk(prune=lambda node: isinstance(node, exp.Query)):
        if isinstance(node, exp.Window | exp.AggFunc) and not node.expressions:
            raise invalid("SET cannot hold an aggregate or a window function. Put it in a subquery.")


def _as_kept(value: exp.Expr, column: Column) -> exp.Expr:
    """A number is rounded to its column's scale."""
    if is_default(value):
        return column.default or exp.null()
    if column.declared.is_type(*exp.DataType.INTEGER_TYPES):
        return exp.cast(value, "BIGINT")
    return exp.cast(value, column.declared) if column.declared.is_type(exp.DType.DECIMAL) else value


def _after(earlier: dict[str, exp.Expr], value: exp.Expr, alias: str) -> exp.Expr:
    holder = exp.Paren(this=value.copy())
    for node in list(holder.walk(prune=lambda node: isinstance(node, exp.Query))):
        if isinstance(node, exp.Column) and node.name.lower() in earlier and node.table.lower() in ("", alias):
            node.replace(exp.paren(earlier[node.name.lower()]))
    seen: exp.Expr = holder.this
    return seen
