"""What comes before any check: a text is translated, and runs plainly on the sample."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from packcore.checks.selects.trials import Answer
from packcore.engine import watchdog
from packcore.engine.query import Query, prepare
from packcore.engine.result import Result
from packcore.engine.sandbox import Outcome, Sandbox
from packcore.verdict import Rejected, Verdict

_MOST_ROWS_AHEAD = 10_000


class Admission:
    def __init__(self, sample: Sandbox) -> None:
        self._sample = sample
        self._queries: dict[str, Query] = {}
        self._outcomes: dict[str, Outcome] = {}

    def work_ahead(self, texts: Iterable[str], is_new: Callable[[Query], bool]) -> None:
        """Takes all the texts through one step, then the next. Each step is a third quicker with the CPU's caches warm.

        Whatever goes wrong here is met again when the text's turn comes.
        """
        self._queries, self._outcomes, rows = {}, {}, 0
        with watchdog.memory_limit(self._sample.limits.memory_mb):
            for text in dict.fromkeys(texts):
                with suppress(Exception):
                    self._queries[text] = self.query(text)
            for query in self._queries.values():
                if rows < _MOST_ROWS_AHEAD and query.sql not in self._outcomes and is_new(query):
                    with suppress(Exception):
                        self._outcomes[query.sql] = outcome = self._outcome(query)
                        rows += len(outcome.rows) if isinstance(outcome, Result) else 0

    def query(self, text: str) -> Query:
        if text in self._queries:
            return self._queries.pop(text)
        with watchdog.cpu_limit(self._sample.limits.cpu_seconds):
            query = prepare(text, self._sample.schema, self._sample.limits)
            query.sql  # noqa: B018 - it is kept, and is made within the limit
        return query

    def answer(self, query: Query, plain_only: bool) -> Answer:
        """Raises unless it runs on the sample, or fails only for the rows that it meets there."""
        outcome = self._outcomes.pop(query.sql, None) or self._outcome(query)
        if isinstance(outcome, Rejected) and outcome.verdict != Verdict.FAILED:
            raise outcome
        shape = outcome if isinstance(outcome, Result) else self._sample.shape(query.sql)
        return Answer(query, self._sample, outcome, shape, plain_only)

    def _outcome(self, query: Query) -> Outcome:
        try:
            return self._sample.run(query)
        except Rejected as rejected:
            return rejected
