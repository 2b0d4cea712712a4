"""Searches for a task's sweep: draws many databases, breeds from those that reach rare cases, and keeps the best."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from random import Random

from sqlglot import exp

from packcore.checks.selects.fairness import Question, tells_apart
from packcore.checks.selects.ranked import Ranked
from packcore.engine.batch import Batch
from packcore.engine.result import Result
from packcore.materialize.drawing.nursery import Nursery
from packcore.materialize.drawing.repair import legal_ones, repair_step
from packcore.materialize.ground import Ground
from packcore.materialize.selects.cases import Case
from packcore.pack.sweep import Database

SWEEP_SIZE = 1000
_GLANCE = 60
_EASY = 8
"""A negative that this many of the first databases fail needs no more searching."""
_ENOUGH_KILLS = 30
"""A student's slip is seldom just a mutant's, so each is failed in many ways."""
_ROUNDS = (2, 6)
"""Of breeding: always, and while it still gains something."""
_BARREN_SHARE = 0.15


@dataclass
class Sweep:
    cases: list[Case]
    dropped: Counter[str]
    """How many legal databases were given up, by reason."""
    tried: int


def sweep_of(
    question: Question, ground: Ground, trees: Sequence[exp.Expr], negatives: Sequence[Ranked], seed: int, size: int
) -> Sweep:
    rng = Random(seed)
    nursery, search = Nursery(ground, trees, rng), _Search(question, ground, negatives, rng)
    count = max(size, 200)
    search.look_at(nursery.drawn(count * 5 // 4))
    progress = search.progress(size)
    for number in range(1, _ROUNDS[1] + 1):
        parents = search.parents(size)
        bred = nursery.near(parents, count * 2 // 5) if parents else []
        is_short = len(search.cases) < size or search.fruitful < size // 10 or not parents
        search.look_at(bred + nursery.drawn(count // 2 if is_short else 0, streaks=0.5))
        before, progress = progress, search.progress(size)
        if number >= _ROUNDS[0] and progress == before:
            break
    return Sweep(search.best(size), search.dropped, len(search.seen))


class _Search:
    def __init__(self, question: Question, ground: Ground, negatives: Sequence[Ranked], rng: Random) -> None:
        self.question, self.ground, self.rng = question, ground, rng
        self.watched = {number: negative for number, negative in enumerate(negatives) if negative.keeps_order}
        self.killers: dict[int, list[Case]] = defaultdict(list)
        self.cases: list[Case] = []
        self.dropped = Counter[str]()
        self.seen: set[str] = set()
        self.repaired: list[Database] = []

    @property
    def fruitful(self) -> int:
        return sum(not case.is_barren for case in self.cases)

    def look_at(self, databases: Sequence[Database]) -> None:
        batch, cases = self._admitted(databases)
        if cases and not self.cases:
            self._glance_at(list(cases.values())[:_GLANCE])
        self.cases += cases.values()
        self._try_negatives(batch, cases)
        self.watched = {n: query for n, query in self.watched.items() if len(self.killers[n]) < 2 * _ENOUGH_KILLS}

    def parents(self, size: int) -> list[Database]:
        """The databases that fail the negatives which few do; and those with a result, if they are few."""
        rare = [self.killers[number] for number in self.watched if self.killers[number]]
        fruitful = [case for case in self.cases if not case.is_barren]
        if fruitful and (len(fruitful) < size or not rare):
            rare += [fruitful] * max(1, len(rare) // 2)
        if not rare:
            rare = [killers for killers in self.killers.values() if killers]
        smallest = [sorted(cases, key=lambda case: case.size)[: max(10, len(cases) // 2)] for cases in rare]
        return [cases[turn * 7919 % len(cases)].database for cases in smallest for turn in range(200)]

    def progress(self, size: int) -> tuple[int, int, int]:
        """Rough, so that a few more of a common kind are no reason to go on."""
        killed = sum(min(len(killers), 4).bit_length() for killers in self.killers.values())
        return killed, min(self.fruitful, size // 2).bit_length(), min(len(self.cases), size) * 10 // size

    def best(self, size: int) -> list[Case]:
        best: list[Case] = []
        ranking = iter(self._by_worth(size))
        while len(best) < size and (cases := list(islice(ranking, size - len(best) + size // 20))):
            answers = self.question.settled([case.database for case in cases], [case.answer for case in cases])
            best += [case for case, answer in zip(cases, answers, strict=True) if isinstance(answer, Result)]
            self.dropped.update(answer for answer in answers if isinstance(answer, str))
        return best[:size]

    def _by_worth(self, size: int) -> list[Case]:
        """The smallest killers of each negative, rarest first; then every kind of database in turn."""
        killers = sorted(self.killers.values(), key=len)
        needed = _in_turn([sorted(cases, key=lambda case: case.size)[:_ENOUGH_KILLS] for cases in killers])
        kinds: dict[object, list[Case]] = defaultdict(list)
        for case in self.cases:
            kinds[case.is_barren, frozenset(case.kills), min(len(case.answer.rows), 3), len(case.database)].append(case)
        barren = list(_in_turn([cases for cases in kinds.values() if cases[0].is_barren]))
        fruitful = _in_turn([cases for cases in kinds.values() if not cases[0].is_barren])
        few = int(size * _BARREN_SHARE)
        return list(dict.fromkeys([*islice(needed, size // 2), *barren[:few], *fruitful, *barren[few:]]))

    def _admitted(self, databases: Sequence[Database]) -> tuple[Batch, dict[int, Case]]:
        """A batch costs more than its queries, so illegal databases stay in it, and come back repaired in the next."""
        batch = self._batch([*self.repaired, *databases])
        illegal = repair_step(batch, self.ground.rules, self.ground, self.rng).repaired
        self.repaired = list(illegal.values())
        if len(illegal) > len(batch.databases) // 2:
            legal = [database for place, database in enumerate(batch.databases) if place not in illegal]
            self.seen.difference_update(map(repr, legal))
            batch = self._batch(legal + legal_ones(self.repaired, self.ground, self.rng))
            illegal, self.repaired = {}, []
        answers = {p: answer for p, answer in enumerate(self.question.likely_answers(batch)) if p not in illegal}
        self.dropped.update(answer for answer in answers.values() if isinstance(answer, str))
        return batch, {p: Case(batch.databases[p], found) for p, found in answers.items() if isinstance(found, Result)}

    def _batch(self, databases: Sequence[Database]) -> Batch:
        new = {key: database for database in databases if (key := repr(database)) not in self.seen}
        self.seen.update(new)
        return Batch(list(new.values()), self.question.schema, self.question.limits)

    def _glance_at(self, cases: list[Case]) -> None:
        """Stops watching the negatives that are easy to fail, and those that only slow plain runs could try."""
        batch = Batch([case.database for case in cases], self.question.schema, self.question.limits)
        same = self.question.reference.fingerprint(batch)
        for number, negative in list(self.watched.items()):
            fingerprint = negative.fingerprint(batch)
            if fingerprint not in (same, None):
                self._try(number, batch, dict(enumerate(cases)))
            if fingerprint is None or len(self.killers[number]) >= _EASY:
                del self.watched[number]

    def _try_negatives(self, batch: Batch, cases: dict[int, Case]) -> None:
        if cases and self.watched:
            same = self.question.reference.fingerprint(batch)
            for number, negative in self.watched.items():
                # Most negatives that nothing has failed yet mean the same as the reference, and need no rows fetched.
                if self.killers[number] or negative.fingerprint(batch) not in (same, None):
                    self._try(number, batch, cases)

    def _try(self, number: int, batch: Batch, cases: dict[int, Case]) -> None:
        negative = self.watched[number]
        for place, outcome in enumerate(negative.outcomes(batch)):
            case = cases.get(place)
            if case and number not in case.kills and tells_apart(case.answer, outcome, negative.form):
                case.kills.add(number)
                self.killers[number].append(case)


def _in_turn(groups: Sequence[Sequence[Case]]) -> Iterator[Case]:
    return (case for row in zip_longest(*groups) for case in row if case)
