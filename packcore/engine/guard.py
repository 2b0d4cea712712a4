"""The few functions that a locked, read-only DuckDB would still run, and that no answer may call.

They wait, keep state in the instance, run SQL from a string, or tell of the clock and of earlier runs. They are
looked for in DuckDB's own reading of the very text that it is about to run, so no spelling gets past.
"""

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import duckdb

from packcore.engine.connection import PINNED_FUNCTIONS, connect
from packcore.engine.limits import Limits
from packcore.verdict import Rejected, Verdict

_ROW_SOURCES = {"range", "generate_series", "unnest", "json_each", "json_tree"}
_SCALARS = {
    *("sleep_ms", "pg_sleep", "write_log", "stats", "currval", "current_setting"),
    *("current_query_id", "current_connection_id", "current_transaction_id", "txid_current"),
}
_CATALOGS = ("duckdb_", "pragma_", "pg_catalog", "pg_class", "pg_settings")


def require_harmless(sql: str) -> None:
    """`sql` is one SELECT statement."""
    if name := _forbidden(sql):
        raise Rejected(Verdict.ERROR, f'"{name}" is not allowed.')


@lru_cache(maxsize=256)
def _forbidden(sql: str) -> str | None:
    lowered = sql.lower()
    words = set(re.findall(r"\w+", lowered))
    # Most queries have no suspect word, and need not be read. U&"…" could spell one in escapes.
    if words.isdisjoint(_suspects()) and not any(sign in lowered for sign in ("u&", *_CATALOGS)):
        return None
    ((text,),) = _reader().execute("SELECT json_serialize_sql(?)", [sql]).fetchall()
    tree = json.loads(text)
    if tree["error"]:
        raise Rejected(Verdict.ERROR, "Only a query that changes nothing is allowed here.")
    return next((name for node in _nodes(tree) for name in _offences(node)), None)


def _offences(node: dict[str, Any]) -> Iterator[str]:
    if node.get("type") == "TABLE_FUNCTION":
        if (name := node["function"].get("function_name", "").lower()) not in _ROW_SOURCES:
            yield name
    elif node.get("type") == "BASE_TABLE":
        yield from (name for name in node["qualified_name"]["path"] if name.lower().startswith(_CATALOGS))
    elif node.get("class") == "FUNCTION":
        name, qualifiers = node["function_name"].lower(), {node["catalog"].lower(), node["schema"].lower()}
        if name in _SCALARS or (name in PINNED_FUNCTIONS and "system" in qualifiers):
            yield name


def _nodes(value: Any) -> Iterator[dict[str, Any]]:
    pending = [value]
    while pending:
        match pending.pop():
            case dict() as node:
                yield node
                pending += node.values()
            case list() as items:
                pending += items


@cache
def _suspects() -> frozenset[str]:
    """Table functions are listed by the engine itself, so one that a later release adds is refused too."""
    listed = _reader().execute("SELECT function_name FROM duckdb_functions() WHERE function_type LIKE 'table%'")
    return frozenset({name for (name,) in listed.fetchall()} - _ROW_SOURCES | _SCALARS | {"system"})


@cache
def _reader() -> duckdb.DuckDBPyConnection:
    return connect(Limits())
