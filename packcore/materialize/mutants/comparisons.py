"""The wrong operator, boundary, list or pattern."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, changed, retyped, shifted, subject_of

_Kinds = dict[type[exp.Expr], type[exp.Expr]]
_BOUNDARY: _Kinds = {exp.GT: exp.GTE, exp.GTE: exp.GT, exp.LT: exp.LTE, exp.LTE: exp.LT}
_OPPOSITE: _Kinds = {exp.GT: exp.LT, exp.GTE: exp.LTE, exp.LT: exp.GT, exp.LTE: exp.GTE, exp.NEQ: exp.GT}


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for node in tree.find_all(*_OPPOSITE, exp.EQ, exp.Between, exp.In, exp.Like, exp.ILike):
        if isinstance(node, exp.Between):
            yield from _range(node)
        elif isinstance(node, exp.In):
            items = node.expressions if len(node.expressions) > 1 else []
            yield from (Edit("list-item", subject_of(node), item, None) for item in items[:1] + items[-1:])
        elif isinstance(node, exp.Like | exp.ILike):
            yield from _pattern(node)
        elif not isinstance(node.parent, exp.Update | exp.OnConflict):  # there, "=" assigns
            yield from _operator(node)
            yield from _other_labels(node, schema)


def _operator(node: exp.Expr) -> Iterator[Edit]:
    subject, kind = subject_of(node), type(node)
    if kind in _BOUNDARY:
        yield Edit("boundary", subject, node, retyped(node, _BOUNDARY[kind]))
    if kind in _OPPOSITE:
        yield Edit("comparison", subject, node, retyped(node, _OPPOSITE[kind]))
    if node.expression.is_number:
        rivals = (exp.GTE, exp.LTE) if kind is exp.EQ else (exp.EQ,)
        yield from (Edit("comparison", subject, node, retyped(node, rival)) for rival in rivals)
        if kind in _BOUNDARY:
            step = 1 if kind in (exp.GT, exp.LTE) else -1
            yield Edit("threshold", subject, node.expression, shifted(node.expression, step))


def _other_labels(node: exp.Expr, schema: Schema) -> Iterator[Edit]:
    """What is not 'cancelled' need not be 'done'."""
    column, label = node.this, node.expression
    if isinstance(node, exp.EQ) and isinstance(column, exp.Column) and label.is_string:
        others = [other for other in _labels(column.name.lower(), schema) if other != label.name]
        for other in others[:3] if len(others) > 1 else ():
            yield Edit("comparison", subject_of(node), node, column.isin(label.copy(), exp.Literal.string(other)))


def _labels(name: str, schema: Schema) -> list[str]:
    """The texts that an enum or a CHECK lists for a column of this name."""
    tables = [table for table in schema.tables.values() if name in table.columns]
    lists: list[exp.Expr] = [table.columns[name].declared for table in tables]
    lists += [c for t in tables for c in t.checks if isinstance(c, exp.In) and c.this.name.lower() == name]
    return list(dict.fromkeys(label.name for one in lists for label in one.expressions if label.is_string))


def _range(node: exp.Between) -> Iterator[Edit]:
    value, low, high = node.this, node.args["low"], node.args["high"]
    for ends in ((value > low, value <= high), (value >= low, value < high)):
        yield Edit("boundary", subject_of(node), node, exp.paren(exp.and_(*ends)))


def _pattern(node: exp.Expr) -> Iterator[Edit]:
    if not node.expression.is_string:
        return
    text = node.expression.name
    rivals = [
        text[1:] if text.startswith("%") else f"%{text}",
        text[:-1] if text.endswith("%") else f"{text}%",
        text.replace("_", "%"),
    ]
    for rival in rivals:
        yield Edit("pattern", subject_of(node), node, changed(node, expression=exp.Literal.string(rival)))
    if isinstance(node, exp.ILike):
        yield Edit("pattern", subject_of(node), node, retyped(node, exp.Like))
