"""Whether a number is an integer or a real. In SQLite that may vary by row, and it decides what `/` does.

A node that stands for a number notes its type, so the test can be read off the tree in the few places that need it.
"""

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.sqlite.types import WHOLE_OR_REAL
from packcore.engine.dialects.values import INTEGERS, Kind, Value, copied

_TYPE = "number type"


def noted(value: Value) -> exp.Expr:
    value.node.meta[_TYPE] = value.type._replace(affinity=None)
    return value.node


def is_integer(value: Value) -> exp.Expr | None:
    """A condition, or None if it was lost on the way, as through a subquery."""
    return _test(noted(value))


def _test(node: exp.Expr) -> exp.Expr | None:
    type = node.meta_get(_TYPE)
    if type == WHOLE_OR_REAL:
        return nodes.fill("$1 = trunc($1)", node.copy())
    if type and type.kind != Kind.DECIMAL:
        return exp.Boolean(this=type.kind in (*INTEGERS, Kind.NULL))
    if isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Coalesce):
        tests = [test for part in node.iter_expressions() if (test := _test(part))]
        if len(tests) < len(list(node.iter_expressions())):
            return None
        if not isinstance(node, exp.Coalesce):
            return nodes.joined(exp.And, tests)
        present = (nodes.fill("$1 IS NOT NULL", part.copy()) for part in node.iter_expressions())
        return exp.Case(ifs=[exp.If(this=has, true=test) for has, test in zip(present, tests, strict=True)])
    if isinstance(node, exp.Paren | exp.Neg):
        return _test(node.this)
    return _through(node)


def _through(node: exp.Expr) -> exp.Expr | None:
    """The same CASE or aggregate, with the tests in place of the numbers. A sum is an integer if all its terms are."""
    if not isinstance(node, exp.Case | exp.Sum | exp.Filter | exp.Window):
        return None
    twin = copied(node)
    for result in nodes.results_of(twin) if isinstance(twin, exp.Case) else [twin.this]:
        if (test := _test(result)) is None:
            return None
        is_term = isinstance(twin, exp.Sum)
        result.replace(nodes.fill("$1 IS NULL OR $2", result.copy(), test) if is_term else test)
    if not isinstance(twin, exp.Sum):
        return twin
    every = nodes.call("bool_and", twin.this)
    every.meta.update(twin.meta)
    return every
