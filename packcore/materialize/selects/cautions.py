"""What an author should know about a task, though it does not stop the build."""

import re
from collections.abc import Iterator

from sqlglot import exp

from packcore.checks.selects.fairness import ON_A_TIE, Question
from packcore.engine.schema import Schema
from packcore.materialize.selects.search import Sweep
from packcore.materialize.sources import table_of
from packcore.pack.materialization import Expected
from packcore.pack.tasks import Task

_ASKS_FOR_ORDER = re.compile(
    r"\bsort(ed)?\b(?! of\b)|\border(ed)? (the \w+ |them |it )?by\b|\bin (?!any |no )(\w+ ){0,2}order\b(?! to\b)"
    r"|\b(ascending|descending|alphabetically)\b|\b\w+est first\b"
    r"|сортир|упорядоч|по (возрастанию|убыванию|алфавиту)|\bв (?!любом|произвольном)(\w+ )?порядке",
    re.IGNORECASE,
)


def of_reference(task: Task, question: Question) -> Iterator[str]:
    reference, schema = question.reference.query, question.schema
    if not schema.tables_read(reference.tree):
        yield "The reference reads no table, so an answer that just states its result passes."
    if (asked := _ASKS_FOR_ORDER.search(task.statement)) and not reference.tree.find(exp.Order):
        yield f'The statement asks for an order ("{asked[0]}"), but the reference has no ORDER BY, so any order passes.'
    for name in dict.fromkeys(name for tree in reference.written for name in _nullable_under_not_in(tree, schema)):
        yield (
            f"The reference has NOT IN over {name}, which may be NULL and then leaves no row. Answers with NOT EXISTS "
            'will fail there. Mend it, or state "not_null" under "columns" in domain.json.'
        )


def of_sample(expected: Expected) -> Iterator[str]:
    if not expected.result_rows:
        yield "The reference returns no rows on the sample, so students have nothing to compare with."


def of_sweep(sweep: Sweep, size: int) -> Iterator[str]:
    results = [case.answer.rows for case in sweep.cases]
    if not any(results):
        yield "The reference is always empty: it has no rows on any generated database, so the sweep catches little."
    elif all(rows == results[0] for rows in results):
        yield "The reference gives the same result on every generated database, so the sweep catches little."
    if len(sweep.cases) < size // 2:
        yield f"The sweep has only {len(sweep.cases)} databases."
    for reason, count in sweep.dropped.most_common(3):
        if reason == ON_A_TIE:
            yield (
                f"The reference depends on a tie: on {count:,} of {sweep.tried:,} generated databases its result "
                "changes with the order of rows. They were left out. If ties matter, say how they are broken."
            )
        elif count > sweep.tried / 20:
            yield f"{count:,} of {sweep.tried:,} generated databases were left out: on them, {reason}."


def _nullable_under_not_in(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for test in tree.find_all(exp.In):
        listed = test.args["query"].unnest() if test.args.get("query") else None
        if isinstance(test.parent, exp.Not) and isinstance(listed, exp.Select):
            column, where = listed.selects[0].unalias(), listed.args.get("where")
            is_filtered = where and any(other.name == column.name for other in where.find_all(exp.Column))
            found = table_of(column, schema) if isinstance(column, exp.Column) and not is_filtered else None
            if found and not found[1].columns[column.name.lower()].not_null:
                yield f"{found[1].key}.{column.name.lower()}"
