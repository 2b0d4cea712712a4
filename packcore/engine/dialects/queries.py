"""Whole queries: WITH, set operations, VALUES and brackets around the SELECT blocks."""

from sqlglot import exp

from packcore.engine.dialects import nodes, selects
from packcore.engine.dialects.expressions import row
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rows import Place, Rows, Slot
from packcore.engine.dialects.scope import Field, Named, Scope, Visible
from packcore.engine.dialects.sources import renamed
from packcore.engine.dialects.values import FREE_DECIMAL, INTEGERS, NUMBERS, Kind, Type, Value
from packcore.faults import suggestion
from packcore.verdict import Rejected

_MODIFIERS = ("order", "limit", "offset", "with_")


def query(node: exp.Expr, scope: Scope, place: Place) -> Rows:
    """`scope` is a new one, with no sources yet."""
    with_ = with_clause(node, scope)
    if isinstance(node, exp.Select):
        rows = selects.select(node, scope, place, query)
    elif isinstance(node, exp.SetOperation):
        rows = _set_operation(node, scope, place)
        if scope.rules.name == "mysql" and node.args.get("limit") and not node.args.get("order"):
            rows = _in_branch_order(rows)
        rows = _sorted(node, rows, scope)
    elif isinstance(node, exp.Values):
        rows = _sorted(node, _values(node, scope), scope)
    elif isinstance(node, exp.Subquery | exp.Paren):
        nodes.require_only(node, "this", "alias", *_MODIFIERS)
        rows = query(node.this, scope.sibling(), place)
        if any(map(node.args.get, _MODIFIERS)):
            rows = _sorted(node, rows._replace(node=_select_all(rows.node)), scope)
    else:
        raise unsupported(f'"{node.sql(scope.rules.name)[:40]}" as a query')
    rows.node.set("with_", with_ or rows.node.args.get("with_"))
    return rows


def with_clause(node: exp.Expr, scope: Scope) -> exp.With | None:
    """Makes the statement's WITH queries known in `scope`."""
    if not (clause := node.args.get("with_")):
        return None
    nodes.require_only(clause, "expressions", "recursive")
    scope.named = dict(scope.named)
    may_recur = bool(clause.args.get("recursive")) or scope.rules.name == "sqlite"
    keys = [scope.rules.folded(cte.args["alias"].this) for cte in clause.expressions]
    if len(set(keys)) < len(keys):
        raise invalid("Two WITH queries have the same name. Rename one.")
    if may_recur and scope.rules.name != "mysql":
        scope.named |= dict.fromkeys(keys, unsupported("a WITH query that is used before it is defined"))
    translated, recurs = [], False
    for key, cte in zip(keys, clause.expressions, strict=True):
        label = scope.new_label(key)
        is_recursive = may_recur and _refers_to(cte.this, key, scope)
        try:
            rows = (
                _recursive(cte, key, label, scope) if is_recursive else query(cte.this, scope.sibling(), Place.DERIVED)
            )
            scope.named[key] = Named(label, renamed(rows.fields, cte.args["alias"].columns, scope), rows.order)
        except Rejected as rejected:
            if scope.rules.name == "postgres":
                raise
            scope.named[key] = rejected  # the others look into a WITH query only when it is used
            continue
        recurs |= is_recursive
        translated.append(exp.CTE(this=rows.node, alias=exp.TableAlias(this=nodes.name(label))))
    return exp.With(expressions=translated, recursive=recurs) if translated else None


def _refers_to(node: exp.Expr, key: str, scope: Scope) -> bool:
    return any(not table.db and scope.rules.folded(table.this) == key for table in node.find_all(exp.Table))


def _recursive(cte: exp.CTE, key: str, label: str, scope: Scope) -> Rows:
    """The first branch settles the types, to which DuckDB casts the second."""
    union = cte.this.unnest()
    if not isinstance(union, exp.Union) or _refers_to(union.this, key, scope) or any(map(union.args.get, _MODIFIERS)):
        raise unsupported("a recursive query that is not one start, UNION, and one step")
    start = query(union.this, scope.sibling(), Place.DERIVED)
    _make_room(start, scope)
    scope.named[key] = Named(label, renamed(start.fields, cte.args["alias"].columns, scope))
    step = query(union.expression, scope.sibling(), Place.DERIVED)
    _require_same_width(start, step, "UNION")
    if scope.rules.name == "sqlite" and _widen(start, step, scope):
        _make_room(start, scope)
        scope.named[key] = Named(label, renamed(start.fields, cte.args["alias"].columns, scope))
        step = query(union.expression, scope.sibling(), Place.DERIVED)
    for first, later in zip(start.fields, step.fields, strict=True):
        _require_fit(first, later.type, scope)
    node = exp.Union(this=_branch(start.node), expression=_branch(step.node), distinct=union.args.get("distinct"))
    return Rows(node, start.fields, [])


