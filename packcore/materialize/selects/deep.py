"""One part of a deep search: many new databases, drawn around the answers' own literals. It runs in a worker."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from sqlglot import exp

from packcore.checks.finding import Counterexample
from packcore.checks.selects.counterexamples import Shrinker, counterexample
from packcore.checks.selects.fairness import Question
from packcore.checks.selects.mismatch import Mismatch
from packcore.checks.selects.ranked import Ranked
from packcore.checks.selects.screen import Screen
from packcore.engine.batch import Batch, scratch
from packcore.engine.inserts import inserts_of
from packcore.engine.query import Query, prepare
from packcore.engine.result import Result
from packcore.materialize.drawing.nursery import Nursery
from packcore.materialize.drawing.repair import legal_ones
from packcore.materialize.ground import Ground, ground_of
from packcore.materialize.selects.question import question_of
from packcore.pack.generated import Generated
from packcore.pack.materialization import SWEEP
from packcore.pack.pack import Pack
from packcore.pack.sweep import Database, unpack_sweep
from packcore.verdict import Rejected

_NURSERIES = 5
_ANSWERS_A_NURSERY = 4
_MOST_PLAIN = 60
"""For an answer that the batched query cannot run: each database costs it a thousand times as much."""


def search_part(
    pack: Pack, generated: Generated, texts: Sequence[str], part: int, size: int
) -> dict[str, Counterexample]:
    """A shrunk counterexample for each of these answers that has one among `size` databases."""
    ground, rng = ground_of(pack), Random(f"{generated.materialization.task_id} {part}")
    question, _ = question_of(pack, pack.tasks[generated.materialization.task_id], ground.schema)
    sandbox, answers = scratch(ground.schema, question.limits), {}
    for text in texts:
        with suppress(Rejected):  # it passed on a real server, and only that can run it
            query = prepare(text, ground.schema)
            answers[text] = Ranked(query, sandbox.shape(query.sql), question.reference.form)
    sweep = unpack_sweep(generated.data[SWEEP].data)
    drawn = legal_ones(_drawn(question, ground, sweep, list(answers.values()), size, rng), ground, rng)
    fair = [
        database for database, found in zip(drawn, question.answers(drawn), strict=True) if isinstance(found, Result)
    ]
    hunt = _Hunt(question, ground, fair)
    refuted = {}
    for text, answer in answers.items():
        with suppress(Rejected):
            if found := hunt.refutation(answer):
                refuted[text] = counterexample(inserts_of(found[0], ground.schema), found[1], answer.form)
    return refuted


def _drawn(
    question: Question, ground: Ground, sweep: list[Database], answers: list[Ranked], size: int, rng: Random
) -> list[Database]:
    """Literals of all answers at once would drown each other, so each nursery gets those of a few."""
    trees = [tree for right in (question.reference, *question.alts.values()) for tree in right.query.written]
    by_literals = {_literals(answer.query): answer.query for answer in answers}
    databases: list[Database] = []
    for _ in range(_NURSERIES):
        chosen = rng.sample(list(by_literals.values()), min(len(by_literals), _ANSWERS_A_NURSERY))
        nursery = Nursery(ground, trees, rng, [tree for query in chosen for tree in query.written])
        share = -(-size // _NURSERIES)
        databases += nursery.drawn(share - share // 4) + nursery.near(sweep, share // 4)
    return databases


def _literals(query: Query) -> frozenset[str]:
    return frozenset(literal.name for tree in query.written for literal in tree.find_all(exp.Literal))


class _Hunt:
    def __init__(self, question: Question, ground: Ground, databases: list[Database]) -> None:
        self.shrinker = Shrinker(question, ground.domain)
        self.wide = Screen(Batch(databases, question.schema, question.limits), question.reference)
        self.narrow = Screen(Batch(databases[:_MOST_PLAIN], question.schema, question.limits), question.reference)
        self.found: list[Database] = []

    def refutation(self, answer: Ranked) -> tuple[Database, Mismatch] | None:
        screen = self.wide if self.wide.can_screen(answer) else self.narrow
        first = screen.first_mismatch(answer.query, answer.shape, most_plain=_MOST_PLAIN)
        if first is None:
            return None
        # Answers that share a counterexample add one file to the pack between them.
        for database in self.found:
            if found := self.shrinker.mismatch(answer.query, database):
                return database, found
        database, found = self.shrinker.smallest(answer.query, screen.batch.databases[first[0]], first[1])
        self.found.append(database)
        return database, found
