"""Forgetting what NULL does."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.ddl.lookup import conjuncts
from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, changed, retyped, subject_of
from packcore.materialize.sources import is_link, sources_of


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for node in tree.walk():
        match node:
            case exp.Is(expression=exp.Null()):
                if isinstance(either := node.parent, exp.Or):
                    other = either.left if node is either.right else either.right
                    yield Edit("null-lost", subject_of(node), either, other.copy())
                yield Edit("equals-null", subject_of(node), node, retyped(node, exp.EQ))
            case exp.Coalesce():
                yield Edit("no-default", subject_of(node), node, exp.paren(node.this))
            case exp.NullSafeEQ() | exp.NullSafeNEQ():
                kind = exp.EQ if isinstance(node, exp.NullSafeEQ) else exp.NEQ
                yield Edit("null-lost", subject_of(node), node, retyped(node, kind))
            case exp.Avg(this=exp.Column()):
                yield Edit(
                    "null-as-zero", subject_of(node), node, changed(node, this=exp.func("COALESCE", node.this, 0))
                )
            case exp.Not(this=exp.Exists(this=exp.Select() as select)):
                yield from _not_in(node, select)


def _not_in(negation: exp.Expr, select: exp.Select) -> Iterator[Edit]:
    parts = conjuncts(select.args["where"].this) if select.args.get("where") else []
    aliases = {"", *(source.alias_or_name.lower() for source in sources_of(select))}
    for link in filter(is_link, parts):
        for inner, outer in ((link.this, link.expression), (link.expression, link.this)):
            if inner.table.lower() in aliases and outer.table.lower() not in aliases:
                listed = changed(select, expressions=[inner.copy()], where=None)
                listed = listed.where(*(part.copy() for part in parts if part is not link))
                yield Edit("not-in", subject_of(inner), negation, exp.not_(outer.isin(query=listed)))
