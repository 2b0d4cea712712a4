"""FROM: tables, derived tables and joins."""

from collections.abc import Callable

from sqlglot import exp

from packcore.engine.dialects import calls, nodes
from packcore.engine.dialects.expressions import compared
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rows import Place, Rows
from packcore.engine.dialects.scope import Field, Named, Scope, Source, Visible
from packcore.engine.dialects.values import BIGINT, Kind, Type
from packcore.engine.schema import DEFAULT_NAMESPACES, Column, Table, View
from packcore.faults import suggestion
from packcore.verdict import Rejected

Translate = Callable[[exp.Expr, Scope, Place], Rows]

_CATALOGS = ("information_schema", "pg_", "sqlite_", "performance_schema", "mysql")


def from_clause(first: exp.Expr, joins: list[exp.Join], scope: Scope, query: Translate) -> list[exp.Expr]:
    """The first source and then the joins. Their columns become visible in `scope`."""
    start, first_source = len(scope.visible), len(scope.sources)
    translated = [_source(first, scope, query)]
    for join in joins:
        nodes.require_only(join, "this", "on", "using", "side", "kind", "method")
        is_comma = not any(map(join.args.get, ("on", "using", "side", "kind", "method")))
        middle = len(scope.visible)
        if is_comma and scope.rules.name == "postgres":  # a comma binds more loosely than JOIN
            start, first_source = middle, len(scope.sources)
        right = _source(join.this, scope, query)
        if is_comma and scope.rules.name == "postgres":
            translated.append(exp.Join(this=right))
        else:
            translated.append(_join(join, right, _condition(join, start, middle, first_source, scope), scope))
    return translated


def stored(reference: exp.Table, scope: Scope) -> Table | View:
    rules, schema = scope.rules, scope.schema
    relation = schema.find(reference)
    if relation and rules.folded(relation.reference.this) == rules.folded(reference.this):
        return relation
    if reference.db.lower().startswith(_CATALOGS) or reference.name.lower().startswith(("pg_", "sqlite_")):
        raise unsupported("a query on the server's own catalog")
    if relation:
        spelling = relation.reference.sql(rules.name)
        raise invalid(f'There is no table "{reference.name}". Letter case matters here: write {spelling}.')
    name = ".".join(part.name for part in reference.parts)
    raise invalid(f'There is no table "{name}". {suggestion(name, [*schema.tables, *schema.views, *scope.named])}')


def table_fields(table: Table, scope: Scope) -> list[Field]:
    rules = scope.rules
    return [
        Field(rules.folded(column.identifier), column.identifier.name, _type_of(column, scope))
        for column in table.columns.values()
    ]


def _type_of(column: Column, scope: Scope) -> Type:
    type = scope.rules.type_of(column.declared)
    is_told = scope.rules.name == "sqlite" and type.kind == Kind.TEXT
    return type._replace(is_caseless="NOCASE" in column.storage) if is_told else type


def table_node(relation: Table | View, reference: exp.Table) -> exp.Table:
    """DuckDB ignores the case of ASCII letters only, so any other name is pinned to its schema and spelling."""
    name = relation.reference.name
    has_schema = (reference.db and relation.namespace not in DEFAULT_NAMESPACES) or not name.isascii()
    return exp.Table(this=nodes.name(name), db=nodes.name(relation.namespace) if has_schema else None)


def renamed(fields: list[Field], names: list[exp.Expr], scope: Scope) -> list[Field]:
    """Under a list of column aliases. Their labels in DuckDB stay as they are."""
    if len(names) > len(fields) or (names and len(names) < len(fields) and scope.rules.name != "postgres"):
        raise invalid(f"{len(names)} column names are given for {len(fields)} columns. Make the numbers equal.")
    keys = [scope.rules.folded(name) for name in names]
    fields = [*(field._replace(key=key) for field, key in zip(fields, keys, strict=False)), *fields[len(keys) :]]
    if scope.rules.name == "mysql" and len({field.key for field in fields}) < len(fields):
        repeated = next(field.key for field in fields if sum(other.key == field.key for other in fields) > 1)
        raise invalid(f'A subquery in FROM or WITH has two columns named "{repeated}". Give one an alias.')
    return fields


def _source(node: exp.Expr, scope: Scope, query: Translate) -> exp.Expr:
    if node.args.get("joins") or _is_bracketed_join(node):
        return _bracketed(node, scope, query)
    return _single(node, scope, query)


def _is_bracketed_join(node: exp.Expr) -> bool:
    while isinstance(node, exp.Subquery):
        node = node.this
        if isinstance(node, exp.Table) or (isinstance(node, exp.Subquery) and (node.alias or node.args.get("joins"))):
            return True
    return False


