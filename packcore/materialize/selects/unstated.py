"""What the author's data suggests and the domain does not promise. Students who rely on it fail on generated data."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Column, Table
from packcore.materialize.drawing.families import Family, family_of
from packcore.materialize.ground import Ground
from packcore.materialize.sources import table_of

_TELLING_ROWS = 5


def unstated_facts(trees: list[exp.Expr], ground: Ground) -> dict[str, dict[str, bool]]:
    """Of the columns that these statements name, as entries for "columns" in domain.json."""
    named = {
        f"{found[1].key}.{column.name.lower()}": (found[1], found[1].columns[column.name.lower()])
        for tree in trees
        for column in tree.find_all(exp.Column)
        if (found := table_of(column, ground.schema)) and found[1].key not in ground.fixed
    }
    facts = {name: dict.fromkeys(_suggested(*named[name], ground), True) for name in sorted(named)}
    return {name: own for name, own in facts.items() if own}


def _suggested(table: Table, column: Column, ground: Ground) -> Iterator[str]:
    if column.computed:
        return
    (position,) = table.positions((column.name,))
    by_file = [[row[position] for row in database.get(table.key, ())] for database in ground.authored.values()]
    if max(map(len, by_file), default=0) < _TELLING_ROWS:
        return
    if not column.not_null and not any(None in cells for cells in by_file):
        yield "not_null"
    is_distinct = all(len(set(cells)) == len(cells) for cells in by_file)
    if is_distinct and family_of(column) == Family.TEXT and (column.name,) not in table.keys:
        yield "unique"
