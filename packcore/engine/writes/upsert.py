"""What an INSERT does with a row whose key is taken: ON CONFLICT, ON DUPLICATE KEY, IGNORE and REPLACE."""

from collections.abc import Sequence

from sqlglot import exp

from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.sandbox import DataError
from packcore.engine.schema import Column, Index, Schema, Table
from packcore.engine.writes.assignments import Assignments, pairs
from packcore.engine.writes.draft import ANY_TEXT, Draft
from packcore.engine.writes.integrity import Violation, fitted, write
from packcore.engine.writes.keys import index_keys
from packcore.engine.writes.reading import (
    PLACE,
    Reading,
    copy_clauses,
    known_as,
    name_of,
    numbered,
    selecting,
    stand_in,
    with_tables,
)
from packcore.pack.sweep import Row
from packcore.verdict import Verdict

_EXCLUDED = exp.to_identifier("excluded")


def has_conflict_clause(tree: exp.Insert) -> bool:
    return bool(tree.args.get("conflict") or tree.args.get("ignore") or _alternative(tree) in ("IGNORE", "REPLACE"))


class Upsert:
    def __init__(self, tree: exp.Insert, table: Table, columns: Sequence[Column], schema: Schema) -> None:
        conflict = tree.args.get("conflict") or exp.OnConflict()
        _require_own_syntax(tree, conflict, schema.dialect)
        self._table, self._dialect = table, schema.dialect
        self._arbiters = _arbiters(conflict, table)
        self._replaces = _alternative(tree) == "REPLACE"
        self._ignores = not self._replaces and not tree.args.get("conflict")
        if self._replaces and schema.dialect == "duckdb":
            self._replaces, conflict = False, _overwriting(columns, table)
        self._resolution = _Resolution(tree, conflict, table, schema) if conflict.expressions else None

    def run(self, proposed: list[Row], draft: Draft) -> list[Row]:
        try:
            proposed = fitted(draft, self._table, proposed)
        except Violation as violation:
            if self._ignores and self._dialect != "duckdb":
                raise unsupported("an INSERT that ignores a row which breaks NOT NULL or a CHECK") from violation
            raise
        written = []
        while proposed:
            fresh, clashes, proposed = self._sorted_out(proposed, draft)
            if self._replaces:
                write(draft, self._table, dict.fromkeys(clashes))
            elif self._resolution and clashes:
                written += write(draft, self._table, self._resolution.changed(clashes, draft))
            written += write(draft, self._table, added=fresh)
        return written

    def _sorted_out(self, proposed: list[Row], draft: Draft) -> tuple[list[Row], dict[int, Row], list[Row]]:
        """The rows to add; those that meet a stored row, by its position; and those that must wait for these."""
        stored, table = draft.rows.get(self._table.key, []), self._table
        holders = [
            {key: position for position, key in enumerate(index_keys(stored, table, index, draft)) if key}
            for index in self._arbiters
        ]
        keys = [index_keys(proposed, table, index, draft) for index in self._arbiters]
        fresh, clashes, waiting = list[Row](), dict[int, Row](), list[Row]()
        for row, *own in zip(proposed, *keys, strict=True):
            met = [holder[key] for holder, key in zip(holders, own, strict=True) if key in holder]
            if any(position in clashes or position >= len(stored) for position in met):
                waiting += [row] if self._meets_twice() else []
                continue
            clashes |= dict.fromkeys(met if self._replaces else met[:1], row)
            if self._replaces or not met:
                fresh.append(row)
                for holder, key in zip(holders, own, strict=True):
                    holder.update({key: len(stored)} if key else {})
        return fresh, clashes, waiting

    def _meets_twice(self) -> bool:
        """Whether a row may change one that this statement has already written."""
        if self._resolution and self._dialect == "postgres":
            raise DataError(Verdict.FAILED, "ON CONFLICT DO UPDATE cannot change one row twice.")
        return bool(self._resolution or self._replaces) and self._dialect != "duckdb"


