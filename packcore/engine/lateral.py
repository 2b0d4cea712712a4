"""One query for a whole batch: the answer becomes a lateral subquery, which DuckDB decorrelates and vectorizes."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine import dialects, storage
from packcore.engine.query import Query, query_of
from packcore.engine.schema import Schema, Table, View, quoted

NUMBER = '"database number"'
"""The column that tells a stacked table's databases apart."""

# DuckDB loses the NULL logic of a multi-column IN when it decorrelates one, so it is spelt out.
_ROW_IN = """(
    SELECT CASE max(CASE WHEN :matches THEN 2 WHEN :matches IS NULL THEN 1 END)
        WHEN 2 THEN TRUE WHEN 1 THEN NULL ELSE FALSE END
    FROM :candidates
)"""


def stacked(table: Table) -> str:
    """The name of the table that holds this one's rows for every database."""
    return quoted(f"all {table.key}")


def body_of(query: Query, schema: Schema, span: range | None = None) -> str | None:
    """The query, reading the database numbered `batch.n`; or None if only a plain run can be trusted with it.

    DuckDB may work on rows that the batch never asks for, and meet their errors. `span` keeps it from them.
    """
    if query.is_volatile:
        return None
    definitions: dict[str, str] = {}
    within = f" AND own.{NUMBER} BETWEEN {span.start} AND {span.stop - 1}" if span else ""
    sql = _rewritten(query, schema, definitions, f'own.{NUMBER} = "the batch".{NUMBER}{within}')
    if sql is None or not definitions:
        return sql
    return f"WITH {', '.join(definitions.values())} SELECT * FROM ({sql})"


def lateral(body: str, span: range, projection: str, aliases: str = "") -> str:
    databases = f'(SELECT range::INTEGER AS {NUMBER} FROM range({span.start}, {span.stop})) AS "the batch"'
    return f'SELECT {projection} FROM {databases}, LATERAL ({body}) AS "the answer"{aliases}'


def _rewritten(query: Query, schema: Schema, definitions: dict[str, str], own: str) -> str | None:
    """Adds a WITH query to `definitions` for each name by which the query knows a table or a view.

    `own` is the condition that picks one database's rows.
    """
    needs_rewrite = False
    for node in query.tree.find_all(exp.Table, exp.In, exp.Any, exp.All):
        if isinstance(node, exp.Table):
            if relation := schema.find(node):
                needs_rewrite |= bool(node.db)
                if not _define(_name_for(node, relation), relation, schema, definitions, own):
                    return None
            elif node.db:
                return None
        elif isinstance(node, exp.In):
            needs_rewrite |= _needs_null_logic(node)
        elif node.parent and isinstance(node.parent.this, exp.Tuple):
            return None
    return dialects.to_sql(_rewrite(query.tree.copy(), schema)) if needs_rewrite else query.sql


def _define(name: str, relation: Table | View, schema: Schema, definitions: dict[str, str], own: str) -> bool:
    if isinstance(relation, Table):
        rows = f"SELECT * EXCLUDE ({NUMBER}) FROM {stacked(relation)} AS own WHERE {own}"
        definitions.setdefault(name, f"{quoted(name)} AS NOT MATERIALIZED ({rows})")
    elif sql := _rewritten(query_of(relation.query, schema), schema, definitions, own):
        definitions.setdefault(name, f"{quoted(name)}{storage.column_list(relation)} AS NOT MATERIALIZED ({sql})")
    return name in definitions


def _name_for(reference: exp.Table, relation: Table | View) -> str:
    """A name with a schema would bypass a WITH query, so it becomes one identifier."""
    return f"{relation.namespace}.{reference.name}".lower() if reference.db else reference.name.lower()


def _rewrite(tree: exp.Expr, schema: Schema) -> exp.Expr:
    for node in reversed(list(tree.find_all(exp.Table, exp.Column, exp.In))):
        if isinstance(node, exp.In):
            if _needs_null_logic(node):
                node.replace(_row_in(node))
        elif isinstance(node, exp.Column):
            node.set("db", None)
        elif isinstance(node, exp.Table) and node.db and (relation := schema.find(node)):
            alias = node.args.get("alias") or exp.TableAlias(this=node.this)
            name = exp.to_identifier(_name_for(node, relation), quoted=True)
            for key, value in {"this": name, "db": None, "catalog": None, "alias": alias}.items():
                node.set(key, value)
    return tree


def _needs_null_logic(node: exp.In) -> bool:
    """In a filter, under nothing but AND and OR, NULL and false come to the same."""
    if not isinstance(node.this, exp.Tuple) or not node.args.get("query"):
        return False
    parent = node.parent
    while isinstance(parent, exp.And | exp.Or | exp.Paren):
        parent = parent.parent
    return not isinstance(parent, exp.Where | exp.Having | exp.Join)


def _row_in(node: exp.In) -> exp.Expr:
    names = [exp.to_identifier(f"candidate {number}", quoted=True) for number in range(len(node.this.expressions))]
    alias = exp.TableAlias(this=exp.to_identifier("the candidates", quoted=True), columns=names)
    return exp.replace_placeholders(
        exp.maybe_parse(_ROW_IN),
        matches=exp.paren(exp.and_(*_equalities(node.this.expressions, names))),
        candidates=exp.Subquery(this=node.args["query"].unnest(), alias=alias),
    )


def _equalities(values: list[exp.Expr], names: list[exp.Identifier]) -> Iterator[exp.Expr]:
    for value, name in zip(values, names, strict=True):
        yield exp.paren(value).eq(exp.Column(this=name.copy()))
