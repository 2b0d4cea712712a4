"""A condition that is forgotten, turned round, or joined to the next by the wrong word."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, retyped, subject_of


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for clause in tree.find_all(exp.Where, exp.Having, exp.Qualify):
        if isinstance(clause.parent, exp.Filter):
            yield Edit("no-condition", subject_of(clause), clause.parent, clause.parent.this.copy())
        else:
            yield Edit("no-condition", subject_of(clause), clause, None)
    for node in tree.find_all(exp.And, exp.Or):
        for dropped, kept in ((node.right, node.left), (node.left, node.right)):
            if not isinstance(dropped, type(node)):
                yield Edit("no-condition", subject_of(dropped), node, kept.copy())
        if isinstance(node, exp.And):
            yield Edit("or-for-and", subject_of(node), node, retyped(node, exp.Or))
        else:
            yield Edit("and-for-or", subject_of(node), node, retyped(node, exp.And))
            if isinstance(node.parent, exp.Paren) and isinstance(node.parent.parent, exp.And):
                yield _unbracketed(node, node.parent, node.parent.parent)
    for negation in tree.find_all(exp.Not):
        yield Edit("negation", subject_of(negation), negation, negation.this.copy())


def _unbracketed(either: exp.Connector, brackets: exp.Paren, both: exp.And) -> Edit:
    if brackets is both.right:
        regrouped = exp.or_(exp.and_(both.left, either.left), either.right)
    else:
        regrouped = exp.or_(either.left, exp.and_(either.right, both.right))
    return Edit("brackets", subject_of(either), both, exp.paren(regrouped))
