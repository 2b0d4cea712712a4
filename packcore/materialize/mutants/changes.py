"""Mistakes that only INSERT and UPDATE can make. Those in a WHERE clause are the same as in a query."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, shifted, subject_of


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for update in tree.find_all(exp.Update, exp.OnConflict):
        for assignment in update.expressions:
            if isinstance(assignment, exp.EQ):
                yield from _assignment(assignment, len(update.expressions))
    for insert in tree.find_all(exp.Insert):
        yield from _insert(insert)


def _assignment(assignment: exp.EQ, count: int) -> Iterator[Edit]:
    subject, value = subject_of(assignment.left), assignment.right
    if count > 1:
        yield Edit("no-assignment", subject, assignment, None)
    if isinstance(value, exp.Add | exp.Sub | exp.Mul) and value.left.name.lower() == subject:
        yield Edit("overwrite", subject, value, value.right.copy())
    if value.is_number:
        yield Edit("wrong-value", subject, value, shifted(value, 1))


def _insert(insert: exp.Insert) -> Iterator[Edit]:
    table = next(insert.this.find_all(exp.Table)).name.lower()
    rows = insert.expression.expressions if isinstance(insert.expression, exp.Values) else []
    if len(rows) > 1:
        yield Edit("no-row", table, rows[-1], None)
    if numbers := [cell for row in rows[:1] for cell in row.expressions if cell.is_number]:
        yield Edit("wrong-value", table, numbers[-1], shifted(numbers[-1], 1))
    if conflict := insert.args.get("conflict"):
        yield Edit("conflict", table, conflict, None)
        if conflict.expressions and not conflict.args.get("duplicate"):
            ignoring = exp.OnConflict(action=exp.var("DO NOTHING"), conflict_keys=conflict.copy().args["conflict_keys"])
            yield Edit("conflict", table, conflict, ignoring)