def _bracketed(node: exp.Expr, scope: Scope, query: Translate) -> exp.Expr:
    if joins := node.args.get("joins"):
        bare = node.copy()
        bare.set("joins", None)
        first, *rest = from_clause(bare, joins, scope, query)
        first.set("joins", rest)
        return exp.Subquery(this=first)
    if node.alias:
        raise unsupported("an alias on a join in brackets")
    return _source(node.this, scope, query)


def _single(node: exp.Expr, scope: Scope, query: Translate) -> exp.Expr:
    alias = node.args.get("alias")
    name = alias.this if alias else None
    inner = node.this if isinstance(node, exp.Lateral | exp.Table) else node
    if isinstance(node, exp.Table) and isinstance(inner, exp.Identifier):
        nodes.require_only(node, "this", "db", "catalog", "alias", "hints", "only", "indexed")
        name = name or inner
        translated, source = _relation(node, scope, query)
    elif isinstance(inner, exp.Subquery | exp.Values):
        if name is None and scope.rules.name == "mysql":
            raise invalid("A subquery in FROM needs an alias. Add one after its closing bracket.")
        rows = query(inner, scope.child() if inner is not node else scope.sibling(), Place.DERIVED)
        translated = rows.node if isinstance(rows.node, exp.Subquery) else exp.Subquery(this=rows.node)
        source = Source("", "", rows.fields, order=rows.order)
    else:
        name = name or exp.to_identifier("unnest" if isinstance(inner, exp.Unnest) else inner.name or "generate_series")
        translated, source = _function(node, inner, name, scope)
    key = scope.rules.folded(name) if name else ""
    # MySQL tells "t" from "T" on Linux and not elsewhere, and SQLite objects only once a column is ambiguous.
    if name and scope.rules.name == "postgres" and scope.source_named(name):
        if not alias and node.args.get("db"):
            raise unsupported("two tables of one name without aliases")
        raise invalid(f'The table name "{name.name}" is used twice in FROM. Give each an alias of its own.')
    fields = renamed(source.fields, alias.columns if alias else [], scope)
    source = source._replace(key=key, label=scope.new_label(key), fields=fields)
    scope.sources.append(source)
    scope.visible += source.columns
    translated.set("alias", exp.TableAlias(this=nodes.name(source.label)))
    return translated


def _relation(node: exp.Table, scope: Scope, query: Translate) -> tuple[exp.Expr, Source]:
    named = None if node.db else scope.named.get(scope.rules.folded(node.this))
    if isinstance(named, Rejected):
        raise named
    if isinstance(named, Named):
        return exp.Table(this=nodes.name(named.label)), Source("", "", named.fields, order=named.order)
    relation = stored(node, scope)
    if isinstance(relation, Table):
        return table_node(relation, node), Source("", "", table_fields(relation, scope), relation)
    fields = query(relation.query, Scope(scope.rules, scope.schema), Place.TOP).fields
    for position, name in enumerate(relation.columns[: len(fields)]):
        fields[position] = Field(scope.rules.folded(exp.to_identifier(name, quoted=True)), name, fields[position].type)
    return table_node(relation, node), Source("", "", fields)


def _function(node: exp.Expr, call: exp.Expr, name: exp.Expr, scope: Scope) -> tuple[exp.Expr, Source]:
    """A function that gives rows is a derived table that unnests a list."""
    if scope.rules.name != "postgres" or not isinstance(call, exp.Func):
        raise unsupported(f'"{node.sql(scope.rules.name)[:50]}" in FROM')
    with scope.within("FROM"):
        if isinstance(call, exp.Unnest):
            values = [calls.apply("unnest", [array], scope) for array in scope.values(call.expressions)]
        else:
            values = [scope.value(call)]
    key = scope.rules.folded(name)
    fields = [Field(key, scope.new_label(key), value.type) for value in values]
    items = [value.node for value in values]
    if ordinality := node.args.get("offset") or node.args.get("ordinality"):
        if len(items) > 1 or items[0].name != "unnest":
            raise unsupported("WITH ORDINALITY on this function")
        key = scope.rules.folded(ordinality) if isinstance(ordinality, exp.Expr) else "ordinality"
        fields.append(Field(key, scope.new_label(key), BIGINT))
        items.append(nodes.fill("generate_subscripts($1, 1)", items[0].expressions[0].copy()))
    aliased = [exp.Alias(this=item, alias=nodes.name(own.label)) for item, own in zip(items, fields, strict=True)]
    return exp.Subquery(this=exp.Select(expressions=aliased)), Source("", "", fields)


