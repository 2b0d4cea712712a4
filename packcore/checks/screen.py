"""Screen and confirm: the batched query points at a database, and only a plain run there can fail an answer."""

from collections.abc import Iterator
from dataclasses import replace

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
        self._first_suspects: dict[object, int | None] = {reference.fingerprint(batch): None}
        self._last: tuple[Query | None, object] = (None, None)

    def first_mismatch(
        self, answer: Query, shape: Result, plain_only: bool = False, most_plain: int | None = None
    ) -> tuple[int, Mismatch] | None:
        """A verdict rests on every database. A search may give up after `most_plain` plain runs."""
        ranked = replace(self.reference, query=answer, shape=shape)
        if not plain_only and ranked.keeps_order:
            suspect = self._first_suspect(ranked)
            if suspect is None:
                return None
            if found := self._confirm(answer, suspect):
                return suspect, found
        # The screen cannot see this answer's order, or was wrong about it once and is not asked again.
        confirmed = ((number, self._confirm(answer, number)) for number in range(len(self._screened))[:most_plain])
        return next(((number, found) for number, found in confirmed if found), None)

    def can_screen(self, answer: Ranked) -> bool:
        """Whether one query runs it on every database."""
        return self._fingerprint(answer) is not None

    def _fingerprint(self, answer: Ranked) -> object:
        if self._last[0] is not answer.query:
            self._last = (answer.query, answer.fingerprint(self.batch))
        return self._last[1]

    def _first_suspect(self, answer: Ranked) -> int | None:
        if len(answer.shape.columns) != len(self.reference.shape.columns):
            return 0
        fingerprint = self._fingerprint(answer)
        if fingerprint is None or fingerprint not in self._first_suspects:
            try:
                self._first_suspects[fingerprint] = next(self._suspects(answer), None)
            except Rejected:
                return 0  # whatever stopped the screen is for plain runs to judge
        return self._first_suspects[fingerprint]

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
