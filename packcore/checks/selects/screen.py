"""Screen and confirm: the batched query points at a database, and only a plain run there can fail an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice

from packcore.checks.diff import diff, may_differ
from packcore.checks.normalize import Form
from packcore.checks.selects.mismatch import Mismatch, mismatch
from packcore.checks.selects.ranked import Ranked
from packcore.engine.batch import Batch
from packcore.engine.query import Query
from packcore.engine.result import Result
from packcore.engine.sandbox import Outcome
from packcore.verdict import Rejected

_FIRST_LOOKS = (16, 128)
"""Most wrong answers show on the first few databases, so the screen fetches rows in growing spans."""

_Suspect = tuple[int, Outcome]
"""A database's number, and what the batched query gave there."""


class Screen:
    """A batch of databases with the reference's result on each."""

    def __init__(self, batch: Batch, reference: Ranked) -> None:
        self.batch = batch
        self.reference = reference
        self._screened = list(reference.outcomes(batch))
        self._confirmed: dict[int, Outcome] = {}
        self._settled: dict[int, Outcome] = {}
        ends = [*(look for look in _FIRST_LOOKS if look < len(self._screened)), len(self._screened)]
        self._spans = list(map(range, [0, *ends], ends))
        # A class has few behaviours, and each is looked into once.
        right = reference.fingerprint(batch), reference.form
        self._known: dict[object, list[_Suspect]] = {(right, span): [] for span in self._spans}
        self._last: tuple[Query | None, object] = (None, None)

    def first_mismatch(
        self, answer: Query, shape: Result, plain_only: bool = False, most_plain: int | None = None
    ) -> tuple[int, Mismatch] | None:
        """A verdict rests on every database. A search may give up after `most_plain` plain runs."""
        ranked = replace(self.reference, query=answer, shape=shape)
        is_screened = not plain_only and len(shape.columns) == len(self.reference.shape.columns)
        runs = self._screened_runs(ranked) if is_screened else self._runs(answer, range(len(self._screened)))
        for number, actual in islice(runs, most_plain):
            if found := self.confirmed_mismatch(answer, number, actual):
                return number, found
        return None

    def _screened_runs(self, answer: Ranked) -> Iterator[tuple[int, Outcome]]:
        """Plain runs on the databases that the screen cannot clear."""
        left: Sequence[int] = () if answer.keeps_order else self._showing_order
        try:
            for number, screened in self._suspects(answer.observable):
                yield number, (actual := self.batch.plain(answer.query, number))
                if not _has_same_rows(screened, actual):
                    left = range(len(self._screened))  # the screen was wrong once, and is not asked again
                    break
        except Rejected:
            left = range(len(self._screened))  # whatever stopped the screen is for plain runs to judge
        yield from self._runs(answer.query, left)

    def _runs(self, answer: Query, numbers: Sequence[int]) -> Iterator[tuple[int, Outcome]]:
        return ((number, self.batch.plain(answer, number)) for number in numbers)

    @cached_property
    def _showing_order(self) -> list[int]:
        """The databases on which the right rows can come in a wrong order, from those with the most places for it."""
        places = {
            number: len(set(result.ranks or range(len(result.rows))))
            for number, result in enumerate(self._screened)
            if isinstance(result, Result)
        }
        return sorted((number for number in places if places[number] > 1), key=lambda number: -places[number])

    def can_screen(self, answer: Ranked) -> bool:
        """Whether one query runs it on every database."""
        return self._fingerprint(answer.observable) is not None

    def _fingerprint(self, answer: Ranked) -> object:
        if self._last[0] is not answer.query:
            self._last = (answer.query, answer.fingerprint(self.batch))
        return self._last[1]

    def _suspects(self, answer: Ranked) -> Iterator[_Suspect]:
        fingerprint = self._fingerprint(answer)
        for span in self._spans:
            if fingerprint is None:
                yield from self._flagged(answer, span)
            else:
                key = (fingerprint, answer.form), span
                if key not in self._known:
                    self._known[key] = list(self._flagged(answer, span))
                yield from self._known[key]

    def _flagged(self, answer: Ranked, span: range) -> Iterator[_Suspect]:
        for number, actual in zip(span, answer.outcomes(self.batch, span), strict=True):
            wanted = self._screened[number]
            if isinstance(wanted, Rejected) or isinstance(actual, Rejected) or may_differ(wanted, actual, answer.form):
                yield number, actual

    def confirmed_mismatch(self, answer: Query, number: int, actual: Outcome) -> Mismatch | None:
        """`actual` is what a plain run of the answer gave on that database."""
        screened = self._screened[number]
        if (
            isinstance(actual, Result)
            and isinstance(screened, Result)
            and not diff(screened, actual, self.reference.form)
        ):
            return None
        if number not in self._confirmed:
            self._confirmed[number] = self.reference.plain(self.batch, number)
        expected = self._confirmed[number]
        if isinstance(expected, Rejected):
            return None  # the task has no answer on this database
        return mismatch(expected, actual, answer, self.reference, partial(self._plain, number))

    def _plain(self, number: int, query: Query) -> Outcome:
        if query is not self.reference.settled:
            return self.batch.plain(query, number)
        if number not in self._settled:
            self._settled[number] = self.batch.plain(query, number)
        return self._settled[number]


def _has_same_rows(screened: Outcome, plain: Outcome) -> bool:
    if isinstance(screened, Rejected) or isinstance(plain, Rejected):
        return screened.__class__ is plain.__class__
    return diff(screened._replace(ranks=None), plain, Form()) is None