def _make_room(start: Rows, scope: Scope) -> None:
    """DuckDB gives a constant the narrowest type that holds it, and later rows would not fit in that."""
    for position, field in enumerate(start.fields):
        if field.type.kind == Kind.DECIMAL and scope.rules.name == "postgres":
            start.fields[position] = field = field._replace(type=FREE_DECIMAL)
        decimal = "DOUBLE" if scope.rules.name == "sqlite" else f"DECIMAL(38, {field.type.size})"
        roomy = {
            Kind.INT: "BIGINT",
            Kind.BIGINT: "BIGINT",
            Kind.DECIMAL: decimal,
            Kind.FLOAT: "DOUBLE",
            Kind.TEXT: "VARCHAR",
        }
        for branch in start.branches if field.type.kind in roomy else ():
            branch[position].item.set("this", nodes.cast(branch[position].item.this, roomy[field.type.kind]))


def _widen(start: Rows, step: Rows, scope: Scope) -> bool:
    """In SQLite a column may start as one type and go on as another. Whether any had to make room for that."""
    changed = [
        p for p, later in enumerate(step.fields) if later.type.kind not in (start.fields[p].type.kind, Kind.NULL)
    ]
    for position in changed:
        for branch in start.branches:
            (node, _), type = scope.rules.unified(
                [branch[position].value, Value(exp.Null(), step.fields[position].type)]
            )
            branch[position].item.set("this", node)
            start.fields[position] = start.fields[position]._replace(type=type)
    return bool(changed)


def _require_fit(field: Field, later: Type, scope: Scope) -> None:
    first = field.type.kind
    if later.kind in (first, Kind.NULL):
        return
    if first in NUMBERS and later.kind in NUMBERS:
        is_wider = NUMBERS.index(later.kind) > NUMBERS.index(first)
        if is_wider and first in INTEGERS and scope.rules.name == "postgres":
            raise invalid(
                f'In a recursive query, "{field.key}" starts as {first} and grows into {later.kind}. Cast it.'
            )
        if not is_wider or first not in INTEGERS or later.kind in INTEGERS or scope.rules.name == "mysql":
            return
    raise unsupported(f"a recursive query whose column starts as {first} and goes on as {later.kind}")


def _set_operation(node: exp.SetOperation, scope: Scope, place: Place) -> Rows:
    nodes.require_only(node, "this", "expression", "distinct", *_MODIFIERS)
    if isinstance(node.this, exp.Select) and any(map(node.this.args.get, ("order", "limit"))):
        raise invalid(f"ORDER BY and LIMIT cannot come before {node.key.upper()}, unless that query is in brackets.")
    left, right = (query(side, scope.sibling(), place) for side in (node.this, node.expression))
    _require_same_width(left, right, node.key.upper())
    fields, branches = _unify(left.fields, [*left.branches, *right.branches], bool(node.args.get("distinct")), scope)
    translated = type(node)(this=_branch(left.node), expression=_branch(right.node), distinct=node.args.get("distinct"))
    if isinstance(left.node, exp.SetOperation) and isinstance(node.this, exp.SetOperation):
        translated.set("this", left.node)  # sqlglot has put brackets wherever the dialect binds otherwise than DuckDB
    return Rows(translated, fields, branches)


def _in_branch_order(rows: Rows) -> Rows:
    """MySQL gives a UNION's rows branch by branch, and `… UNION SELECT NULL LIMIT 1` relies on that."""
    union = rows.node
    if not isinstance(union, exp.Union) or not union.args.get("distinct"):
        return rows
    names = [nodes.name(f"c{position}") for position in range(len(rows.fields))]
    left, right = (
        exp.Select(expressions=[nodes.number(place), exp.Star()], from_=exp.From(this=exp.Subquery(this=side)))
        for place, side in enumerate([union.this, union.expression])
    )
    alias = exp.TableAlias(this=nodes.name("branches"), columns=[nodes.name("branch"), *names])
    slots = [
        Slot(exp.Alias(this=exp.Column(this=name.copy()), alias=nodes.name(field.label)), field.type)
        for name, field in zip(names, rows.fields, strict=True)
    ]
    first_seen = exp.Select(
        expressions=[slot.item for slot in slots],
        from_=exp.From(this=exp.Subquery(this=exp.Union(this=left, expression=right, distinct=False), alias=alias)),
        group=exp.Group(expressions=[exp.Column(this=name.copy()) for name in names]),
        order=exp.Order(expressions=[exp.Ordered(this=exp.Min(this=exp.Column(this=nodes.name("branch"))))]),
    )
    return Rows(first_seen, rows.fields, [slots])


