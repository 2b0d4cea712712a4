"""What a query does on a task's databases, as a value: equal for two queries that no database here tells apart."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from packcore.checks.normalize import Form, normalize
from packcore.checks.selects.ranked import Ranked
from packcore.engine.batch import Batch
from packcore.engine.result import Result
from packcore.engine.sandbox import Outcome
from packcore.pack.materialization import Negative
from packcore.verdict import Rejected

Behaviour = tuple[str, ...]
"""The normalized outcome on each database, as text."""

_GLANCE = 40
_ERROR = "error"


class Observer:
    def __init__(self, batch: Batch, negatives: Sequence[tuple[Negative, Ranked]]) -> None:
        self.batch = batch
        self.negatives = negatives
        self._keys: dict[str, Hashable] = {}
        self._behaviours: dict[Hashable, Behaviour] = {}
        self._likenesses: dict[Hashable, Negative | None] = {}

    def key(self, query: Ranked) -> Hashable:
        """Queries with equal keys behave alike. It costs one batched query, which fetches no rows."""
        if query.query.sql not in self._keys:
            fingerprint = query.observable.fingerprint(self.batch)
            self._keys[query.query.sql] = query.query.sql if fingerprint is None else (fingerprint, query.keeps_order)
        return self._keys[query.query.sql]

    def behaviour(self, query: Ranked) -> Behaviour:
        """Of a query that the batch cannot run, only the first databases are looked at."""
        key = self.key(query)
        if key not in self._behaviours:
            is_batched = not isinstance(key, str)
            self._behaviours[key] = self._outcomes(query, len(self.batch.databases) if is_batched else _GLANCE)
        return self._behaviours[key]

    def likeness(self, query: Ranked) -> Negative | None:
        """The first negative that behaves just like this query."""
        key = self.key(query)
        if key not in self._likenesses:
            self._likenesses[key] = next(self._alike(query), None)
        return self._likenesses[key]

    def _alike(self, query: Ranked) -> Iterator[Negative]:
        for negative, rival in self._by_glance.get((query.keeps_order, self._outcomes(query, _GLANCE)), ()):
            if all(one == other for one, other in zip(self.behaviour(query), self.behaviour(rival), strict=False)):
                yield negative

    @cached_property
    def _by_glance(self) -> dict[tuple[bool, Behaviour], list[tuple[Negative, Ranked]]]:
        found: dict[tuple[bool, Behaviour], list[tuple[Negative, Ranked]]] = {}
        for negative, query in self.negatives:
            found.setdefault((query.keeps_order, self._outcomes(query, _GLANCE)), []).append((negative, query))
        return found

    def _outcomes(self, query: Ranked, most: int) -> Behaviour:
        seen, span = query.observable, range(min(most, len(self.batch.databases)))
        try:
            return tuple(_spelt(outcome, seen.form) for outcome in seen.outcomes(self.batch, span))
        except Rejected:
            return (_ERROR,)


def _spelt(outcome: Outcome, form: Form) -> str:
    return repr(normalize(outcome, form, outcome.ranks).rows) if isinstance(outcome, Result) else _ERROR
