"""Screen and confirm: the batched query points at a database, and only a plain run there can fail an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from packcore.checks.diff import diff, may_differ
from packcore.checks.mismatch import Mismatch, mismatch
from packcore.checks.ranked import Ranked
from packcore.engine.batch import Batch
from packcore.engine.query import Query
from packcore.engine.result import Result
from packcore.engine.sandbox import Outcome
from packcore.verdict import Rejected

_FIRST_LOOKS = (16, 128)
"""Most wrong answers show on the first few databases, so the screen fetches rows in growing spans."""


class Screen:
    """A batch of databases with the reference's result on each."""

    def __init__(self, batch: Batch, reference: Ranked) -> None:
        self.batch = batch
        self.reference = reference
        self._screened = list(reference.outcomes(batch))
        self._confirmed: dict[int, Outcome] = {}
        # A class has few behaviours, and each is looked into once.
        self._first_suspects: dict[object, int | None] = {(reference.fingerprint(batch), reference.form): None}
        self._last: tuple[Query | None, object] = (None, None)

    def first_mismatch(
        self, answer: Query, shape: Result, plain_only: bool = False, most_plain: int | None = None
    ) -> tuple[int, Mismatch] | None:
        """A verdict rests on every database. A search may give up after `most_plain` plain runs."""
        ranked = replace(self.reference, query=answer, shape=shape)
        numbers: Sequence[int] = range(len(self._screened))
        if not plain_only:
            suspect = self._first_suspect(ranked.observable)
            if suspect is None:
                numbers = () if ranked.keeps_order else self._showing_order
            elif found := self._confirm(answer, suspect):
                return suspect, found
        # The screen cannot see this answer's order, or was wrong about it once and is not asked again.
        confirmed = ((number, self._confirm(answer, number)) for number in numbers[:most_plain])
        return next(((number, found) for number, found in confirmed if found), None)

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

    def _first_suspect(self, answer: Ranked) -> int | None:
        if len(answer.shape.columns) != len(self.reference.shape.columns):
            return 0
        fingerprint = self._fingerprint(answer)
        key = fingerprint, answer.form
        if fingerprint is None or key not in self._first_suspects:
            try:
                self._first_suspects[key] = next(self._suspects(answer), None)
            except Rejected:
                return 0  # whatever stopped the screen is for plain runs to judge
        return self._first_suspects[key]

    def _suspects(self, answer: Ranked) -> Iterator[int]:
        size = len(self._screened)
        bounds = [0, *(look for look in _FIRST_LOOKS if look < size), size]
        for span in map(range, bounds, bounds[1:]):
            for number, actual in zip(span, answer.outcomes(self.batch, span), strict=True):
                expected = self._screened[number]
                if (
                    isinstance(expected, Rejected)
                    or isinstance(actual, Rejected)
                    or may_differ(expected, actual, answer.form)
                ):
                    yield number

    def _confirm(self, answer: Query, number: int) -> Mismatch | None:
        actual, screened = self.batch.plain(answer, number), self._screened[number]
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
        return mismatch(expected, actual, answer, self.reference, lambda query: self.batch.plain(query, number))
