"""Calls with what may surround them: DISTINCT, ORDER BY, FILTER, WITHIN GROUP and OVER."""

from sqlglot import exp

from packcore.engine.dialects import calls, laziness, nodes
from packcore.engine.dialects.expressions import row
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Handler
from packcore.engine.dialects.scope import Aliases, Scope
from packcore.engine.dialects.values import BIGINT, FLOAT, INTERVAL, OTHER, Kind, Value
from packcore.engine.dialects.windows import over

BLOCK = "aggregates block"
"""The key under which a translated aggregate's `meta` says whose rows it aggregates."""

_WITH_AGGREGATES = ("SELECT", "HAVING", "ORDER BY", "a window")
_WITH_WINDOWS = ("SELECT", "ORDER BY")
_COUNTS = {"ntile": 0, "lag": 1, "lead": 1, "nth_value": 1}
"""The place of the argument that counts rows."""
_WRAPPERS = ("nullif", "list_reduce", "list_filter", "list_extract", "list_transform", "list_value")
_ORDERED_SETS = {exp.PercentileCont: "quantile_cont", exp.PercentileDisc: "quantile_disc", exp.Mode: "mode"}


def call(node: exp.Expr, scope: Scope) -> Value:
    window = node if isinstance(node, exp.Window) else None
    node = node.this if window else node
    where = node.expression.this if isinstance(node, exp.Filter) else None
    node = node.this if where else node
    if isinstance(node, exp.WithinGroup) and not window:
        role = "aggregate"
    elif isinstance(node, calls.CALLS):
        name, arguments = calls.parts(node)
        calls.require_known(name, scope)
        role = calls.role(name, scope) or ""
        if not role:
            if window or where:
                raise invalid(f"{name} is not an aggregate or a window function. Put OVER right after one that is.")
            return calls.apply(name, scope.values(arguments), scope)
        if role == "window" and not window:
            raise invalid(f"The window function {name} needs an OVER clause.")
    else:
        raise unsupported(f'"{node.sql(scope.rules.name)[:40]}" with OVER or FILTER')
    if where and scope.rules.name == "mysql":
        raise invalid("MySQL has no FILTER clause. Put a CASE inside the aggregate.")
    return _windowed(node, where, window, scope) if window else _aggregated(node, where, scope)


def _aggregated(node: exp.Expr, where: exp.Expr | None, scope: Scope) -> Value:
    aliases = Aliases.AFTER_COLUMNS if scope.aliases == Aliases.BEFORE_COLUMNS else scope.aliases
    with scope.within("another aggregate", aliases):
        value, core = _filtered(node, where, scope)
    columns = list(core.find_all(exp.Column))
    owner = next((block for block in scope.outwards() if any(map(block.owns, columns))), scope)
    if owner.clause not in _WITH_AGGREGATES:
        hint = "Use HAVING or a subquery." if owner.clause == "WHERE" else "Use a subquery."
        raise invalid(f"An aggregate function cannot stand in {owner.clause}. {hint}")
    core.meta[BLOCK] = id(owner)
    owner.aggregates.append(core)
    return value


def _windowed(node: exp.Expr, where: exp.Expr | None, window: exp.Window, scope: Scope) -> Value:
    if scope.clause not in _WITH_WINDOWS:
        raise invalid(f"A window function cannot stand in {scope.clause}. Compute it in a subquery.")
    if isinstance(node.this, exp.Distinct):
        raise invalid(f"{scope.rules.title} does not allow DISTINCT in a window function.")
    with scope.within("a window", Aliases.AFTER_COLUMNS if scope.rules.name == "mysql" else scope.aliases):
        value, core = _filtered(node, where, scope)
        return _replaced(value, core, over(window, scope))[0]


def _filtered(node: exp.Expr, where: exp.Expr | None, scope: Scope) -> tuple[Value, exp.Expr]:
    """The value, and the call in it to which clauses attach: a template may wrap that in COALESCE or CAST."""
    value = _ordered_set(node, scope) if isinstance(node, exp.WithinGroup) else _plain(node, scope)
    core = _core(value)
    if where is None:
        return value, core
    condition = scope.condition(where)
    laziness.only_where(condition, core)
    return _replaced(value, core, exp.Filter(expression=exp.Where(this=condition)))


