"""A DuckDB instance that is pinned, so that runs repeat, and locked, so that SQL reaches nothing outside it."""

from collections.abc import Sequence
from datetime import UTC, datetime

import duckdb

from packcore.engine.limits import Limits

_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "threads": 1,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "disable_database_invalidation": True,  # else one answer that meets a bug in DuckDB would stop the next
    "python_enable_replacements": False,
    "temp_directory": "",
}
_LOCK = (
    "SET enable_external_access = false; SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true"
)

# DuckDB has no setting for its clock, but a macro is found before the built-in function of the same name.
_CLOCK = {
    "now()": "{now}::TIMESTAMPTZ",
    "get_current_timestamp()": "{now}::TIMESTAMPTZ",
    "transaction_timestamp()": "{now}::TIMESTAMPTZ",
    "current_localtimestamp()": "{now}",
    '"current_date"()': "{now}::DATE",
    "today()": "{now}::DATE",
    "get_current_time()": "{now}::TIME::TIMETZ",
    "current_localtime()": "{now}::TIME",
    "age(a)": "system.main.age({now}::DATE::TIMESTAMP, a), (a, b) AS system.main.age(a, b)",
    "uuidv7()": "uuidv4()",
}
PINNED_FUNCTIONS = {signature.partition("(")[0].strip('"') for signature in _CLOCK}


def connect(limits: Limits, setup: str = "") -> duckdb.DuckDBPyConnection:
    """`setup` is trusted SQL, run before the configuration is locked."""
    connection = duckdb.connect(config=_CONFIG | {"memory_limit": f"{limits.memory_mb}MiB"})
    connection.execute(f"SET TimeZone = 'UTC'; SET enable_progress_bar = false; {setup}; {_LOCK}")
    return connection


def only_optimizers(kept: Sequence[str]) -> str:
    """A setting for `connect`."""
    others = f"SELECT string_agg(name, ',') FROM duckdb_optimizers() WHERE name NOT IN {tuple(kept)}"
    return f"SET VARIABLE others = ({others}); SET disabled_optimizers = getvariable('others')"


def frozen_clock(now: datetime) -> list[str]:
    moment = now.astimezone(UTC).replace(tzinfo=None) if now.tzinfo else now
    literal = f"TIMESTAMP '{moment}'"
    return [f"CREATE MACRO {signature} AS {body.format(now=literal)}" for signature, body in _CLOCK.items()]
