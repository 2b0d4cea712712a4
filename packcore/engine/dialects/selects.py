"""One SELECT block, clause by clause, in the order in which its names come into view."""

from typing import NamedTuple

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.aggregates import BLOCK
from packcore.engine.dialects.grouping import SETS, settle_ungrouped
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rows import Place, Rows, Slot
from packcore.engine.dialects.scope import Aliases, Field, Scope
from packcore.engine.dialects.sources import Translate, from_clause
from packcore.engine.dialects.values import INTEGERS, TEXT, Kind, Value

_CLAUSES = ("expressions", "from_", "joins", "where", "group", "having", "windows", "distinct", "order", "limit")


class Item(NamedTuple):
    """An entry of the select list, once stars are expanded."""

    key: str
    name: str
    value: Value
    written: exp.Expr | None = None


def select(node: exp.Select, scope: Scope, place: Place, query: Translate) -> Rows:
    if node.args.get("qualify"):
        raise invalid(f"{scope.rules.title} has no QUALIFY. Filter on the window function in an outer query.")
    nodes.require_only(node, *_CLAUSES, "offset", "with_", "locks", "operation_modifiers", "hint")
    translated = exp.Select()
    if (source := node.args.get("from_")) and not _is_dual(source.this, scope):
        first, *joins = from_clause(source.this, node.args.get("joins") or [], scope, query)
        translated = exp.Select(from_=exp.From(this=first), joins=joins)
    scope.windows = {scope.rules.folded(window.this): window for window in node.args.get("windows") or ()}
    if not node.expressions and scope.rules.name == "postgres" and place != Place.TOP:
        raise unsupported("a subquery without columns")
    items = select_list(node.expressions, scope)
    if where := node.args.get("where"):
        with scope.within("WHERE", Aliases.AFTER_COLUMNS if scope.rules.name == "sqlite" else Aliases.HIDDEN):
            translated.set("where", exp.Where(this=_without_aggregates(scope.condition(where.this), scope)))
    keys = _group_by(node.args["group"], translated, items, scope) if node.args.get("group") else []
    having = _having(node.args["having"].this, keys, items, scope) if node.args.get("having") else None
    order = _order_by(node, translated, items, scope)
    is_grouped = bool(node.args.get("group") or scope.aggregates or (having and scope.rules.name == "postgres"))
    if having and is_grouped:
        translated.set("having", exp.Having(this=having))
    elif having:
        translated.where(nodes.operand(having), copy=False)
    _distinct(node, translated, items, scope)
    limit(node, translated, scope, items)
    # MySQL keeps such a derived table in a temporary one, whose columns hold only the digits that they show.
    is_stored = scope.rules.name == "mysql" and place == Place.DERIVED
    is_stored &= is_grouped or any(map(node.args.get, ("distinct", "limit")))
    rows = _project(translated, items, scope, place, is_shown=place == Place.TOP or is_stored)
    if is_grouped:
        settle_ungrouped(translated, keys, scope)
    return rows._replace(order=order)


def select_list(written: list[exp.Expr], scope: Scope) -> list[Item]:
    if not written:  # PostgreSQL gives rows without columns, which no task asks for
        raise invalid("Nothing is selected. List the columns after SELECT.")
    rules, items = scope.rules, []
    for node in written:
        if isinstance(node, exp.Star) or (isinstance(node, exp.Column) and node.is_star):
            expanded = _star(node, scope)
        else:
            bare = node.this if isinstance(node, exp.Alias) else node
            name = rules.spelt(node.args["alias"]) if bare is not node else rules.column_name(bare)
            expanded = [Item(name if rules.name == "postgres" else name.lower(), name, scope.value(bare), bare)]
        for item in expanded:
            scope.outputs.setdefault(item.key, item.value)
        items += expanded
    return items