def _core(value: Value) -> exp.Expr:
    core = value.node
    while isinstance(core, exp.Coalesce | exp.Cast) or (isinstance(core, exp.Anonymous) and core.name in _WRAPPERS):
        core = core.expressions[0] if isinstance(core, exp.Anonymous) else core.this
    return core


def _replaced(value: Value, core: exp.Expr, wrapper: exp.Expr) -> tuple[Value, exp.Expr]:
    root = wrapper if core is value.node else value.node
    if root is not wrapper:
        core.replace(wrapper)
    wrapper.set("this", core)
    return Value(root, value.type), wrapper


def _plain(node: exp.Expr, scope: Scope) -> Value:
    name, arguments = calls.parts(node)
    order, is_distinct = None, False
    for position, argument in enumerate(arguments):
        if isinstance(argument, exp.Order):
            order, arguments[position] = argument, argument.this
    if arguments and isinstance(arguments[0], exp.Distinct):
        arguments[:1], is_distinct = arguments[0].expressions, True
    if name == "count":
        return Value(_count(arguments, is_distinct, scope), BIGINT)
    values = scope.values(arguments)
    if name in _COUNTS:
        values = _counted(name, values, scope)
    if is_distinct and values:
        values[0] = values[0]._replace(node=nodes.settled(values[0]))
    value = calls.apply(name, values, scope)
    if is_distinct or order:
        _qualify(_core(value), is_distinct, sort_keys(order, scope) if order else [])
    return value


def _counted(name: str, values: list[Value], scope: Scope) -> list[Value]:
    """The arguments of a window function that counts rows. Servers differ on a count that varies by row."""
    count = values[_COUNTS[name]].node if len(values) > _COUNTS[name] else None
    if count and not (isinstance(count, exp.Literal) and count.is_int):
        is_per_row = count.find(exp.Column) and not count.find(exp.Select)
        if scope.rules.name != "postgres" or (name == "ntile" and is_per_row):
            raise unsupported(f"{name} with a count that is not a plain number")
    if len(values) != 3:
        return values
    (this, default), type = scope.rules.unified([values[0], values[2]])
    if values[0].type != values[2].type:  # DuckDB would cast the default to the value's type
        this = nodes.fill("CASE WHEN TRUE THEN $1 ELSE $2 END", this, default.copy())
    return [Value(this, type), values[1], Value(default, type)]


def _qualify(core: exp.Expr, is_distinct: bool, keys: list[exp.Expr]) -> None:
    if isinstance(core, exp.Anonymous) and len(core.expressions) != 1:
        raise unsupported(f"DISTINCT or ORDER BY in {core.name}")
    first = core.expressions[0] if isinstance(core, exp.Anonymous) else core.this
    if is_distinct:
        # DuckDB sorts distinct values only by themselves, and they may have been turned into text.
        if any(key.this.unnest() != first.unnest() for key in keys):
            raise unsupported("DISTINCT in an aggregate that is sorted by something else")
        for key in keys:
            key.set("this", first.copy())
        if not keys and isinstance(core, exp.GroupConcat | exp.ArrayAgg):  # servers find repeats by sorting
            keys = [exp.Ordered(this=first.copy())]
        first = exp.Distinct(expressions=[first])
    first = exp.Order(this=first, expressions=keys) if keys else first
    core.set(*(("expressions", [first]) if isinstance(core, exp.Anonymous) else ("this", first)))


