"""Keys that a database does not declare, told by names and borne out by the rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

Columns = Mapping[str, Sequence[str | None]]
"""A table's cells, by column."""

_KEY_WORDS = ("id", "code", "код")
_TO_ITS_OWN = re.compile(r"(parent|manager|boss|supervisor|mentor)id|reportsto")


class Link(NamedTuple):
    table: str
    column: str
    parent: str
    target: str


def primary_key(table: str, columns: Columns) -> str | None:
    """
    >>> primary_key("categories", {"parent_id": ["1", "2"], "CategoryID": ["2", "3"]})
    'CategoryID'
    """
    names = {*_KEY_WORDS, *(f"{stem}{end}" for stem in _stems(table) for end in ("id", "code", "no"))}
    first = next(iter(columns))
    is_short = _squeezed(first).endswith("id") and _squeezed(table).startswith(_squeezed(first)[:-2][:3])
    fitting = (name for name in columns if _squeezed(name) in names or (name == first and is_short and "_" not in name))
    return next((name for name in fitting if is_key(columns[name])), None)


def is_key(cells: Sequence[str | None]) -> bool:
    return len(cells) == len({cell.casefold() for cell in cells if cell is not None}) > 0


def links_among(tables: Mapping[str, Columns], keys: Mapping[str, str]) -> Iterator[Link]:
    """`keys` has the primary key of each table that has one column for it."""
    for table, columns in tables.items():
        for column, cells in columns.items():
            named = [parent for parent, target in keys.items() if _names(Link(table, column, parent, target))]
            values = set(cells) - {None}
            holding = [parent for parent in named if values and values <= set(tables[parent][keys[parent]])]
            if len(holding) == 1:
                yield Link(table, column, holding[0], keys[holding[0]])


def parents_first(parents: Mapping[str, Sequence[str]]) -> list[str]:
    """As far as circles allow.

    >>> parents_first({"orders": ["staff", "shops"], "shops": ["staff"], "staff": ["shops", "staff"]})
    ['shops', 'staff', 'orders']
    """
    order, seen = [], set()

    def visit(table: str) -> None:
        if table not in seen:
            seen.add(table)
            for parent in parents[table]:
                visit(parent)
            order.append(table)

    for table in parents:
        visit(table)
    return order


def _names(link: Link) -> bool:
    """Whether the column's name says that it refers to the parent."""
    column, target = _squeezed(link.column), _squeezed(link.target)
    if link.table == link.parent:
        return bool(_TO_ITS_OWN.fullmatch(column))
    endings = tuple(f"{stem}{end}" for stem in _stems(link.parent) for end in ("id", target))
    is_namesake = column == target and target not in _KEY_WORDS
    return column.endswith(endings) or column in _stems(link.parent) or is_namesake


def _stems(table: str) -> set[str]:
    name = _squeezed(table.rpartition(".")[2])
    return {name, name.removesuffix("s"), name.removesuffix("es"), re.sub(r"ies$", "y", name)} - {""}


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
