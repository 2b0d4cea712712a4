"""How a sweep's databases are stored: gzipped JSON, one database a line."""

import gzip
import io
import json
from collections.abc import Sequence

Row = tuple[str | None, ...]
"""A table's row: each stored column's value as text, in the order of the DDL."""
Database = dict[str, list[Row]]
"""Rows by table. A table that is not listed is empty."""


def pack_sweep(databases: Sequence[Database]) -> bytes:
    lines = (json.dumps(database, ensure_ascii=False, separators=(",", ":")) + "\n" for database in databases)
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", mtime=0, compresslevel=6) as file:
        file.write("".join(lines).encode())
    return packed.getvalue()


def unpack_sweep(data: bytes) -> list[Database]:
    return [
        {table: list(map(tuple, rows)) for table, rows in json.loads(line).items()}
        for line in gzip.decompress(data).splitlines()
    ]
