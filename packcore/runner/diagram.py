"""Lays a schema out as boxes and curves.

The best connected table stands in the middle, and each branch from it grows to one side, a column a step. So a key
only ever joins a column to itself or to the next, and no curve has to cross a box.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from packcore.runner.outline import TableOutline

HEAD, ROW = 32, 22
_LETTER, _PADDING, _GAP_X, _GAP_Y, _MARGIN, _LOOP = 7.3, 62, 64, 22, 28, 30


class Box(NamedTuple):
    table: TableOutline
    x: float
    y: float
    width: float

    @property
    def height(self) -> int:
        return _height(self.table)

    def level_of(self, column: str) -> float:
        names = [own.name.lower() for own in self.table.columns]
        return self.y + HEAD + ROW * (names.index(column) + 0.5) if column in names else self.y + HEAD / 2


class Diagram(NamedTuple):
    width: float
    height: float
    boxes: list[Box]
    curves: list[str]
    """SVG paths, each from a foreign key to what it refers to."""


def diagram_of(tables: Sequence[TableOutline]) -> Diagram:
    columns = _columns({table.key: table for table in tables})
    heights = [sum(_height(table) + _GAP_Y for table in column) - _GAP_Y for column in columns]
    boxes, x, tallest = {}, float(_MARGIN), max(heights, default=0)
    for column, height in zip(columns, heights, strict=True):
        y, width = 2 + (tallest - height) / 2, max(map(_width, column))
        for table in column:
            boxes[table.key] = Box(table, x, y, width)
            y += _height(table) + _GAP_Y
        x += width + _GAP_X
    middle = (x - _GAP_X + _MARGIN) / 2
    return Diagram(2 * middle, tallest + 4, list(boxes.values()), list(_curves(boxes, middle)))


def _columns(tables: Mapping[str, TableOutline]) -> list[list[TableOutline]]:
    near: dict[str, list[str]] = defaultdict(list)
    for key, table in tables.items():
        for parent in (c.refers_to[0] for c in table.columns if c.refers_to and c.refers_to[0] != key):
            near[key].append(parent)
            near[parent].append(key)
    columns: dict[int, list[TableOutline]] = defaultdict(list)
    left = dict(tables)

    def load(*places: int) -> int:
        return sum(_height(table) for place in places for table in columns.get(place, ()))

    for hub in sorted(tables, key=lambda key: -len(set(near[key]))):
        if hub not in left:
            continue
        columns[0 if near[hub] else min((0, 1, -1), key=load)].append(left.pop(hub))
        for first in near[hub]:
            branch = {key for ring in _rings([first], near, set(left)) for key in ring}
            side = min((-1, 1), key=load)
            for step, ring in enumerate(_rings(near[hub], near, branch), start=1):
                columns[side * step] += [left.pop(key) for key in ring]
    return [columns[place] for place in sorted(columns)]


def _rings(start: Sequence[str], near: Mapping[str, list[str]], within: set[str]) -> Iterator[list[str]]:
    while ring := [key for key in dict.fromkeys(start) if key in within]:
        yield ring
        within = within - set(ring)
        start = [other for key in ring for other in near[key]]


def _curves(boxes: Mapping[str, Box], middle: float) -> Iterator[str]:
    for box in boxes.values():
        for column in box.table.columns:
            if column.refers_to:
                parent = boxes[column.refers_to[0]]
                y1, y2 = box.level_of(column.name.lower()), parent.level_of(column.refers_to[1])
                if parent.x == box.x:
                    x1, bend = (box.x, -_LOOP) if box.x + box.width < middle else (box.x + box.width, _LOOP)
                    yield f"M{x1} {y1}C{x1 + bend} {y1} {x1 + bend} {y2} {x1} {y2}"
                else:
                    x1, x2 = (box.x + box.width, parent.x) if parent.x > box.x else (box.x, parent.x + parent.width)
                    yield f"M{x1} {y1}C{(x1 + x2) / 2} {y1} {(x1 + x2) / 2} {y2} {x2} {y2}"


def _height(table: TableOutline) -> int:
    return HEAD + ROW * len(table.columns) + 6


def _width(table: TableOutline) -> int:
    letters = max([len(table.name), *(len(column.name) + len(column.short_type) for column in table.columns)])
    return round(letters * _LETTER) + _PADDING
