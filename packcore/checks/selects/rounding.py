"""Float noise inside ROUND: `x / n * 100` and `100 * x / n` can land on either side of a half."""

from sqlglot import exp

from packcore.engine.query import Query

UP, DOWN = "1.000000000001", "0.999999999999"


def nudged(query: Query, factor: str) -> Query | None:
    """The query with whatever it rounds moved by more than noise and less than any real difference.

    None if it rounds nothing. `UP` sends every half away from zero, as rounding on paper does.
    """
    if query.tree.find(exp.Round) is None:
        return None
    tree = query.tree.copy()
    for call in list(tree.find_all(exp.Round)):
        call.set(
            "this",
            exp.Mul(
                this=exp.Cast(this=call.this, to=exp.DataType.build("DOUBLE")), expression=exp.Literal.number(factor)
            ),
        )
    return Query(tree)
