"""The wrong aggregate, or the wrong thing counted."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, changed, retyped, subject_of
from packcore.materialize.sources import tables_of

_RIVALS: dict[type[exp.Expr], tuple[type[exp.Expr], ...]] = {
    exp.Sum: (exp.Count, exp.Max, exp.Avg),
    exp.Avg: (exp.Sum,),
    exp.Min: (exp.Max,),
    exp.Max: (exp.Min, exp.Sum),
}
_MOST_COLUMNS = 3


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for count in tree.find_all(exp.Count):
        if count.find(exp.Column):
            yield Edit("count-rows", subject_of(count), count, changed(count, this=exp.Star()))
        elif select := count.parent_select:
            optional = [
                exp.column(column.identifier, alias)
                for alias, table in tables_of(select, schema)
                for column in table.columns.values()
                if not column.not_null
            ]
            for value in optional[:_MOST_COLUMNS]:
                yield Edit("count-values", subject_of(value), count, changed(count, this=value))
    for call in tree.find_all(*_RIVALS):
        yield from (Edit("aggregate", subject_of(call), call, retyped(call, rival)) for rival in _RIVALS[type(call)])
