"""Rows as they are shown: an answer's beside the expected ones, with each difference marked."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from packcore.checks.diff import Diff
from packcore.checks.effects.changes import TableDiff
from packcore.checks.finding import Table
from packcore.checks.normalize import Cell, Row

Mark = Literal["", "missing", "extra", "changed", "misplaced"]

MOST_ROWS = 100
"""So many are shown from the top, and as many again of the marked ones below."""
_MOST_COLUMNS = 60
_MOST_CHARACTERS = 300


class Line(NamedTuple):
    cells: Row
    mark: Mark = ""
    changed: frozenset[int] = frozenset()
    """The positions at which a changed row differs from its twin."""


class Grid(NamedTuple):
    columns: tuple[str, ...]
    lines: tuple[Line, ...]
    total: int
    """Rows, with those that are not shown."""

    @property
    def numeric(self) -> set[int]:
        """The columns that hold numbers."""
        return {place for line in self.lines for place, cell in enumerate(line.cells) if isinstance(cell, int | float)}


class Comparison(NamedTuple):
    title: str
    actual: Grid | None
    expected: Grid | None
    subject: Literal["result", "changes", "rows", "structure"] = "result"
    """In a grid of changes, each row starts with what happened to it."""


def grid(table: Table, marks: dict[int, Line] | None = None) -> Grid:
    marks = marks or {}
    further = sorted(number for number in marks if number >= MOST_ROWS)[:MOST_ROWS]
    lines = [marks.get(n) or Line(table.rows[n]) for n in (*range(min(len(table.rows), MOST_ROWS)), *further)]
    short = (line._replace(cells=tuple(map(_short, line.cells[:_MOST_COLUMNS]))) for line in lines)
    return Grid(tuple(str(_short(name)) for name in table.columns[:_MOST_COLUMNS]), tuple(short), len(table.rows))


def compared(expected: Table, actual: Table, diff: Diff | None, title: str = "") -> Comparison:
    """Marks what the checks' own `diff` found. A missing row and an extra one that are much alike are one changed row.

    >>> expected, actual = Table(("id", "n"), ((1, 0), (2, 5))), Table(("id", "n"), ((1, 1), (7, 7)))
    >>> both = compared(expected, actual, Diff(missing=expected.rows, extra=actual.rows))
    >>> [line.mark for line in both.expected.lines], [line.mark for line in both.actual.lines]
    (['changed', 'missing'], ['changed', 'extra'])
    """
    diff = diff or Diff()
    missing, extra = _marked(expected.rows, diff.missing, "missing"), _marked(actual.rows, diff.extra, "extra")
    _pair_off(missing, extra)
    if diff.misplaced is not None:
        extra[diff.misplaced] = Line(actual.rows[diff.misplaced], "misplaced")
    return Comparison(title, grid(actual, extra), grid(expected, missing))


def table_compared(found: TableDiff) -> Comparison:
    expected, actual = Table(found.columns, found.expected_rows), Table(found.columns, found.actual_rows)
    return compared(expected, actual, surplus(expected.rows, actual.rows), found.table)


def surplus(expected: Sequence[Row], actual: Sequence[Row]) -> Diff:
    wanted, given = Counter(expected), Counter(actual)
    return Diff(tuple((wanted - given).elements()), tuple((given - wanted).elements()))


def _marked(rows: Sequence[Row], wrong: Sequence[Row], mark: Mark) -> dict[int, Line]:
    """Of a row's repeats, the last ones are the surplus."""
    left, marks = Counter(wrong), {}
    for number in reversed(range(len(rows))):
        if left[rows[number]] > 0:
            left[rows[number]] -= 1
            marks[number] = Line(rows[number], mark)
    return marks


def _pair_off(missing: dict[int, Line], extra: dict[int, Line]) -> None:
    """The closest pairs go first. Rows are twins if over half of their cells agree, or half and the first of them."""
    pairs = []
    for one in sorted(missing)[:MOST_ROWS]:
        for other in sorted(extra)[:MOST_ROWS]:
            cells = list(zip(missing[one].cells, extra[other].cells, strict=False))[:_MOST_COLUMNS]
            changed = frozenset(position for position, (a, b) in enumerate(cells) if a != b)
            if 2 * len(changed) + (0 in changed) <= len(cells):
                pairs.append((len(changed), 0 in changed, one, other, changed))
    for *_, one, other, changed in sorted(pairs):
        if missing[one].mark != "changed" and extra[other].mark != "changed":
            missing[one] = Line(missing[one].cells, "changed", changed)
            extra[other] = Line(extra[other].cells, "changed", changed)


def _short(cell: Cell) -> Cell:
    if isinstance(cell, tuple):
        cell = f"[{', '.join('NULL' if part is None else str(_short(part)) for part in cell[:_MOST_CHARACTERS])}]"
    return f"{cell[:_MOST_CHARACTERS]}…" if isinstance(cell, str) and len(cell) > _MOST_CHARACTERS else cell
