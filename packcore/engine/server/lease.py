"""A role and a database of its own, borrowed from a server for one job.

Answers run in a session that logged in as that role. So there is no other role to go back to, and no schema of the
teacher's within reach.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psycopg
from psycopg.sql import SQL, Composable, Identifier, Literal

from packcore.verdict import Rejected, Verdict

_PREFIX = "packcore_lease_"
_OLDEST_VERSION = 15
_CONNECT_SECONDS = 10
_LEFT_BEHIND = """
    SELECT rolname FROM pg_roles
    WHERE rolname ~ %s AND pg_has_role(oid, 'MEMBER') AND pg_try_advisory_lock(hashtextextended(rolname, 0))
"""


@dataclass(frozen=True)
class Lease:
    session: psycopg.Connection
    _owner: psycopg.Connection
    _pid: int

    def evict(self) -> None:
        """Ends the session from outside. A script can lift its own timeout, or catch a cancellation, but not this."""
        with suppress(psycopg.Error):
            self._owner.execute("SELECT pg_terminate_backend(%s)", [self._pid])


@contextmanager
def leased(variable: str, collation: str | None) -> Iterator[Lease]:
    """From the server whose URL is in this environment variable."""
    name, password = _PREFIX + secrets.token_hex(8), secrets.token_hex(24)
    with _connected(variable) as owner:
        try:
            with _failing_as(variable, "did not lend a database"):
                _require_fit(owner, variable)
                for (abandoned,) in owner.execute(_LEFT_BEHIND, [f"^{_PREFIX}[0-9a-f]{{16}}$"]).fetchall():
                    _drop(owner, abandoned)
                # The lock lasts as long as this process's connection, and tells others that the lease is in use.
                owner.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [name])
                _create(owner, name, password, collation)
            with _connected(variable, user=name, password=password, dbname=name) as session:
                yield Lease(session, owner, session.info.backend_pid)
        finally:
            _drop(owner, name)


def _require_fit(owner: psycopg.Connection, variable: str) -> None:
    ((is_superuser, may_lend),) = owner.execute(
        "SELECT (SELECT bool_or(rolsuper) FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER')),"
        " rolcreaterole AND rolcreatedb FROM pg_roles WHERE rolname = current_user"
    )
    advice = "Connect as a role made by: CREATE ROLE grader LOGIN CREATEROLE CREATEDB PASSWORD '…'."
    if is_superuser:
        raise _unusable(variable, f"is reached as a superuser, which is refused. {advice}")
    if not may_lend:
        raise _unusable(variable, f"is reached as a role that cannot create roles and databases. {advice}")
    if owner.info.server_version < _OLDEST_VERSION * 10_000:
        raise _unusable(variable, f"is too old. Use PostgreSQL {_OLDEST_VERSION} or later.")


def _create(owner: psycopg.Connection, name: str, password: str, collation: str | None) -> None:
    role = Identifier(name)
    owner.execute(SQL("CREATE ROLE {} LOGIN PASSWORD {} ROLE CURRENT_USER").format(role, Literal(password)))
    database = SQL("CREATE DATABASE {0} OWNER {0} TEMPLATE template0 ENCODING 'UTF8' {1}")
    owner.execute(database.format(role, _locale(collation)))


def _locale(collation: str | None) -> Composable:
    """Without a collation, text sorts as the server's own default does."""
    if collation is None:
        return SQL("")
    language = collation.removesuffix("-x-icu").partition(".")[0].replace("_", "-")
    if language.upper() in ("C", "POSIX"):
        return SQL("LOCALE_PROVIDER libc LC_COLLATE 'C'")
    return SQL("LOCALE_PROVIDER icu ICU_LOCALE {}").format(Literal(language))


def _drop(owner: psycopg.Connection, name: str) -> None:
    """What cannot be dropped now is found again by the next lease."""
    with suppress(psycopg.Error):
        owner.execute(SQL("DROP DATABASE IF EXISTS {} WITH (FORCE)").format(Identifier(name)))
        owner.execute(SQL("DROP ROLE IF EXISTS {}").format(Identifier(name)))


def _connected(variable: str, **login: str) -> psycopg.Connection:
    if not (url := os.environ.get(variable)):
        raise _unusable(variable, "is not known, as that variable is not set. Set it to a postgresql:// URL.")
    try:
        target = psycopg.conninfo.make_conninfo(url, connect_timeout=_CONNECT_SECONDS, client_encoding="UTF8", **login)
    except psycopg.Error:  # its message quotes the URL, password and all
        raise _unusable(variable, "is not given as a URL. Write postgresql://USER:PASSWORD@HOST/DATABASE.") from None
    with _failing_as(variable, "does not let a new role log in by password" if login else "cannot be reached"):
        return psycopg.connect(target, autocommit=True, prepare_threshold=None)


@contextmanager
def _failing_as(variable: str, problem: str) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise _unusable(variable, f"{problem} ({str(error).splitlines()[0]}). Mend that, and run doit again.") from None


def _unusable(variable: str, problem: str) -> Rejected:
    return Rejected(Verdict.INTERNAL, f"The PostgreSQL server in ${variable} {problem}")
