"""Chooses a task's databases: its sample, its sweep, and the few that are worth a name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from sqlglot import exp

from packcore.checks.diff import may_differ
from packcore.checks.fairness import Question
from packcore.checks.ranked import Ranked
from packcore.engine.batch import Batch
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.result import Result
from packcore.materialize import candidates
from packcore.materialize.ground import Ground
from packcore.pack.sweep import Database
from packcore.verdict import Rejected

SWEEP_SIZE = 1000
_DRAWN_A_ROUND = 1400
_ROUNDS = 3
_MOST_BARREN = 100
"""Databases on which the reference returns nothing catch less, so a sweep has few of them if it can."""
_SAMPLE_TRIES = 24
_MOST_TARGETED = 5


@dataclass(frozen=True)
class Case:
    database: Database
    answer: Result

    @property
    def is_barren(self) -> bool:
        return not any(cell for row in self.answer.rows for cell in row)

    @property
    def size(self) -> int:
        return sum(map(len, self.database.values()))


@dataclass
class Sweep:
    cases: list[Case] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    """How many legal databases were given up, by reason."""


def sweep_of(question: Question, ground: Ground, trees: Sequence[exp.Expr], seed: int) -> Sweep:
    sweep, barren, seen = Sweep(), list[Case](), set[str]()
    for drawn in islice(candidates.tiny(ground, trees, seed, _DRAWN_A_ROUND), _ROUNDS):
        new = {key: database for database in drawn if (key := repr(database)) not in seen}
        seen.update(new)
        for database, answer in zip(new.values(), question.answers(list(new.values())), strict=True):
            if isinstance(answer, str):
                sweep.dropped[answer] += 1
            else:
                case = Case(database, answer)
                (barren if case.is_barren else sweep.cases).append(case)
        if len(sweep.cases) + min(len(barren), _MOST_BARREN) >= SWEEP_SIZE:
            break
    fruitful = sweep.cases[: SWEEP_SIZE - min(len(barren), _MOST_BARREN)]
    sweep.cases = fruitful + barren[: SWEEP_SIZE - len(fruitful)]
    return sweep


def generated_sample(question: Question, ground: Ground, trees: Sequence[exp.Expr], seed: int, sweep: Sweep) -> Case:
    """The pack's own sample if the task has a telling result on it, else one drawn around the task's literals."""
    for databases in _sample_candidates(ground, trees, seed):
        answers = zip(databases, question.answers(databases), strict=True)
        cases = [Case(database, answer) for database, answer in answers if isinstance(answer, Result)]
        if fruitful := [case for case in cases if not case.is_barren]:
            return max(fruitful, key=lambda case: min(len(case.answer.rows), 3))
    return max(sweep.cases, key=lambda case: (not case.is_barren, case.size))


def _sample_candidates(ground: Ground, trees: Sequence[exp.Expr], seed: int) -> Iterator[list[Database]]:
    yield [candidates.pack_sample(ground)]
    yield candidates.realistic(ground, trees, seed, _SAMPLE_TRIES)


def targeted(question: Question, cases: Sequence[Case], negatives: Sequence[Ranked]) -> list[Case]:
    """A few small databases that between them fail every negative that the sweep does, or else the richest one."""
    batch = Batch([case.database for case in cases], question.schema, AUTHOR_LIMITS)
    kills: list[set[int]] = [set() for _ in cases]
    for index, negative in enumerate(negatives):
        for case, killed, outcome in zip(cases, kills, negative.outcomes(batch), strict=True):
            if isinstance(outcome, Rejected) or may_differ(case.answer, outcome, negative.form):
                killed.add(index)
    alive, chosen = set[int]().union(*kills), list[Case]()
    while alive and len(chosen) < _MOST_TARGETED:
        case, killed = max(zip(cases, kills, strict=True), key=lambda pair: (len(pair[1] & alive), -pair[0].size))
        chosen.append(case)
        alive -= killed
    return chosen or [max(cases, key=lambda case: (min(len(case.answer.rows), 3), -case.size))]
