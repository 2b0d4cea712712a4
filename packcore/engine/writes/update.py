"""UPDATE and DELETE: one SELECT finds the rows, with their new values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlglot import exp

from packcore.engine.ddl.lookup import existing
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.schema import Column, Schema, Table
from packcore.engine.writes.assignments import Assignments, pairs
from packcore.engine.writes.draft import Draft
from packcore.engine.writes.integrity import write
from packcore.engine.writes.reading import Reading, copy_clauses, name_of, selecting
from packcore.pack.sweep import Row


class Update:
    def __init__(self, tree: exp.Expr, schema: Schema) -> None:
        if tree.args.get("alternative") or tree.args.get("ignore"):
            raise unsupported("an UPDATE that ignores or replaces conflicting rows")
        if not tree.expressions:
            raise invalid("UPDATE needs SET and a column to change.")
        sources = sources_of(tree)
        by_source: dict[int, list[tuple[exp.Column, exp.Expr]]] = defaultdict(list)
        for column, value in pairs(tree.expressions):
            by_source[_owner(column, sources, schema) if schema.dialect == "mysql" else 0].append((column, value))
        self._targets = []
        for number, written in by_source.items():
            source = sources[number].this
            in_turn = source.alias_or_name.lower() if schema.dialect == "mysql" and len(sources) == 1 else ""
            assignments = Assignments(written, _table(source, schema), schema, in_turn)
            self._targets.append((_Target(tree, source, schema, assignments.values, assignments.columns), assignments))
        self.table = self._targets[0][0].table

    def run(self, draft: Draft) -> list[Row]:
        written = []
        for target, assignments in self._targets:
            found, rows = dict(target.found(draft)), draft.rows.get(target.table.key, [])
            changed = assignments.applied([rows[position] for position in found], list(found.values()), draft)
            written += write(draft, target.table, dict(zip(found, changed, strict=True)))
        return written


class Delete:
    def __init__(self, tree: exp.Expr, schema: Schema) -> None:
        if not tree.this:
            raise invalid("DELETE needs FROM before the table's name.")
        if tree.args.get("tables") and schema.dialect != "mysql":
            raise invalid("Nothing goes between DELETE and FROM.")
        others = [source.alias_or_name.lower() for source in tree.args.get("using") or ()]
        if tree.this.alias_or_name.lower() in others and schema.dialect != "mysql":
            raise invalid(f'"{tree.this.alias_or_name}" is named twice. Give one of them an alias.')
        sources = {source.this.alias_or_name.lower(): source.this for source in sources_of(tree)}
        names = [table.alias_or_name.lower() for table in tree.args.get("tables") or [tree.this]]
        if unknown := set(names) - set(sources):
            raise invalid(f'DELETE names "{min(unknown)}", which is not in its FROM clause.')
        self._targets = [_Target(tree, sources[name], schema) for name in names]
        self.table = self._targets[0].table

    def run(self, draft: Draft) -> list[Row]:
        deleted = []
        for target in self._targets:
            positions = [position for position, _ in target.found(draft)]
            deleted += [draft.rows[target.table.key][position] for position in positions]
            write(draft, target.table, dict.fromkeys(positions))
        return deleted


def sources_of(tree: exp.Expr) -> list[exp.Join]:
    """The target and all that it is joined to, each as a join, of which the first has no condition."""
    others = [clause.this] if (clause := tree.args.get("from_")) else list(tree.args.get("using") or ())
    joins = [join for source in others for join in _flattened(source)]
    is_repeated = any(join.this.alias_or_name.lower() == tree.this.alias_or_name.lower() for join in joins)
    return joins if is_repeated and isinstance(tree, exp.Delete) else [*_flattened(tree.this), *joins]


class _Target:
    """A row is known by its primary key, or else by all of its values: rows that are alike share one fate."""

    def __init__(
        self,
        tree: exp.Expr,
        source: exp.Expr,
        schema: Schema,
        values: Sequence[exp.Expr] = (),
        into: Sequence[Column] = (),
    ) -> None:
        self.table = table = _table(source, schema)
        known_by = [column for column in table.stored if column.name in table.primary_key] or table.stored
        self._positions = table.positions(tuple(column.name for column in known_by))
        name = name_of(source)
        first, *joins = sources_of(tree)
        select = selecting([*(exp.column(column.identifier, name) for column in known_by), *values])
        select.set("from_", exp.From(this=first.this))
        select.set("joins", joins)
        copy_clauses(tree, select, "with_", "where", "order", "limit")
        self._is_limited = bool(tree.args.get("limit"))
        self._keeps_order = bool(tree.args.get("order"))
        self._reading = Reading(select, schema, [*known_by, *into])

    def found(self, draft: Draft) -> Iterator[tuple[int, Row]]:
        """Each row's position, with its values. Where a join finds a row twice, the first counts."""
        width, matches = len(self._positions), draft.read(self._reading)
        places: dict[Row, list[int]] = defaultdict(list)
        for position, row in enumerate(draft.rows.get(self.table.key, ()) if matches else ()):
            places[tuple([row[p] for p in self._positions])].append(position)
        found = []
        for match in matches:
            alike = places[match[:width]]
            taken = 1 if self._is_limited else len(alike)
            found += [(position, match[width:]) for position in alike[:taken]]
            del alike[:taken]
        return iter(found if self._keeps_order else sorted(found, key=lambda pair: pair[0]))


def _flattened(source: exp.Expr) -> list[exp.Join]:
    bare = source.copy()
    joins = list(bare.args.get("joins") or ())
    for part in ("joins", "only"):
        bare.set(part, None)
    return [exp.Join(this=bare), *joins]


def _table(source: exp.Expr, schema: Schema) -> Table:
    if not isinstance(source, exp.Table):
        raise invalid("Only a table can be changed, and not a subquery.")
    return existing(source, schema)


def _owner(column: exp.Column, sources: list[exp.Join], schema: Schema) -> int:
    for number, join in enumerate(sources):
        table = schema.find(join.this) if isinstance(join.this, exp.Table) else None
        has_it = isinstance(table, Table) and column.name.lower() in table.columns
        if join.this.alias_or_name.lower() == column.table.lower() if column.table else has_it:
            return number
    if column.table:
        raise invalid(f'SET names "{column.table}", which is not a table of this statement.')
    return 0
