"""What a dump holds, in terms that are the same for every kind."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from packcore.faults import Fault, Refusal
from packcore.pack.domain import Dialect
from packcore.pack.sweep import Row

MOST_BYTES = 128 * 2**20
MOST_ROWS = 1_000_000


class Origin(NamedTuple):
    file: Path
    line: int = 0

    def refusal(self, problem: str) -> Refusal:
        return Refusal(Fault(self.file, f"line {self.line}" if self.line else "", problem))


class Binary(str):
    """One of SQLite's blobs, in hexadecimal. Any of its columns may hold one."""


class Piece(NamedTuple):
    """One statement."""

    origin: Origin
    sql: str


class Chunk(NamedTuple):
    """Rows for one table. Names are as SQL spells them."""

    origin: Origin
    table: str
    columns: list[str]
    """Empty for all, in their order."""
    rows: list[Row]


@dataclass
class Dump:
    dialect: Dialect
    definitions: list[Piece] = field(default_factory=list)
    contents: list[Chunk | Piece] = field(default_factory=list)
    """In the order in which they are to be loaded."""
    remarks: dict[str, str] = field(default_factory=dict)
    """COMMENT ON, by "table" or "table.column" as it is spelled."""
    collations: set[str | None] = field(default_factory=set)
    """Those of MySQL's tables. None stands for any that ignores case."""
    notes: list[str] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Names, by what they are."""

    @property
    def row_count(self) -> int:
        return sum(len(chunk.rows) for chunk in self.contents if isinstance(chunk, Chunk))


def too_big(path: Path) -> Refusal:
    limits = f"{MOST_BYTES >> 20} MB and {MOST_ROWS:,} rows"
    return Origin(path).refusal(f"A dump may hold up to {limits}. Dump fewer rows: a pack keeps only some thousands.")