def limit(node: exp.Expr, translated: exp.Expr, scope: Scope, items: list[Item] | None = None) -> None:
    clause, offset = node.args.get("limit"), node.args.get("offset")
    if offset:
        if not clause and scope.rules.name != "postgres":
            raise invalid(f"In {scope.rules.title}, OFFSET needs a LIMIT before it.")
        translated.set("offset", exp.Offset(expression=_count(offset.expression, scope)))
    if not clause:
        return
    options = clause.args.get("limit_options") or exp.LimitOptions()
    nodes.require_only(options, "rows", "with_ties")
    written = (clause.args.get("count") or nodes.number(1)) if isinstance(clause, exp.Fetch) else clause.expression
    if written.name.upper() == "ALL" or (scope.rules.name == "sqlite" and isinstance(written, exp.Neg)):
        return
    count = _count(written, scope)
    if not options.args.get("with_ties"):
        translated.set("limit", exp.Limit(expression=count))
    elif not translated.args.get("order"):
        raise invalid("WITH TIES needs an ORDER BY.")
    elif offset or items is None or node.args.get("distinct"):
        raise unsupported("WITH TIES beside OFFSET, DISTINCT or a set operation")
    else:
        order = translated.args["order"].copy()
        for key in order.expressions:
            if key.this.is_int:
                key.set("this", nodes.settled(items[int(key.this.name) - 1].value.copy()))
        rank = exp.Window(this=nodes.call("rank"), order=order, over="OVER")
        translated.set("qualify", exp.Qualify(this=nodes.binary(exp.LTE, rank, count)))


def position(key: exp.Expr, count: int, clause: str) -> int | None:
    """The item that a number in GROUP BY or ORDER BY stands for."""
    if not isinstance(key, exp.Literal) or not key.is_int:
        return None
    if not 1 <= int(key.name) <= count:
        raise invalid(f"{clause} {key.name} points outside the select list, which has {count} columns.")
    return int(key.name) - 1


def ordered(key: exp.Expr, this: exp.Expr) -> exp.Expr:
    return exp.Ordered(this=this, desc=key.args.get("desc"), nulls_first=key.args.get("nulls_first"))


def sorted_fields(keys: list[exp.Expr]) -> tuple[tuple[int, bool], ...]:
    """The positions among translated sort keys, and whether each descends."""
    return tuple((int(key.this.name) - 1, bool(key.args.get("desc"))) for key in keys if key.this.is_int)


def _is_dual(source: exp.Expr, scope: Scope) -> bool:
    return scope.rules.name == "mysql" and isinstance(source, exp.Table) and source.name.lower() == "dual"


def _star(node: exp.Expr, scope: Scope) -> list[Item]:
    nodes.require_only(node.this if isinstance(node, exp.Column) else node)
    columns = scope.visible
    if table := node.args.get("table"):
        source = next(filter(None, (block.source_named(table) for block in scope.outwards())), None)
        if source is None:
            raise invalid(f'There is no table or alias "{table.name}" for "{table.name}.*".')
        columns = source.columns
    if not columns:
        raise invalid("SELECT * needs a FROM clause.")
    keeps_case = scope.rules.name != "postgres"
    return [
        Item(key, name if keeps_case and name.lower() == key else key, column.value())
        for column in columns
        for key, name in [(column.field.key, scope.written_name(column.field.label))]
    ]


def _without_aggregates(node: exp.Expr, scope: Scope) -> exp.Expr:
    """An alias or a position can bring one into a clause that allows none."""
    if scope.aggregates and any(part.meta_get(BLOCK) == id(scope) for part in node.walk()):
        raise invalid(f"An aggregate function cannot stand in {scope.clause}.")
    return node


