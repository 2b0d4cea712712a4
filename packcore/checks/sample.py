"""Runs any SQL on public rows, to show what it returns. Nothing is judged, and nothing lasts."""

from typing import NamedTuple

from packcore.checks.effects.changes import Effect
from packcore.checks.effects.contents import effects
from packcore.checks.exam import Exam
from packcore.engine import watchdog
from packcore.engine.bench import bench
from packcore.engine.ddl import schema_of
from packcore.engine.limits import AUTHOR_LIMITS, Limits
from packcore.engine.loading import loaded
from packcore.engine.result import Result
from packcore.engine.session import Script, State
from packcore.extras import require_extra
from packcore.pack.domain import Domain
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict


class Run(NamedTuple):
    result: Result
    """The last statement's. It has no columns unless that is a query, or has RETURNING."""
    effects: tuple[Effect, ...]
    left_open: bool
    """Whether a transaction was never committed, and so rolled back."""


def run_on_sample(exam: Exam, text: str) -> Run:
    """On a task's sample, after its setup."""
    materialization = exam.generated.materialization
    is_select = materialization.kind == "select"
    domain, setup = (exam.prepared.domain, None) if is_select else (exam.domain, materialization.setup_sql)
    rows = loaded(exam.generated.sample.text, schema_of(domain), AUTHOR_LIMITS).dump()
    return run_on_rows(domain, rows, text, exam.limits, setup, exam.server)


def run_on_rows(
    domain: Domain, rows: Database, text: str, limits: Limits, setup: str | None = None, server: str | None = None
) -> Run:
    """With no reference to differ from, an error that rows raise is an `error` too. `server` is as in an `Exam`."""
    try:
        try:
            return _embedded(domain, rows, text, limits, setup)
        except Rejected as rejected:
            if server is None or domain.dialect != "postgres" or rejected.verdict == Verdict.LIMIT:
                raise
        require_extra("postgres", "psycopg")
        from packcore.checks.server.sample import run_on_server

        return Run(*run_on_server(server, domain, limits, rows, text, setup))
    except RecursionError:
        raise Rejected(Verdict.LIMIT, "Its expressions nest too deeply.") from None
    except Rejected as rejected:
        verdict = Verdict.ERROR if rejected.verdict == Verdict.FAILED else rejected.verdict
        raise Rejected(verdict, rejected.message) from None


def _embedded(domain: Domain, rows: Database, text: str, limits: Limits, setup: str | None) -> Run:
    schema = schema_of(domain)
    state, public = State.of(schema, rows), bench(schema, limits, 0)
    with watchdog.cpu_limit(limits.total_cpu_seconds), watchdog.memory_limit(limits.memory_mb):
        state = Script(setup, domain.dialect).run(state, public).state if setup else state
        with watchdog.cpu_limit(limits.cpu_seconds):
            script = Script(text, domain.dialect, limits)
        end, result, left_open = script.run(state, public, wants_result=True)
        return Run(result, tuple(effects(state, end, public)), left_open)