def _branch(node: exp.Expr) -> exp.Expr:
    is_plain = isinstance(node, exp.Select) and not any(map(node.args.get, _MODIFIERS))
    return node if is_plain else exp.Subquery(this=node)


def _require_same_width(left: Rows, right: Rows, operation: str) -> None:
    if len(left.fields) != len(right.fields):
        widths = f"{len(left.fields)} and {len(right.fields)}"
        raise invalid(f"The queries of a {operation} must have the same number of columns, not {widths}.")


def _unify(
    fields: list[Field], branches: list[list[Slot]], is_distinct: bool, scope: Scope
) -> tuple[list[Field], list[list[Slot]]]:
    unified = []
    for position, field in enumerate(fields):
        values = [branch[position].value for branch in branches]
        if is_distinct:
            values = [Value(nodes.settled(value), value.type) for value in values]
        converted, type = scope.rules.unified(values)
        for branch, node in zip(branches, converted, strict=True):
            branch[position].item.set("this", node)
            branch[position] = Slot(branch[position].item, type)
        unified.append(field._replace(type=type))
    return unified, branches


def _values(node: exp.Values, scope: Scope) -> Rows:
    with scope.within("VALUES"):
        rows = [
            scope.values(row(line.expressions[0]) if len(line.expressions) == 1 else line.expressions)
            for line in node.expressions
        ]
    if len({len(line) for line in rows}) > 1:
        raise invalid("The rows of VALUES must all have the same length.")
    columns = [scope.rules.unified(list(column)) for column in zip(*rows, strict=True)]
    names = [f"column_{n}" if scope.rules.name == "mysql" else f"column{n + 1}" for n in range(len(columns))]
    values = exp.Values(
        expressions=[exp.Tuple(expressions=list(line)) for line in zip(*(cells for cells, _ in columns), strict=True)],
        alias=exp.TableAlias(this=nodes.name(scope.new_label()), columns=list(map(nodes.name, names))),
    )
    fields = [Field(name, name, type) for name, (_, type) in zip(names, columns, strict=True)]
    slots = [
        Slot(exp.Alias(this=exp.Column(this=nodes.name(f.label)), alias=nodes.name(f.label)), f.type) for f in fields
    ]
    return Rows(exp.Select(expressions=[slot.item for slot in slots], from_=exp.From(this=values)), fields, [slots])


def _select_all(node: exp.Expr) -> exp.Expr:
    return exp.Select(expressions=[exp.Star()], from_=exp.From(this=exp.Subquery(this=node)))


def _sorted(node: exp.Expr, rows: Rows, scope: Scope) -> Rows:
    """ORDER BY and LIMIT on a result, which knows its columns only by their names and positions."""
    if order := node.args.get("order"):
        keys = [selects.ordered(key, _result_key(key.this, rows, scope)) for key in order.expressions]
        if not all(key.this.is_int for key in keys):
            rows = rows._replace(node=_select_all(rows.node))
        rows.node.set("order", exp.Order(expressions=keys))
        rows = rows._replace(order=selects.sorted_fields(keys))
    selects.limit(node, rows.node, scope)
    return rows


def _result_key(key: exp.Expr, rows: Rows, scope: Scope) -> exp.Expr:
    names = [field.key for field in rows.fields]
    number = selects.position(key, len(names), "ORDER BY")
    if isinstance(key, exp.Column) and not key.table and scope.rules.folded(key.this) in names:
        number = names.index(scope.rules.folded(key.this))
    if number is not None:
        return nodes.number(number + 1)
    if scope.rules.name == "mysql":
        return _result_scope(rows, scope).value(key).node
    if scope.rules.name == "sqlite" or not isinstance(rows.node, exp.SetOperation):
        raise unsupported("this ORDER BY on a set operation or a query in brackets")
    hint = suggestion(key.name, names) if isinstance(key, exp.Column) else ""
    raise invalid(f"After a set operation, ORDER BY takes only the result's column names or positions. {hint}")


def _result_scope(rows: Rows, scope: Scope) -> Scope:
    result = scope.sibling()
    result.visible = [Visible(field, "") for field in rows.fields]
    return result
