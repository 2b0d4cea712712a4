"""A dump's rows, as the engine reads them under the dump's own DDL."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sqlglot import exp

from packcore.engine import storage
from packcore.engine.inserts import inserts_of
from packcore.engine.legality import rules_of, violations
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.loading import rows_of
from packcore.engine.sandbox import Sandbox
from packcore.engine.schema import Column, Schema, Table, quoted, reference_to
from packcore.exchange.dumps.dump import Binary, Chunk, Dump, Origin, Piece
from packcore.exchange.dumps.spelling import bare
from packcore.faults import suggestion
from packcore.pack.sweep import Database, Row
from packcore.verdict import Rejected

_AT_ONCE = 20_000
_BINARY = re.compile(r"BLOB|BINARY|BYTEA")
_WHOLE = re.compile(r"(?i)\s*([-+]?\d+(\.0*)?|true|false)\s*")


def load(dump: Dump, schema: Schema, source: Path) -> Database:
    steps = list(_joined([_fitted(one, schema, dump) if isinstance(one, Chunk) else one for one in dump.contents]))
    sandbox = Sandbox(schema, AUTHOR_LIMITS)
    plain = [step for step in steps if isinstance(step, Chunk) and not _needs_numbers(step, schema)]
    if len(plain) == len(steps):
        for chunk in plain:
            _insert(chunk, sandbox)
        database = sandbox.dump()
    else:
        database = _run(steps, sandbox, source)
        sandbox.fill(database)
    if breach := next(violations(sandbox, rules_of(schema)), None):
        raise Origin(source).refusal(f"The row {breach}. Mend the row, or drop the constraint.")
    return database


def _fitted(chunk: Chunk, schema: Schema, dump: Dump) -> Chunk:
    """With the schema's own names, and only the columns that it stores."""
    reference = reference_to(bare(chunk.table))
    table = schema.find(reference)
    if not isinstance(table, Table):
        problem = f'These rows are for "{reference.name}", which nothing creates. Give its CREATE TABLE too.'
        raise chunk.origin.refusal(problem)
    names = list(map(bare, chunk.columns))
    if not names:
        is_all = bool(chunk.rows) and len(chunk.rows[0]) == len(table.columns)
        names = list(table.columns) if is_all else [column.name for column in table.stored]
    if unknown := next((name for name in names if name not in table.columns), None):
        raise chunk.origin.refusal(f'"{table.key}" has no column "{unknown}". {suggestion(unknown, table.columns)}')
    if odd := next((row for row in chunk.rows if len(row) != len(names)), None):
        raise chunk.origin.refusal(f"The row {odd!r:.80} has {len(odd)} values for {len(names)} columns. Mend it.")
    columns = zip(map(table.columns.__getitem__, names), zip(*chunk.rows, strict=True), strict=False)
    stored = {one.name: _storable(cells, one, table, chunk, dump) for one, cells in columns if one.computed is None}
    return Chunk(chunk.origin, table.key, list(stored), list(zip(*stored.values(), strict=True)))


def _storable(cells: Row, column: Column, table: Table, chunk: Chunk, dump: Dump) -> Row:
    """DuckDB would round a fraction into a whole number, without a word."""
    name, kind = f"{table.key}.{column.name}", column.declared
    if not any(column.name in key for key in (*table.keys, *(foreign.columns for foreign in table.foreign_keys))):
        cells = _without_binary(cells, column, name, dump)
    if kind.is_type(*exp.DataType.TEMPORAL_TYPES) and any(cell and cell.startswith("0000-00") for cell in cells):
        dump.left_out["zero dates, which become NULL, in"].append(name)
        return tuple(None if cell and cell.startswith("0000-00") else cell for cell in cells)
    if respell := _SPELLINGS.get((dump.dialect, kind.this)):
        return tuple(None if cell is None else respell(cell) for cell in cells)
    if "" in cells and kind.is_type(*exp.DataType.NUMERIC_TYPES, *exp.DataType.TEMPORAL_TYPES):
        dump.left_out["empty texts among numbers or dates, which become NULL, in"].append(name)
        cells = tuple(cell or None for cell in cells)
    is_whole = column.storage_type.endswith(("INT", "INTEGER"))
    if is_whole and (odd := next((cell for cell in cells if cell and not _WHOLE.fullmatch(cell)), None)):
        raise chunk.origin.refusal(f'{name} is for whole numbers, but holds "{odd[:40]}". Mend it, or the type.')
    return cells