def _item_for(key: exp.Expr, items: list[Item], scope: Scope, prefers_alias: bool) -> int | None:
    """The item that a key of GROUP BY or ORDER BY points at: by number, by name, or by repeating it."""
    key = key.unnest() if isinstance(key, exp.Paren) else key
    if isinstance(key, exp.Column) and not key.table and not key.is_star:
        name = scope.rules.folded(key.this)
        named = [number for number, item in enumerate(items) if item.key == name]
        if named and (prefers_alias or not scope.columns_named(name)):
            if scope.rules.name == "postgres" and len({items[number].value.node for number in named}) > 1:
                raise invalid(f'{scope.clause} "{key.name}" is ambiguous: several selected columns have that name.')
            return named[0]
        return None
    if key.is_string and scope.rules.name == "postgres":
        raise invalid(f"{scope.clause} cannot take a quoted text. Write the column's name without single quotes.")
    numbered = position(key, len(items), scope.clause)
    if numbered is not None or isinstance(key, exp.Column):
        return numbered
    return next((number for number, item in enumerate(items) if item.written == key), None)


def _group_by(group: exp.Group, translated: exp.Select, items: list[Item], scope: Scope) -> list[exp.Expr]:
    if group.args.get("all") and not group.expressions:
        raise invalid("GROUP BY needs a list of columns.")
    nodes.require_only(group, "expressions", "rollup", "all")
    keys: list[exp.Expr] = []

    def element(node: exp.Expr) -> exp.Expr:
        if isinstance(node, SETS):
            if scope.rules.name == "sqlite" or (scope.rules.name == "mysql" and isinstance(node, exp.Tuple)):
                raise invalid(f"{scope.rules.title} groups by a plain list of values, without brackets.")
            return type(node)(expressions=[element(part) for part in node.expressions])
        number = _item_for(node, items, scope, prefers_alias=False)
        key = _without_aggregates(scope.value(node).node if number is None else items[number].value.node.copy(), scope)
        keys.append(key.copy())
        if number is not None and key.find(exp.Select):  # DuckDB does not know a subquery when it is repeated
            return nodes.number(number + 1)
        return nodes.cast(key, "VARCHAR") if isinstance(key, exp.Literal) else key

    with scope.within("GROUP BY", _late_aliases(scope)):
        elements = [element(node) for node in group.expressions]
    if group.args.get("rollup"):
        if scope.rules.name != "mysql":
            raise invalid(f"{scope.rules.title} has no WITH ROLLUP.")
        elements = [exp.Rollup(expressions=elements)]
    flat = [part for node in elements for part in (node.expressions or [node] if type(node) is exp.Tuple else [node])]
    translated.set("group", exp.Group(expressions=flat))
    return keys


def _late_aliases(scope: Scope) -> Aliases:
    return Aliases.HIDDEN if scope.rules.name == "postgres" else Aliases.AFTER_COLUMNS


def _having(node: exp.Expr, keys: list[exp.Expr], items: list[Item], scope: Scope) -> exp.Expr:
    if scope.rules.name != "mysql":
        with scope.within("HAVING", _late_aliases(scope)):
            return scope.condition(node)
    # MySQL looks among the grouped columns first, and in the select list next.
    selected = scope.outputs
    grouped = {column.field.key: value for column in scope.visible if (value := column.value()).node in keys}
    scope.outputs = selected | grouped
    parts = [*keys, *(item.value.node for item in items)]
    scope.selected = {scope.written_name(column.name).lower() for part in parts for column in part.find_all(exp.Column)}
    with scope.within("HAVING", Aliases.BEFORE_COLUMNS):
        condition = scope.condition(node)
    scope.outputs = selected
    if any(not window.find_ancestor(exp.Select) for window in condition.find_all(exp.Window)):
        raise invalid("A window function cannot stand in HAVING. Compute it in a subquery.")
    return condition


def _sort_key(key: exp.Expr, items: list[Item], scope: Scope) -> exp.Expr:
    """A position wherever there is one, which is how later steps know the key among the columns."""
    if isinstance(key, exp.Collate) and scope.rules.name == "sqlite":  # it may follow a position or an alias
        number = _item_for(key.this, items, scope, prefers_alias=True)
        if number is not None:
            written = items[number].written or exp.column(items[number].name)
            key = exp.Collate(this=written.copy(), expression=key.expression.copy())
    number = _item_for(key, items, scope, prefers_alias=True)
    value = scope.value(key) if number is None else items[number].value
    if number is None:
        number = next((place for place, item in enumerate(items) if item.value.node == value.node), None)
    if number is not None:
        return nodes.number(number + 1)
    is_constant = isinstance(value.node, exp.Literal | exp.Null | exp.Boolean | exp.Neg) and not value.node.find(
        exp.Column
    )
    return nodes.cast(value.node, "VARCHAR") if is_constant else nodes.settled(value)


