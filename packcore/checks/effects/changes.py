"""How tables and schemas differ, as plain values that a terminal and a page can both show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from packcore.checks.normalize import Row
from packcore.faults import counted


@dataclass(frozen=True)
class Changes:
    """From one state of a table to another. Without a primary key, a changed row is one removed and one added."""

    added: tuple[Row, ...] = ()
    removed: tuple[Row, ...] = ()
    changed: tuple[tuple[Row, Row], ...] = ()
    """Each row before and after."""

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed)

    def __str__(self) -> str:
        """
        >>> print(changes([(1, "a"), (2, "b")], [(1, "z"), (3, "c"), (4, "d")], key=[0]))
        2 rows added, 1 removed, 1 changed
        """
        counts = {"added": len(self.added), "removed": len(self.removed), "changed": len(self.changed)}
        parts: list[str] = []
        for word, count in counts.items():
            if count:
                parts.append(f"{count:,} {word}" if parts else f"{counted(count, 'row')} {word}")
        return ", ".join(parts) or "no change"


@dataclass(frozen=True)
class Effect:
    """What a script did to one table, or to one view."""

    table: str
    columns: tuple[str, ...]
    rows: Changes
    fate: Literal["created", "altered", "dropped"] | None = None
    """What became of its definition. An altered table's rows are compared only if it has kept its columns."""

    def __str__(self) -> str:
        return f"{self.table}: {', '.join(filter(None, [self.fate, str(self.rows) if self.rows else None]))}"


@dataclass(frozen=True)
class TableDiff:
    """A table, or a view, that the answer leaves with other rows than the reference does."""

    table: str
    columns: tuple[str, ...]
    expected_rows: tuple[Row, ...]
    actual_rows: tuple[Row, ...]
    wrong: Changes
    """From the expected rows to the actual ones."""
    expected: Changes | None = None
    """What should have happened to the rows. None for a view, and for a table whose columns have changed."""
    actual: Changes | None = None

    def __str__(self) -> str:
        if self.expected is not None and str(self.expected) != str(self.actual):
            return f"{self.table} should have {self.expected}, but has {self.actual}"
        differing = {
            self.columns[place]: None
            for before, after in self.wrong.changed
            for place in range(len(before))
            if before[place] != after[place]
        }
        faults = {"missing": self.wrong.removed, "extra": self.wrong.added}
        faults[f"with a wrong {' or '.join(differing)}"] = tuple(row for row, _ in self.wrong.changed)
        return f"{self.table} has " + " and ".join(f"{counted(len(r), 'row')} {how}" for how, r in faults.items() if r)


@dataclass(frozen=True)
class Difference:
    """Reads as a sentence: "orders.total should be NOT NULL"."""

    subject: str
    """A table, a view, a sequence or a type; or a column, as "table.column"."""
    words: str

    def __str__(self) -> str:
        return f"{self.subject} {self.words}"


def changes(before: Sequence[Row], after: Sequence[Row], key: Sequence[int]) -> Changes:
    """`key` has the positions of the primary key."""
    old, new = Counter(before), Counter(after)
    removed, added = list((old - new).elements()), list((new - old).elements())
    successors = {tuple(row[position] for position in key): row for row in added} if key else {}
    pairs = {row: twin for row in removed if (twin := successors.get(tuple(row[position] for position in key)))}
    paired = set(pairs.values())
    return Changes(
        tuple(row for row in added if row not in paired),
        tuple(row for row in removed if row not in pairs),
        tuple(pairs.items()),
    )
