"""Foreign keys: their actions, and their checks, which wait for the end of a statement or of a transaction."""

from collections.abc import Iterator
from typing import NamedTuple

from packcore.engine.schema import ForeignKey, Schema, Table
from packcore.engine.writes.draft import Draft, Edit
from packcore.engine.writes.integrity import spelt, violation, write
from packcore.engine.writes.keys import Key, keys_of
from packcore.pack.sweep import Database, Row

_ACTIONS = ("CASCADE", "SET NULL", "SET DEFAULT")


class LooseEnd(NamedTuple):
    """Values of a foreign key that a change may have left without a parent."""

    child: Table
    foreign: ForeignKey
    keys: set[Key | None]


def follow(draft: Draft) -> Iterator[LooseEnd]:
    """Carry out ON DELETE and ON UPDATE for all that the statement did, and for what those do in turn."""
    while draft.edits:
        table, edits = draft.edits.pop(0)
        for foreign in table.foreign_keys:
            moved = _moved(edits, table, foreign.columns)
            if keys := set(keys_of([new for _, new in moved if new], table, foreign.columns)):
                yield LooseEnd(table, foreign, keys)
        for child, foreign in draft.schema.children(table):
            gone = [(old, new) for old, new in _moved(edits, table, foreign.targets) if old]
            olds = keys_of([old for old, _ in gone], table, foreign.targets)
            if fates := {key: new for key, (_, new) in zip(olds, gone, strict=True) if key}:
                _act(draft, child, foreign, fates)
                yield LooseEnd(child, foreign, set(fates))


def settle(loose_end: LooseEnd, schema: Schema, database: Database) -> None:
    child, foreign, keys = loose_end
    parent = schema.tables[foreign.parent]
    lost = keys - {None, *keys_of(database.get(parent.key, []), parent, foreign.targets)}
    for key in keys_of(database.get(child.key, []), child, foreign.columns) if lost else ():
        if key and key in lost:
            name = f"the foreign key from {child.key} ({', '.join(foreign.columns)}) to {parent.key}"
            raise violation(name, f"{child.key} refers to {spelt(key)}, which would not be in {parent.key}")


def _moved(edits: list[Edit], table: Table, names: tuple[str, ...]) -> list[Edit]:
    positions = table.positions(names)
    return [(old, new) for old, new in edits if not old or not new or any(old[p] != new[p] for p in positions)]


def _act(draft: Draft, child: Table, foreign: ForeignKey, fates: dict[Key, Row | None]) -> None:
    if foreign.on_delete not in _ACTIONS and foreign.on_update not in _ACTIONS:
        return
    rows, changed = draft.rows.get(child.key, []), dict[int, Row | None]()
    own, targets = child.positions(foreign.columns), draft.schema.tables[foreign.parent].positions(foreign.targets)
    for position, key in enumerate(keys_of(rows, child, foreign.columns)):
        if key is None or key not in fates:
            continue
        parent = fates[key]
        match foreign.on_update if parent else foreign.on_delete:
            case "CASCADE" if parent is None:
                changed[position] = None
                continue
            case "CASCADE" if parent:
                values = [parent[target] for target in targets]
            case "SET NULL":
                values = [None] * len(own)
            case "SET DEFAULT":
                values = [draft.defaults(child.columns[name], child, 1)[0] for name in foreign.columns]
            case _:
                continue
        cells = dict(zip(own, values, strict=True))
        changed[position] = tuple(cells.get(place, cell) for place, cell in enumerate(rows[position]))
    write(draft, child, changed)
