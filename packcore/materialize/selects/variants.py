"""Chooses the few databases of a task that are worth a name."""

from collections.abc import Iterator, Sequence
from random import Random

from sqlglot import exp

from packcore.checks.diff import diff
from packcore.checks.selects.expected import record
from packcore.checks.selects.fairness import Question
from packcore.engine.batch import Batch, scratch
from packcore.engine.inserts import inserts_of
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.query import Query
from packcore.engine.ranking import outermost
from packcore.engine.result import Result
from packcore.materialize.drawing import samples
from packcore.materialize.ground import Ground
from packcore.materialize.packing import MadeVariant, variant_of
from packcore.materialize.selects.cases import Case
from packcore.pack.sweep import Database

TRIES = 24
_MOST_TARGETED = 6


def generated_sample(
    question: Question, ground: Ground, trees: Sequence[exp.Expr], seed: int, cases: Sequence[Case]
) -> Case:
    """The pack's own sample if the task has a telling result on it, else one drawn around the task's literals."""
    shared = _cases(question, [samples.pack_sample(ground)])
    if not any(not case.is_barren and len(case.answer.rows) >= min(2, _most_rows(cases)) for case in shared):
        shared += _cases(question, samples.realistic(ground, trees, seed, TRIES))
    if all(case.is_barren for case in shared) and not all(case.is_barren for case in cases):
        shared = sorted(cases, key=lambda case: -case.size)
    return _unsorted(max(shared or cases, key=_telling), question, ground, seed)


def most_telling(question: Question, ground: Ground, databases: Sequence[Database], seed: int) -> Case | None:
    cases = _cases(question, databases)
    return _unsorted(max(cases, key=_telling), question, ground, seed) if cases else None


def targeted(cases: Sequence[Case]) -> list[Case]:
    """A few small databases that between them fail every negative that the sweep does, or else the richest one."""
    alive, chosen = set[int]().union(*(case.kills for case in cases)), list[Case]()
    while alive and len(chosen) < _MOST_TARGETED:
        chosen.append(max(cases, key=lambda case: (len(case.kills & alive), -case.size)))
        alive -= chosen[-1].kills
    return chosen or [max(cases, key=lambda case: (_telling(case), -case.size))]


def named(
    question: Question, id: str, kind: str, seed: int | None, database: Database, script: str = ""
) -> MadeVariant:
    """With the reference's result on it. `script` is the author's own text of it."""
    sandbox = scratch(question.schema, AUTHOR_LIMITS)
    sandbox.fill(database)
    expected = record(question.reference.run(sandbox), question.reference.form)
    data = script or inserts_of(database, question.schema)
    return MadeVariant(variant_of(id, kind, seed, database), data.encode(), expected)


def _cases(question: Question, databases: Sequence[Database]) -> list[Case]:
    answers = zip(databases, question.answers(databases), strict=True)
    return [Case(database, answer) for database, answer in answers if isinstance(answer, Result)]


def _telling(case: Case) -> tuple[bool, int]:
    return not case.is_barren, min(len(case.answer.rows), 3)


def _most_rows(cases: Sequence[Case]) -> int:
    return max((len(case.answer.rows) for case in cases), default=0)


def _unsorted(case: Case, question: Question, ground: Ground, seed: int) -> Case:
    """Where order counts, rows must not come out right just because they are stored so."""
    unordered = outermost(question.reference.query.tree).copy()
    if not question.reference.form.ordered or len(set(case.answer.ranks or ())) < 2:
        return case
    unordered.set("order", None)
    for database in _shuffles(case.database, ground, Random(seed)):
        outcome = Batch([database], question.schema, question.limits).plain(Query(unordered), 0)
        if not isinstance(outcome, Result) or diff(case.answer, outcome, question.reference.form):
            return case if database is case.database else next(iter(_cases(question, [database])), case)
    return case


def _shuffles(database: Database, ground: Ground, rng: Random) -> Iterator[Database]:
    yield database
    for _ in range(6):
        yield {key: rows if key in ground.fixed else rng.sample(rows, len(rows)) for key, rows in database.items()}
