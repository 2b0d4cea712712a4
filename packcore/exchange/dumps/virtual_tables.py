"""SQLite's virtual tables, such as a full-text index, and the shadow tables in which they keep their data."""

import re
from collections.abc import Collection, Iterable

from packcore.engine.lexing import NAME
from packcore.exchange.dumps.dump import Dump
from packcore.exchange.dumps.spelling import bare

VIRTUAL = re.compile(
    rf"(?is)CREATE\s+VIRTUAL\s+TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?'*(?P<name>{NAME}|[^']+)'*"
    r"\s+USING\s+(?P<module>\w+)(?P<arguments>.*)"
)
_SUFFIXES = {"fts": "content|segments|segdir|docsize|stat|data|idx|config", "rtree|geopoly": "node|parent|rowid"}
"""By module. Any other is taken to own every table whose name starts with its own."""


def leave_out_virtual(statements: Iterable[str], tables: Collection[str], dump: Dump) -> set[str]:
    """Notes the virtual tables that these statements create. Returns their bare names, and those of their shadows."""
    found = set()
    for virtual in filter(None, map(VIRTUAL.search, statements)):
        name = bare(virtual["name"])
        suffix = next((own for module, own in _SUFFIXES.items() if re.match(module, virtual["module"].lower())), ".+")
        alike = {table for table in map(bare, tables) if re.fullmatch(f"{re.escape(name)}_({suffix})", table)}
        indexed = re.findall(r"\w+", virtual["arguments"].lower())
        dump.left_out["virtual tables"].append(name)
        found |= {name, *alike.difference(indexed)}
    return found
