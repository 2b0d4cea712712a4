"""Calls a checker on one answer after another. It lives in a worker, which a checker that hangs takes with it."""

import faulthandler
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from numbers import Real
from pathlib import Path

from pydantic import ConfigDict, ValidationError, validate_call

from packcore.checks.finding import Findings
from packcore.checks.marking import Request
from packcore.checks.sample import run_on_sample
from packcore.engine import watchdog
from packcore.engine.ddl import schema_of
from packcore.engine.loading import loaded
from packcore.engine.parsing import parse
from packcore.engine.query import prepare
from packcore.engine.result import Result
from packcore.grading.checker import Answer, Rating, Version
from packcore.grading.checking.rating import History, Rated, Rater
from packcore.grading.course import SETTINGS_FILE
from packcore.grading.deadlines import submitted_at
from packcore.grading.teacher_code import import_checkers, located
from packcore.verdict import Verdict

_MOST_MESSAGE = 2000
_MOST_MB = 2048
_exit = os._exit


class CheckerJudge:
    def __init__(self, rater: Rater) -> None:
        self.exam, self.seconds = rater.exam, rater.seconds
        self.checker, self.args = rater.call.checker, rater.call.args
        # The pool takes a worker that exits with 0 for one that retired, and would wait for its job for ever.
        os._exit = lambda status: _exit(status or 1)

    def findings(self, request: Request, plain_only: bool) -> Findings:
        try:
            with _time_limit(self.seconds), watchdog.memory_limit(_MOST_MB):
                found = _finding(self._function(self._answer(json.loads(request.text)), **self.args))
        except (Exception, SystemExit) as error:
            found = Rated(Verdict.INTERNAL, self._problem(error))
        return dict.fromkeys(request.checks, found)

    @cached_property
    def _function(self) -> Callable[..., object]:
        module = import_checkers(self.checker.sources[0].path.stem, self.checker.sources)
        typed = validate_call(config=ConfigDict(arbitrary_types_allowed=True))
        return typed(getattr(module, self.checker.function))  # type: ignore[no-any-return]

    def _answer(self, history: History) -> Answer:
        versions = tuple(Version(text, submitted_at(version)) for version, text in history)
        text, dialect = versions[-1].text, self.exam.domain.dialect
        statements = tuple(statement.tree for statement in parse(text, dialect))
        made = self.exam.generated.materialization
        return Answer(text, made.kind, dialect, statements, versions, made.solution_sql, self._query)

    def _query(self, sql: str) -> Result:
        generated = self.exam.generated
        if generated.materialization.kind != "select":
            return run_on_sample(self.exam, sql).result
        schema = schema_of(self.exam.prepared.domain)
        sample = loaded(generated.sample.text, schema, self.exam.limits)
        return sample.run(prepare(sql, schema, self.exam.limits))

    def _problem(self, error: BaseException) -> str:
        if isinstance(error, ValidationError) and error.title == self.checker.function:
            wrong = "; ".join(f"{one['loc'][0]}: {one['msg']}" for one in error.errors())
            return f'{SETTINGS_FILE}: rules: The args do not fit "{self.checker.function}" ({wrong}). Mend them.'
        return f"{located(error, self.checker.sources)} Mend the checker."


def _finding(returned: object) -> Rated:
    match returned:
        case (Real() as value, str() as message) if 0 <= float(value) <= 1:
            found = Rated(Verdict.PASSED) if value == 1 else Rated(Verdict.FAILED, message[:_MOST_MESSAGE])
            found.rating = float(value)
            return found
    raise TypeError(f"a checker returns {Rating.__name__}(a number from 0 to 1, a message), not {returned!r}")


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """By the clock, since a hang may use no CPU; and from outside the interpreter, which a hang may never let go."""
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