def _count(arguments: list[exp.Expr], is_distinct: bool, scope: Scope) -> exp.Expr:
    dialect = scope.rules.name
    if not is_distinct and (arguments == [exp.Star()] or (not arguments and dialect == "sqlite")):
        return exp.Count(this=exp.Star())
    if len(arguments) != 1 and not (is_distinct and dialect == "mysql"):
        raise invalid("COUNT takes * or one value.")
    if isinstance(arguments[0], exp.Star) or (arguments[0].is_star and dialect != "postgres"):
        raise invalid(f'{scope.rules.title} cannot count "{arguments[0].sql()}" this way. Name a column.')
    if table := _row_named(arguments[0], scope):
        return exp.Count(this=_whole_row(table, is_distinct, scope))
    counted = [nodes.settled(v) for v in scope.values(row(arguments[0]) if dialect == "postgres" else arguments)]
    this = counted[0] if len(counted) == 1 else nodes.call("row", *(part.copy() for part in counted))
    if len(arguments) > 1:
        is_whole = nodes.joined(exp.And, [nodes.fill("$1 IS NOT NULL", part) for part in counted])
        this = nodes.fill("CASE WHEN $1 THEN $2 END", is_whole, this)
    return exp.Count(this=exp.Distinct(expressions=[this]) if is_distinct else this)


def _row_named(node: exp.Expr, scope: Scope) -> exp.Expr | None:
    """PostgreSQL takes `t.*`, or a bare `t`, for a table's row."""
    if not isinstance(node, exp.Column) or scope.rules.name != "postgres":
        return None
    if node.is_star:
        return node.args.get("table")
    is_column = node.table or any(block.columns_named(scope.rules.folded(node.this)) for block in scope.outwards())
    return node.this if not is_column and scope.source_named(node.this) else None


def _whole_row(table: exp.Expr, is_distinct: bool, scope: Scope) -> exp.Expr:
    """A row is there, rather than made up by an outer join, when a column that is never NULL has a value."""
    source = scope.source_named(table)
    if source and source.table and not is_distinct:
        for column in source.columns:
            if source.table.columns[column.field.label.lower()].not_null:
                return column.value().node
    raise unsupported(f"count({table.name}.*)")


def _ordered_set(node: exp.WithinGroup, scope: Scope) -> Value:
    function, keys = _ORDERED_SETS.get(type(node.this)), node.expression.expressions
    if function is None or len(keys) != 1:
        raise unsupported("WITHIN GROUP on this function")
    value, is_descending = scope.value(keys[0].this), bool(keys[0].args.get("desc"))
    if function == "mode":  # of equally frequent values, the first in order
        entries = "list_transform(map_entries(histogram($1)), lambda e: {'n': -CAST(e.value AS BIGINT), 'v': e.key})"
        if is_descending or isinstance(node.parent, exp.Filter) or value.type == OTHER:
            raise unsupported("this form of mode")
        return Value(nodes.fill(f"struct_extract(list_extract(list_sort({entries}), 1), 'v')", value.node), value.type)
    fraction = scope.value(node.this.this)
    if not fraction.node.is_number:
        raise unsupported("a percentile that is not a plain number")
    if function == "quantile_cont" and value.type != INTERVAL:
        converted = scope.rules.argument(value, "float")
        if converted is None:
            raise invalid(f"percentile_cont cannot interpolate values of type {value.kind}.")
        value = Value(converted.node, FLOAT)
    written = exp.Order(expressions=[exp.Ordered(this=value.node, desc=is_descending)])
    return Value(exp.WithinGroup(this=type(node.this)(this=fraction.node), expression=written), value.type)


def sort_keys(order: exp.Order, scope: Scope) -> list[exp.Expr]:
    keys: list[exp.Expr] = []
    for key in order.expressions:
        if key.this.is_int and scope.rules.name == "mysql":
            raise unsupported("a position in an aggregate's ORDER BY")
        value = scope.value(key.this)
        this = nodes.settled(value) if value.kind != Kind.LITERAL else nodes.cast(value.node, "VARCHAR")
        keys.append(exp.Ordered(this=this, desc=key.args.get("desc"), nulls_first=key.args.get("nulls_first")))
    return keys


HANDLERS: dict[type[exp.Expr], Handler] = dict.fromkeys((*calls.CALLS, exp.Window, exp.Filter, exp.WithinGroup), call)
