"""The `result_exact` and `result_hash` checks: an answer tried beside the reference on a task's variants."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from packcore.checks.mismatch import Mismatch, mismatch
from packcore.checks.ranked import Ranked
from packcore.checks.screen import Screen
from packcore.engine.batch import Batch
from packcore.engine.inserts import inserts_of
from packcore.engine.query import Query
from packcore.engine.result import Result
from packcore.engine.sandbox import Outcome, Sandbox


@dataclass(frozen=True)
class Answer:
    """An answer that has run on the sample, so it names nothing but the pack's own tables and columns."""

    query: Query
    sample: Sandbox
    on_sample: Outcome
    shape: Result
    plain_only: bool


@dataclass(frozen=True)
class Failure:
    where: str
    mismatch: Mismatch
    inserts: Callable[[], str]


class Trial(Protocol):
    def failure(self, answer: Answer) -> Failure | None: ...


class OneDatabase:
    """A variant of any size, in a sandbox of its own."""

    def __init__(self, where: str, script: str, sandbox: Sandbox, reference: Ranked) -> None:
        self.where = where
        self.script = script
        self.sandbox = sandbox
        self.reference = reference
        self.expected = reference.run(sandbox)

    def failure(self, answer: Answer) -> Failure | None:
        actual = answer.on_sample if self.sandbox is answer.sample else self.sandbox.attempt(answer.query)
        found = mismatch(self.expected, actual, answer.query, self.reference, self.sandbox.attempt)
        return found and Failure(self.where, found, lambda: self.script)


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
        return Failure(self.places[number], found, lambda: inserts_of(self.batch.databases[number], self.batch.schema))
