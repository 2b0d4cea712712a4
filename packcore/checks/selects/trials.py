"""The `result_exact` and `result_hash` checks: an answer tried beside the reference on a task's variants."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from packcore.checks.diff import diff
from packcore.checks.normalize import Form
from packcore.checks.selects.mismatch import Mismatch, mismatch
from packcore.checks.selects.ranked import Ranked
from packcore.checks.selects.rounding import DOWN, UP, nudged
from packcore.checks.selects.screen import Screen
from packcore.engine.batch import Batch
from packcore.engine.query import Query
from packcore.engine.result import Result
from packcore.engine.sandbox import Outcome, Sandbox
from packcore.pack.materialization import Expected
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict


@dataclass(frozen=True)
class Answer:
    """An answer that has run on the sample, so it names nothing but the pack's own tables and columns."""

    query: Query
    sample: Sandbox
    on_sample: Outcome
    shape: Result
    plain_only: bool

    def on(self, sandbox: Sandbox) -> Outcome:
        return self.on_sample if sandbox is self.sample else sandbox.attempt(self.query)


@dataclass(frozen=True)
class Failure:
    where: str
    mismatch: Mismatch
    database: Callable[[], Database]


class Trial(Protocol):
    def failure(self, answer: Answer) -> Failure | None: ...


class OneDatabase:
    """A variant of any size, in a sandbox of its own."""

    def __init__(self, where: str, sandbox: Sandbox, reference: Ranked) -> None:
        self.where = where
        self.sandbox = sandbox
        self.reference = reference
        self.expected = reference.run(sandbox)

    def failure(self, answer: Answer) -> Failure | None:
        found = mismatch(self.expected, answer.on(self.sandbox), answer.query, self.reference, self.sandbox.attempt)
        return found and Failure(self.where, found, lambda: self._database)

    @cached_property
    def _database(self) -> Database:
        return self.sandbox.dump()


class Recorded:
    """A variant with its recorded result, for a copy of the pack that has no reference."""

    def __init__(self, where: str, sandbox: Sandbox, recorded: Expected, form: Form) -> None:
        self.where = where
        self.sandbox = sandbox
        self.expected = recorded_result(recorded)
        self.form = form

    def failure(self, answer: Answer) -> Failure | None:
        actual = answer.on(self.sandbox)
        if isinstance(actual, Rejected):
            if actual.verdict != Verdict.FAILED:
                raise Rejected(*actual.args)
            return Failure(self.where, Mismatch(self.expected, actual, None), self.sandbox.dump)
        found = diff(self.expected, actual, self.form)
        if found is None or self._is_rounding_noise(answer.query):
            return None
        return Failure(self.where, Mismatch(self.expected, actual, found), self.sandbox.dump)

    def _is_rounding_noise(self, answer: Query) -> bool:
        twins = filter(None, (nudged(answer, factor) for factor in (UP, DOWN)))
        try:
            return any(diff(self.expected, self.sandbox.run(twin), self.form) is None for twin in twins)
        except Rejected:
            return False


class ManyDatabases:
    """Tiny databases, all tried by one query."""

    def __init__(self, places: Sequence[str], batch: Batch, reference: Ranked) -> None:
        self.places = places
        self.batch = batch
        self.screen = Screen(batch, reference)

    def failure(self, answer: Answer) -> Failure | None:
        first = self.screen.first_mismatch(answer.query, answer.shape, answer.plain_only)
        if first is None:
            return None
        number, found = first
        return Failure(self.places[number], found, lambda: self.batch.databases[number])


def recorded_result(recorded: Expected) -> Result:
    if recorded.result_columns is None or recorded.result_rows is None:
        raise Rejected(Verdict.INTERNAL, "The task has neither a reference nor a recorded result. Bundle it again.")
    return Result(recorded.result_columns, (), list(map(tuple, recorded.result_rows)), recorded.result_ties)
