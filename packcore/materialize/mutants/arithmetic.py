"""The wrong sum, or the wrong rounding."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, retyped, subject_of


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for node in tree.find_all(exp.Round, exp.Abs, exp.Add, exp.Sub, exp.Mul):
        subject = subject_of(node)
        if isinstance(node, exp.Round):
            yield Edit("rounding", subject, node, exp.paren(node.this))
            yield Edit("rounding", subject, node, exp.Floor(this=node.this.copy()))
        elif isinstance(node, exp.Abs):
            yield Edit("arithmetic", subject, node, exp.paren(node.this))
        elif isinstance(node, exp.Mul):
            yield Edit("arithmetic", subject, node, node.expression.copy() if node.this.is_number else node.this.copy())
        else:
            yield Edit("arithmetic", subject, node, retyped(node, exp.Sub if isinstance(node, exp.Add) else exp.Add))
