"""Changes a table's rows, unless that breaks NOT NULL, a length, a CHECK or a key."""

from collections import Counter
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

from sqlglot import exp

from packcore.engine.sandbox import DataError
from packcore.engine.schema import Deferral, Index, Table
from packcore.engine.writes.draft import ANY_TEXT, Draft, Edit
from packcore.engine.writes.keys import Key, index_keys, is_on_stored_columns, is_true
from packcore.pack.sweep import Row
from packcore.verdict import Rejected, Verdict

_MOST_REMEMBERED = 20_000
_accepted: WeakKeyDictionary[Table, set[Row]] = WeakKeyDictionary()
"""Rows known to pass a table's CHECKs. A class's answers mostly write the same few."""


class Violation(DataError):
    """A constraint of the DDL, really broken."""


def violation(constraint: str, detail: str) -> Violation:
    return Violation(Verdict.FAILED, f"It violates {constraint}: {detail}.")


def spelt(cells: Sequence[str | None]) -> str:
    return f"({', '.join('NULL' if cell is None else cell[:40] for cell in cells)})"


def write(
    draft: Draft, table: Table, changed: Mapping[int, Row | None] | None = None, added: Sequence[Row] = ()
) -> list[Row]:
    """`changed` is by position, in the order of the changes, with None to delete. Returns the rows as stored."""
    changed, rows = changed or {}, draft.rows.get(table.key, [])
    if not changed and not added:
        return []
    if len(rows) + len(added) > draft.most_rows:
        raise Rejected(Verdict.LIMIT, f'It fills "{table.key}" past the limit of {draft.bench.limits.rows:,} rows.')
    written = fitted(draft, table, [*(row for row in changed.values() if row is not None), *added])
    fresh = iter(written)
    replaced = {position: row and next(fresh) for position, row in changed.items()}
    edits: list[Edit] = [
        *((rows[position], row) for position, row in replaced.items()),
        *((None, row) for row in fresh),
    ]
    for index in table.indexes:
        if index.is_unique and written and _may_move(index, table, edits):
            _require_unique(draft, table, index, rows, edits)
    kept = (replaced.get(position, row) for position, row in enumerate(rows)) if replaced else rows
    draft.rows[table.key] = [row for row in kept if row is not None] + written[len(written) - len(added) :]
    draft.edits.append((table, edits))
    return written


def fitted(draft: Draft, table: Table, rows: list[Row]) -> list[Row]:
    """The rows as the table would store them, if each on its own is one that it accepts."""
    for position, column in enumerate(table.stored):
        if column.not_null and (row := next((row for row in rows if row[position] is None), None)):
            raise violation(f"NOT NULL on {table.key}.{column.name}", f"the row {spelt(row)} has no value there")
        if (length := column.length) and draft.schema.dialect in ("postgres", "mysql"):
            rows = [_within_length(row, position, length, table) for row in rows]
    known = _accepted.setdefault(table, set())
    if table.checks and (unknown := [row for row in rows if row not in known]):
        outcomes = draft.over(unknown, table, table.checks, [ANY_TEXT] * len(table.checks))
        for row, cells in zip(unknown, outcomes, strict=True):
            for check, cell in zip(table.checks, cells, strict=True):
                if cell is not None and not is_true(cell):
                    condition = check.sql(draft.schema.dialect, comments=False)
                    raise violation(f"CHECK ({condition}) on {table.key}", f"the row {spelt(row)} fails it")
        if len(known) < _MOST_REMEMBERED:
            known.update(unknown)
    return rows


def _within_length(row: Row, position: int, length: int, table: Table) -> Row:
    """Spaces past the end are cut, and anything else there is an error."""
    cell = row[position]
    if cell is None or (len(cell) <= length and not cell.endswith(" ")):
        return row
    column = table.stored[position]
    if len(cell.rstrip(" ")) > length:
        raise violation(f"the length of {table.key}.{column.name}", f"{spelt([cell])} has over {length} characters")
    stored = cell.rstrip(" ") if column.declared.is_type(exp.DType.CHAR, exp.DType.BPCHAR) else cell[:length]
    return (*row[:position], stored, *row[position + 1 :])


def _may_move(index: Index, table: Table, edits: list[Edit]) -> bool:
    if not is_on_stored_columns(index, table):
        return True
    positions = table.positions(index.columns)
    return any(new and (old is None or any(old[p] != new[p] for p in positions)) for old, new in edits)


def _require_unique(draft: Draft, table: Table, index: Index, rows: list[Row], edits: list[Edit]) -> None:
    """Servers look at each row as they write it, so `SET id = id + 1` can collide. DuckDB looks at the end."""
    at_the_end = index.deferral != Deferral.NEVER or draft.schema.dialect == "duckdb"
    taken: Counter[Key | None] = Counter(index_keys(rows, table, index, draft))
    olds = iter(index_keys([old for old, _ in edits if old], table, index, draft))
    news = iter(index_keys([new for _, new in edits if new], table, index, draft))
    if at_the_end:
        taken.subtract(olds)
    for old, new in edits:
        if old and not at_the_end:
            taken[next(olds)] -= 1
        if new and (key := next(news)) is not None:
            if taken[key]:
                names = ", ".join(key.sql(draft.schema.dialect) for key in index.keys)
                what = "the primary key" if index.is_primary else "the uniqueness"
                raise violation(f"{what} of {table.key} ({names})", f"{spelt(key)} is there twice")
            taken[key] += 1
