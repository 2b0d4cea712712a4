"""A query in a task, whose results keep their order and their ties through any kind of run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from packcore.checks.normalize import Form
from packcore.checks.selects.rounding import UP, nudged
from packcore.engine.batch import Batch
from packcore.engine.query import Query
from packcore.engine.ranking import ranked, unranked
from packcore.engine.result import Result
from packcore.engine.sandbox import Outcome, Sandbox
from packcore.verdict import Rejected


@dataclass(frozen=True)
class Ranked:
    """A query whose results, if the task is ordered, say which rows tie."""

    query: Query
    shape: Result
    form: Form

    @cached_property
    def with_ranks(self) -> Query | None:
        return ranked(self.query, self.shape.columns, self.shape.types) if self.form.ordered else None

    @cached_property
    def settled(self) -> Query | None:
        """With every half rounded as on paper. None if it rounds nothing."""
        return nudged(self.query, UP)

    @property
    def keeps_order(self) -> bool:
        """False if order counts and only a plain run can show it."""
        return not self.form.ordered or self.with_ranks is not None

    @cached_property
    def observable(self) -> "Ranked":
        """As the batched query can see it: by its rows alone, if only a plain run shows their order."""
        return self if self.keeps_order else replace(self, form=replace(self.form, ordered=False))

    def run(self, sandbox: Sandbox) -> Result:
        if self.with_ranks is None:
            return sandbox.run(self.query)
        return unranked(sandbox.run(self.with_ranks), self.shape.columns)

    def plain(self, batch: Batch, number: int) -> Outcome:
        return self._unranked(batch.plain(self.with_ranks or self.query, number))

    def outcomes(self, batch: Batch, span: range | None = None) -> Iterator[Outcome]:
        if not self.keeps_order:
            return (batch.plain(self.query, n) for n in (range(len(batch.databases)) if span is None else span))
        return map(self._unranked, batch.outcomes(self.with_ranks or self.query, span))

    def fingerprint(self, batch: Batch) -> tuple[int, tuple[str, ...]] | None:
        if not self.keeps_order:
            return None
        types = (*self.shape.types, "BIGINT") if self.with_ranks else self.shape.types
        number = batch.fingerprint(self.with_ranks or self.query, types)
        return None if number is None else (number, types)

    def _unranked(self, outcome: Outcome) -> Outcome:
        return (
            outcome
            if self.with_ranks is None or isinstance(outcome, Rejected)
            else unranked(outcome, self.shape.columns)
        )
