"""The mutants of a select task's reference that run, ready to be tried."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

from packcore.checks.selects.fairness import Question
from packcore.checks.selects.ranked import Ranked
from packcore.engine.batch import scratch
from packcore.engine.query import prepare
from packcore.materialize.mutants import mutants
from packcore.pack.materialization import Negative
from packcore.verdict import Rejected

MOST_MUTANTS = 60


def mutants_of(question: Question) -> dict[Negative, Ranked]:
    """Of a long reference, some of each kind of mistake."""
    found, sandbox = {}, scratch(question.schema, question.limits)
    for negative in _spread(list(_mutated(question))):
        with suppress(Rejected):
            query = prepare(negative.sql, question.schema)
            found[negative] = Ranked(query, sandbox.shape(query.sql), question.reference.form)
    return found


def _mutated(question: Question) -> Iterator[Negative]:
    statements, labels = question.reference.query.written, set()
    for statement in statements:
        for mutant in mutants(statement, question.schema):
            if mutant.label not in labels:
                labels.add(mutant.label)
                trees = (mutant.tree if tree is statement else tree for tree in statements)
                sql = ";\n".join(tree.sql(question.schema.dialect, comments=False) for tree in trees)
                yield Negative(label=mutant.label, sql=sql)


def _spread(negatives: list[Negative]) -> list[Negative]:
    kinds: dict[str, list[Negative]] = {}
    for negative in negatives:
        kinds.setdefault(negative.label.partition(":")[0], []).append(negative)
    kept = [negative for row in zip_longest(*kinds.values()) for negative in row if negative][:MOST_MUTANTS]
    return [negative for negative in negatives if negative in kept]