class _Resolution:
    """The new values of stored rows, each beside the row that met it."""

    def __init__(self, tree: exp.Insert, conflict: exp.OnConflict, table: Table, schema: Schema) -> None:
        self._table, self._stored, self._met = table, stand_in(table, "stored"), stand_in(table, "met")
        name = name_of(tree.this)
        row_alias = tree.expression.alias.lower() if tree.expression else ""

        def qualified(value: exp.Expr) -> exp.Expr:
            return _qualified(value, name, row_alias, table, schema.dialect)

        written = [(column, qualified(value)) for column, value in pairs(conflict.expressions)]
        self._assignments = Assignments(written, table, schema, name.name.lower() * (schema.dialect == "mysql"))
        select = selecting([exp.column(PLACE, name), *self._assignments.values]).from_(known_as(self._stored, name))
        select = select.join(
            known_as(self._met, _EXCLUDED), on=exp.column(PLACE, name).eq(exp.column(PLACE, _EXCLUDED))
        )
        if where := conflict.args.get("where"):
            select = select.where(qualified(where.this))
        copy_clauses(tree, select, "with_")
        wider = with_tables(schema, self._stored, self._met)
        self._reading = Reading(select, wider, [ANY_TEXT, *self._assignments.columns])

    def changed(self, clashes: dict[int, Row], draft: Draft) -> dict[int, Row]:
        rows, positions = draft.rows[self._table.key], list(clashes)
        lent = {self._stored.key: numbered(rows[p] for p in positions), self._met.key: numbered(clashes.values())}
        found = {positions[int(place or 0)]: tuple(values) for place, *values in draft.read(self._reading, lent)}
        changed = self._assignments.applied([rows[position] for position in found], list(found.values()), draft)
        return dict(zip(found, changed, strict=True))


def _qualified(value: exp.Expr, name: exp.Identifier, row_alias: str, table: Table, dialect: str) -> exp.Expr:
    """A bare column is the stored row's, except in PostgreSQL, which finds it ambiguous."""
    holder = exp.Paren(this=value.copy())
    for node in list(holder.walk(prune=lambda node: isinstance(node, exp.Query | exp.Column) or _is_values(node))):
        if _is_values(node):
            node.replace(exp.column(node.expressions[0].name, _EXCLUDED))
        elif not isinstance(node, exp.Column):
            continue
        elif node.table.lower() not in ("", name.name.lower(), "excluded", row_alias) and dialect == "mysql":
            raise unsupported("ON DUPLICATE KEY UPDATE with a column of the SELECT's tables")
        elif node.table and node.table.lower() == row_alias:
            node.set("table", _EXCLUDED.copy())
        elif not node.table and node.name.lower() in table.columns:
            if dialect == "postgres":
                raise invalid(f'"{node.name}" is ambiguous: write {name.name}.{node.name} or excluded.{node.name}.')
            node.set("table", name.copy())
    seen: exp.Expr = holder.this
    return seen


def _overwriting(columns: Sequence[Column], table: Table) -> exp.OnConflict:
    """What OR REPLACE means in DuckDB: the row stays, and takes the values that are given."""
    names = [column.identifier for column in columns or table.stored]
    return exp.OnConflict(expressions=[exp.column(name).eq(exp.column(name, _EXCLUDED)) for name in names])


def _is_values(node: exp.Expr) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.upper() in ("VALUES", "VALUE")


def _arbiters(conflict: exp.OnConflict, table: Table) -> list[Index]:
    unique = sorted((index for index in table.indexes if index.is_unique), key=lambda index: not index.is_primary)
    if name := conflict.text("constraint").lower():
        chosen = [index for index in unique if index.name == name]
    elif keys := conflict.args.get("conflict_keys"):
        is_partial = bool(conflict.args.get("index_predicate"))
        chosen = [index for index in unique if _spelt(index.keys) == _spelt(keys) and (is_partial or not index.where)]
    else:
        return unique
    if not chosen:
        raise invalid(f'ON CONFLICT names no primary key or UNIQUE constraint of "{table.key}".')
    return chosen


def _spelt(keys: Sequence[exp.Expr]) -> set[str]:
    bare = (key.this if isinstance(key, exp.Ordered) else key for key in keys)
    return {key.unnest().sql(identify=True).lower() for key in bare}


def _require_own_syntax(tree: exp.Insert, conflict: exp.OnConflict, dialect: str) -> None:
    if tree.args.get("conflict") and bool(conflict.args.get("duplicate")) != (dialect == "mysql"):
        raise invalid("ON DUPLICATE KEY is MySQL's form, and ON CONFLICT that of the other dialects.")
    if dialect == "postgres" and not tree.args.get("conflict"):
        raise invalid("PostgreSQL has no IGNORE or REPLACE. Use ON CONFLICT.")
    has_target = conflict.args.get("conflict_keys") or conflict.args.get("constraint")
    if dialect == "postgres" and conflict.expressions and not has_target:
        raise invalid("ON CONFLICT DO UPDATE needs the columns of a key, in brackets.")


def _alternative(tree: exp.Insert) -> str:
    return str(tree.args.get("alternative") or "").upper()
