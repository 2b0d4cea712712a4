"""A text as the statements that the server is sent. No parser of ours reads them: the server's own has the say."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from enum import Enum, auto
from typing import NamedTuple

from packcore.engine.as_typed import as_sql
from packcore.engine.housekeeping import CHORES, PREAMBLE
from packcore.engine.lexing import code_of, split
from packcore.verdict import Rejected, Verdict


class Purpose(Enum):
    QUERY = auto()
    WRITE = auto()
    DEFINITION = auto()
    DROP = auto()
    CONTROL = auto()
    """Of a transaction. It is acted out with savepoints, and never sent."""
    IDLE = auto()


class RawStatement(NamedTuple):
    text: str
    purpose: Purpose


_PATH = r"SET\s+(SESSION\s+|LOCAL\s+)?(SEARCH_PATH|SCHEMA)"
# A statement is sent alone, and from its first word on. Nothing that opens in one of these ways can commit.
_OPENINGS = {
    Purpose.IDLE: rf"USE|{_PATH}|SELECT\s+(PG_CATALOG\.)?SET_CONFIG(?=\('')",
    Purpose.QUERY: r"\(*\s*(SELECT|WITH|VALUES|TABLE)|\(",
    Purpose.WRITE: r"INSERT|UPDATE|DELETE|MERGE|TRUNCATE|DO|CALL|LOCK|SET\s+CONSTRAINTS",
    Purpose.DEFINITION: r"CREATE|ALTER|COMMENT|REFRESH",
    Purpose.DROP: r"DROP",
    Purpose.CONTROL: r"BEGIN|START|COMMIT|END|ROLLBACK|ABORT|SAVEPOINT|RELEASE",
}
_NEVER_SENT = r"(SET(?![^;]*\bWHERE\b)|PREPARE(?!\s+TRANSACTION)|EXECUTE|DECLARE|FETCH|MOVE|CLOSE|EXPLAIN|CLUSTER)\b"
_CLOCK = re.compile(
    r"(?<![\w.$])(?:(?P<call>now|(?:transaction|statement|clock)_timestamp)\s*\(\s*\)|(?P<age>age)\s*\("
    r"|(?P<word>current_(?:date|timestamp|time)|local(?:timestamp|time))\b(?:\s*\(\s*\d\s*\))?)",
    re.IGNORECASE,
)
_CLOCK_TYPES = {"current_date": "date", "current_time": "timetz", "localtimestamp": "timestamp", "localtime": "time"}


def statements_of(text: str, now: datetime, is_trusted: bool = False) -> list[RawStatement]:
    """The author's DDL may open with a dump's settings, which are passed over."""
    return [_statement(frozen(piece, now), is_trusted) for piece in split(as_sql(text, "postgres"), "postgres")]


def under_own_path(statements: Sequence[RawStatement]) -> list[RawStatement]:
    """With each SET of the search path to be sent, and not passed over."""
    return [
        one._replace(purpose=Purpose.DEFINITION) if re.match(_PATH, one.text, re.IGNORECASE) else one
        for one in statements
    ]


def frozen(text: str, now: datetime) -> str:
    """With the pack's clock in place of the server's.

    >>> frozen("SELECT 'now()', age(born), age(a, b), CURRENT_DATE", datetime(2026, 1, 15))
    "SELECT 'now()', age(date('2026-01-15'), born), age(a, b), CAST('2026-01-15 00:00:00+00:00' AS date)"
    """
    moment = now.astimezone(UTC) if now.tzinfo else now.replace(tzinfo=UTC)
    code = code_of(text, "postgres")
    for found in reversed(list(_CLOCK.finditer(code))):
        if not found["age"]:
            value = f"CAST('{moment}' AS {_CLOCK_TYPES.get((found['word'] or '').lower(), 'timestamptz')})"
        elif "," in _outside_brackets(code[found.end() :]):
            continue
        else:
            value = f"{found[0]}date('{moment.date()}'), "
        text = text[: found.start()] + value + text[found.end() :]
    return text


def _statement(text: str, is_trusted: bool) -> RawStatement:
    code = code_of(text, "postgres")
    if re.search(r"(?i)\bBEGIN\s+ATOMIC\b", code):
        raise Rejected(Verdict.UNSUPPORTED, "packcore cannot tell where a BEGIN ATOMIC body ends.")
    for purpose, opening in _OPENINGS.items():
        if re.match(rf"({opening})(?!(?<=\w)[\w$])", code, re.IGNORECASE):
            return RawStatement(text, purpose)
    if is_trusted or re.fullmatch(f"{PREAMBLE}|{CHORES}", code, re.IGNORECASE | re.DOTALL):
        return RawStatement(text, Purpose.IDLE)
    if re.match(_NEVER_SENT, code, re.IGNORECASE):
        raise Rejected(Verdict.UNSUPPORTED, f'It may be valid, but packcore sends no "{text[:40]}" to the server.')
    raise Rejected(Verdict.ERROR, f'"{" ".join(text.split())[:40]}" is not a statement that an answer may have.')


def _outside_brackets(code: str) -> Iterator[str]:
    """The characters up to the bracket that closes a call, without those inside further brackets."""
    depth = 0
    for character in code:
        depth += (character in "([") - (character in ")]")
        if depth < 0:
            return
        if depth == 0:
            yield character
