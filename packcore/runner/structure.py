"""A schema as rows, so that two of them can stand side by side."""

from collections.abc import Collection, Iterator

from packcore.checks.effects.changes import Difference
from packcore.checks.effects.snapshot import ColumnShape, ForeignKeyShape, IndexShape, Snapshot, TableShape
from packcore.checks.finding import Table
from packcore.checks.grids import Comparison, compared, grid, surplus
from packcore.checks.normalize import Row

_HEADINGS = ("name", "definition")
_RULE_WORDS = {
    "primary key": "PK",
    "foreign key": "FK",
    "UNIQUE": "UNIQUE",
    "index": "INDEX",
    "should accept": "CHECK",
    "should refuse": "CHECK",
}
"""How a difference in a table says which kind of its rules it is about."""


def structures(
    before: Snapshot, actual: Snapshot | None, expected: Snapshot | None, wrong: Collection[Difference]
) -> Comparison:
    """Only what either side has changed is listed, and only what the check calls `wrong` is marked.

    So a default or a constraint that is spelt in another way, but means the same, is not held against the answer.
    """
    old, given, wanted = (_objects(one or before) for one in (before, actual, expected))
    keys = [key for key in old | wanted | given if not old.get(key) == given.get(key) == wanted.get(key)]
    own, right = (Table(_HEADINGS, tuple(r for key in keys for r in side.get(key, ()))) for side in (given, wanted))
    if actual is None or expected is None:
        return Comparison("", grid(own) if actual else None, grid(right) if expected else None, "structure")
    names = {one.subject for one in wrong}
    names |= {f"{one.subject} {kind}" for one in wrong for word, kind in _RULE_WORDS.items() if word in one.words}
    for key in given.keys() ^ wanted.keys():
        names |= {str(row[0]) for row in (given | wanted)[key] if key in names}
    differing = surplus(*([row for row in side.rows if row[0] in names] for side in (right, own)))
    return compared(right, own, differing)._replace(subject="structure")


def _objects(snapshot: Snapshot) -> dict[str, list[Row]]:
    views = {key: f"VIEW ({', '.join(name or '…' for name in names)})" for key, names in snapshot.views.items()}
    sequences = {key: f"SEQUENCE START {start} INCREMENT {step}" for key, (start, step) in snapshot.sequences.items()}
    enums = {key: f"ENUM ({', '.join(labels)})" for key, labels in snapshot.enums.items()}
    others: dict[str, list[Row]] = {key: [(key, text)] for key, text in (views | sequences | enums).items()}
    return {key: list(_table(key, table)) for key, table in snapshot.tables.items()} | others


def _table(key: str, table: TableShape) -> Iterator[Row]:
    yield from ((f"{key}.{name}", _column(column)) for name, column in table.columns.items())
    if table.primary_key:
        yield f"{key} PK", f"({', '.join(table.primary_key)})"
    yield from ((f"{key} FK", _foreign_key(one)) for one in table.foreign_keys)
    yield from ((f"{key} {'UNIQUE' if index.unique else 'INDEX'}", _index(index)) for index in table.indexes)
    yield from ((f"{key} CHECK", check) for check in table.checks)


def _column(column: ColumnShape) -> str:
    return _spelt(
        column.type,
        column.not_null and "NOT NULL",
        column.default and f"DEFAULT {column.default}",
        column.numbering and "IDENTITY" + ("" if column.numbering == (1, 1) else f" {column.numbering}"),
        column.computed and f"AS ({column.computed})",
        column.on_update and f"ON UPDATE {column.on_update}",
    )


def _foreign_key(key: ForeignKeyShape) -> str:
    return _spelt(
        f"({', '.join(key.columns)}) REFERENCES {key.parent} ({', '.join(key.targets)})",
        key.on_delete != "NO ACTION" and f"ON DELETE {key.on_delete}",
        key.on_update != "NO ACTION" and f"ON UPDATE {key.on_update}",
        not key.deferral.startswith("NOT") and key.deferral,
    )


def _index(index: IndexShape) -> str:
    return _spelt(
        f"({index.listed_keys})",
        index.nulls_collide and "NULLS NOT DISTINCT",
        index.where and f"WHERE {index.where}",
    )


def _spelt(*clauses: object) -> str:
    return " ".join(str(clause) for clause in clauses if clause)