def _order_by(
    node: exp.Select, translated: exp.Select, items: list[Item], scope: Scope
) -> tuple[tuple[int, bool], ...]:
    if not (order := node.args.get("order")):
        return ()
    with scope.within("ORDER BY", _late_aliases(scope)):
        keys = [ordered(key, _sort_key(part, items, scope)) for key in order.expressions for part in _parts(key, scope)]
    translated.set("order", exp.Order(expressions=keys))
    return sorted_fields(keys)


def _parts(key: exp.Expr, scope: Scope) -> list[exp.Expr]:
    """PostgreSQL sorts a row of columns as it would sort the columns."""
    this = key.this if isinstance(key, exp.Ordered) else key
    is_row = scope.rules.name == "postgres" and isinstance(this, exp.Tuple)
    is_row &= bool(key.args.get("desc")) == bool(key.args.get("nulls_first"))
    is_plain = is_row and all(
        isinstance(part, exp.Column) and (part.table or not _hides(part, scope)) for part in this.expressions
    )
    return this.expressions if is_plain else [this]


def _hides(column: exp.Column, scope: Scope) -> bool:
    """Whether an item of the select list has this column's name and another value."""
    item = scope.outputs.get(scope.rules.folded(column.this))
    return item is not None and item.node != scope.value(column).node


def _distinct(node: exp.Select, translated: exp.Select, items: list[Item], scope: Scope) -> None:
    if not (distinct := node.args.get("distinct")):
        return
    order = translated.args.get("order")
    sorted_by = [key.this for key in order.expressions] if order else []
    if not (on := distinct.args.get("on")):
        if scope.rules.name == "postgres" and not all(key.is_int for key in sorted_by):
            raise invalid("With SELECT DISTINCT, whatever ORDER BY uses must be in the select list.")
        translated.set("distinct", exp.Distinct())
        return
    if scope.rules.name != "postgres":
        raise invalid(f"{scope.rules.title} has no DISTINCT ON.")
    with scope.within("ORDER BY"):
        keys = [_sort_key(key, items, scope) for key in on.expressions]
    leading = list(dict.fromkeys(sorted_by))[: len(set(keys))]
    if any(key not in keys and not key.find(exp.Select) for key in leading):
        raise invalid("ORDER BY must start with the expressions of DISTINCT ON.")
    translated.set("distinct", exp.Distinct(on=exp.Tuple(expressions=keys)))


def _count(node: exp.Expr, scope: Scope) -> exp.Expr:
    if scope.rules.name == "mysql" and not (isinstance(node, exp.Literal) and node.is_int):
        raise invalid("In MySQL, LIMIT and OFFSET take plain whole numbers.")
    with scope.within("LIMIT"):
        value = scope.value(node)
    return nodes.operand(value.node) if value.kind in INTEGERS else nodes.cast(value.node, "BIGINT")


def _project(translated: exp.Select, items: list[Item], scope: Scope, place: Place, is_shown: bool) -> Rows:
    fields, slots = [], []
    for item in items:
        value = scope.rules.shown(item.value) if is_shown else item.value
        if translated.args.get("distinct"):
            value = Value(nodes.settled(value), value.type)
        name = item.name or "?column?"
        label = name if place == Place.TOP else scope.new_label(name)
        fields.append(Field(item.key, label, TEXT if value.kind == Kind.LITERAL else value.type))
        slots.append(Slot(exp.Alias(this=value.node, alias=nodes.name(label)), value.type))
    translated.set("expressions", [slot.item for slot in slots])
    return Rows(translated, fields, [slots])