def _condition(join: exp.Join, start: int, middle: int, first_source: int, scope: Scope) -> exp.Expr | None:
    """ON sees only the two sides of its join, whose columns begin at `start` and at `middle`."""
    left, right = scope.visible[start:middle], scope.visible[middle:]
    if on := join.args.get("on"):
        sides = scope.sibling()
        sides.sources, sides.visible, sides.clause = scope.sources[first_source:], [*left, *right], "ON"
        if scope.rules.name == "mysql":
            sides.visible = _nearest(sides, on, join)
        if scope.rules.name == "sqlite":
            _require_near(on, sides)
        return sides.condition(on)
    keys = [
        scope.rules.folded(name.this if isinstance(name, exp.Column) else name) for name in join.args.get("using") or ()
    ]
    if join.method == "NATURAL":
        keys = [column.field.key for column in left if any(column.field.key == own.field.key for own in right)]
    if not keys:
        return None
    pairs = [(_only(left, key, "left", scope), _only(right, key, "right", scope)) for key in keys]
    merged = [_merged(one, other, join.side, scope) for one, other in pairs]
    if scope.rules.name == "sqlite":  # a merged column keeps its place
        places = {one: column for (one, _), column in zip(pairs, merged, strict=True)}
        scope.visible[start:] = [*(places.get(c, c) for c in left), *(c for c in right if c.field.key not in keys)]
    else:
        if scope.rules.name == "mysql":  # in the order of the side that is kept whole
            left, right = (right, left) if join.side == "RIGHT" else (left, right)
            merged.sort(key=lambda column: [own.field.key for own in left].index(column.field.key))
        scope.visible[start:] = [*merged, *(column for column in [*left, *right] if column.field.key not in keys)]
    return compared(exp.EQ, [one.value() for one, _ in pairs], [other.value() for _, other in pairs], scope)


def _require_near(on: exp.Expr, sides: Scope) -> None:
    """SQLite lets ON use the select list's aliases, and the tables that are joined later."""
    select = on.parent_select
    aliases = {item.alias.lower() for item in select.expressions} if select else set()
    later = {join.alias_or_name.lower() for join in select.args.get("joins") or ()} if select else set()
    later -= {source.key for source in sides.sources}
    for column in on.find_all(exp.Column):
        is_alias = not column.table and column.name.lower() in aliases and not sides.columns_named(column.name.lower())
        if is_alias or column.table.lower() in later:
            raise unsupported(f'"{column.sql()}" in an ON that comes before it')


def _nearest(sides: Scope, on: exp.Expr, join: exp.Join) -> list[Visible]:
    """sqlglot reads MySQL's comma and its JOIN without ON alike, though ON sees across only the second."""
    earlier = join.parent.args["joins"][: join.index] if join.parent else []
    commas = [place for place, other in enumerate(earlier, start=1) if not any(map(other.args.get, _JOIN_WORDS))]
    if not commas:
        return sides.visible
    near = {source.label for source in sides.sources[commas[-1] :]}
    keys = {column.field.key for column in sides.visible if column.source in near}
    return [column for column in sides.visible if column.source in near or column.field.key not in keys]


_JOIN_WORDS = ("on", "using", "side", "kind", "method")


def _only(columns: list[Visible], key: str, side: str, scope: Scope) -> Visible:
    found = [column for column in columns if column.field.key == key]
    if not found:
        raise invalid(f'The {side} side of a join has no column "{key}" for USING.')
    if len(found) > 1 and scope.rules.name != "sqlite":
        raise invalid(f'The {side} side of a join has more than one column "{key}". Join with ON instead.')
    return found[0]


def _merged(left: Visible, right: Visible, side: str, scope: Scope) -> Visible:
    if side != "FULL":
        return right if side == "RIGHT" else left
    (one, other), type = scope.rules.unified([left.value(), right.value()])
    return Visible(left.field._replace(type=type), left.source, exp.Coalesce(this=one, expressions=[other]))


def _join(join: exp.Join, right: exp.Expr, on: exp.Expr | None, scope: Scope) -> exp.Expr:
    if join.kind not in ("", "INNER", "OUTER", "CROSS", "STRAIGHT_JOIN") or join.method not in ("", "NATURAL"):
        raise unsupported(f"{join.method or join.kind} JOIN")
    if join.kind == "OUTER" and not join.side:
        raise invalid("OUTER JOIN needs a side: write LEFT, RIGHT or FULL before it.")
    if join.side == "FULL" and scope.rules.name == "mysql":
        # Without OUTER, some versions read FULL as the left table's alias.
        raise invalid("MySQL has no FULL OUTER JOIN.") if join.kind else unsupported("FULL JOIN, which MySQL lacks")
    needs_on = {"postgres": join.kind != "CROSS", "mysql": bool(join.side), "sqlite": False}[scope.rules.name]
    if on is None and needs_on and not join.method:
        raise invalid("A JOIN has no condition. Add ON or USING, or write CROSS JOIN.")
    if on is None and not join.side:
        return exp.Join(this=right, kind="CROSS")
    return exp.Join(this=right, side=join.side or None, on=on or exp.true())
