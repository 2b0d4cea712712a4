"""Runs any SQL on public rows on the server, to show what it returns."""

from packcore.checks.effects.changes import Effect
from packcore.checks.effects.contents import effects
from packcore.engine import watchdog
from packcore.engine.bench import bench
from packcore.engine.limits import Limits
from packcore.engine.result import Result
from packcore.engine.server import session
from packcore.engine.server.catalog import Reader, without_views
from packcore.engine.server.statements import statements_of
from packcore.engine.server.tenant import Tenant, holding, loading
from packcore.engine.session import State
from packcore.engine.worker import until_job_ends
from packcore.pack.domain import Domain
from packcore.pack.sweep import Database


def run_on_server(
    variable: str, domain: Domain, limits: Limits, rows: Database, text: str, setup: str | None
) -> tuple[Result, tuple[Effect, ...], bool]:
    """The fields of a `Run`."""
    tenant = Tenant(variable, domain, limits)
    schema, now = tenant.schema, domain.now
    with until_job_ends, watchdog.memory_limit(limits.memory_mb), tenant.visit() as room:
        reader = Reader(domain, room)
        with holding(room, loading(rows, schema), statements_of(setup or "", now)):
            start = reader.state(State.of(schema, rows), room)
            result, left_open = session.run(statements_of(text, now), room)
            end = reader.state(start, room)
    changed = effects(without_views(start), without_views(end), bench(schema, limits, 0))
    return result, tuple(changed), left_open