def _without_binary(cells: Row, column: Column, name: str, dump: Dump) -> Row:
    blank, is_binary = "" if column.not_null else None, _BINARY.search(column.declared.this.name)
    kept = tuple(blank if is_binary or isinstance(cell, Binary) else cell for cell in cells)
    if kept != cells:
        dump.left_out["the binary values of"].append(name)
    return kept


def _list(cell: str) -> str:
    return re.sub(r'"(?:[^"\\]|\\.)*"|[{}]', lambda found: {"{": "[", "}": "]"}.get(found[0], found[0]), cell)


def _amount(cell: str) -> str:
    """
    >>> _amount("-$1,000.50"), _amount("1 000,50 ₽")
    ('-1000.50', '1000.50')
    """
    return re.sub(r"[^-\d|]", "", re.sub(r"[.,](?=\d\d\D*$)", "|", cell)).replace("|", ".")


def _bits(cell: str) -> str:
    if re.fullmatch(r"0x[0-9A-Fa-f]+|[1-9]\d*|0", cell):
        return str(int(cell, 0))
    return str(int.from_bytes(cell.encode("latin-1", "replace")))


_SPELLINGS: dict[tuple[str, exp.DType], Callable[[str], str]] = {
    ("postgres", exp.DType.ARRAY): _list,
    ("postgres", exp.DType.MONEY): _amount,
    ("mysql", exp.DType.BIT): _bits,
}


def _joined(steps: Sequence[Chunk | Piece]) -> Iterator[Chunk | Piece]:
    """Many dumps have an INSERT for each row."""
    last: Chunk | Piece | None = None
    for step in steps:
        if isinstance(step, Chunk) and isinstance(last, Chunk) and (step.table, step.columns) == last[1:3]:
            last.rows.extend(step.rows)
        elif not isinstance(step, Chunk) or step.rows:
            yield (last := step)


def _needs_numbers(chunk: Chunk, schema: Schema) -> bool:
    """Which id a row then gets is the dialect's to say."""
    counted = [column.name for column in schema.tables[chunk.table].stored if column.counter]
    places = [chunk.columns.index(name) for name in counted if name in chunk.columns]
    return len(places) < len(counted) or any(row[place] is None for place in places for row in chunk.rows)


def _insert(chunk: Chunk, sandbox: Sandbox) -> None:
    target = f"{sandbox.schema.tables[chunk.table].sql_name} ({', '.join(map(quoted, chunk.columns))})"
    try:
        for start in range(0, len(chunk.rows), _AT_ONCE):
            sandbox.execute(storage.insert_rows(target, chunk.rows[start : start + _AT_ONCE]))
    except Rejected as rejected:
        reason = rejected.message.removeprefix("It may be valid, but DuckDB cannot run it. ")
        raise chunk.origin.refusal(f"The rows of {chunk.table} do not load: {reason} Mend the value.") from rejected


def _run(steps: Sequence[Chunk | Piece], sandbox: Sandbox, source: Path) -> Database:
    statements = [step.sql if isinstance(step, Piece) else _as_insert(step, sandbox.schema) for step in steps]
    try:
        return rows_of("\n;\n".join(statements), sandbox)
    except Rejected as rejected:
        found = re.match(r"line (\d+): ", rejected.message)
        reason = rejected.message.removeprefix(found[0] if found else "")
        origin, line = Origin(source), 1
        for step, sql in zip(steps, statements, strict=True):
            if found and line <= int(found[1]):
                origin = step.origin
            line += sql.count("\n") + 2
        raise origin.refusal(f"The rows do not load: {reason} Mend that, or check --dialect.") from rejected


def _as_insert(chunk: Chunk, schema: Schema) -> str:
    table = schema.tables[chunk.table]
    given = replace(table, columns={name: table.columns[name] for name in chunk.columns}, foreign_keys=[])
    return inserts_of({table.key: chunk.rows}, replace(schema, tables={table.key: given}))
