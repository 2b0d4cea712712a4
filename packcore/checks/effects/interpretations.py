"""The ways in which a dml or ddl answer can be meant. It is judged in the one that comes nearest to the reference.

The engine passes over a search path, and takes a few rare names of types at face value. It reads the author's SQL so
too, and stored packs hold the outcome. So an answer may be right as a server reads it, or as its reference was read.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from sqlglot import exp

from packcore.engine import search_path
from packcore.engine.dialects.postgres.types import with_plain_types
from packcore.engine.lexing import code_of
from packcore.engine.limits import Limits
from packcore.engine.schema import Schema
from packcore.engine.session import Script
from packcore.verdict import Rejected

_MYSQL_TYPES = {"REAL": "DOUBLE", "INT8": "BIGINT", "LONG": "MEDIUMTEXT"}
"""Reserved words, which sqlglot reads as the types that they are in other dialects."""
_MYSQL_TYPE = re.compile(rf"(?i)\b({'|'.join(_MYSQL_TYPES)})\b")


def interpretations(text: str, schema: Schema, reference: Script | None, limits: Limits) -> list[Script]:
    """The server's comes first. Most answers have only one."""
    written = Script(text, schema.dialect, limits)
    spellings = [*_respelt(written, text, schema.dialect, limits), written]
    return [script for spelling in spellings for script in _placings(spelling, schema, reference)]


def _respelt(script: Script, text: str, dialect: str, limits: Limits) -> Iterator[Script]:
    if dialect == "postgres":
        yield from _if_other(script, list(map(with_plain_types, script.written)))
    elif dialect == "mysql" and (found := list(_MYSQL_TYPE.finditer(code_of(text, dialect)))):
        for word in reversed(found):
            text = text[: word.start()] + _MYSQL_TYPES[word[0].upper()] + text[word.end() :]
        with suppress(Rejected):
            yield Script(text, dialect, limits)


def _placings(script: Script, schema: Schema, reference: Script | None) -> Iterator[Script]:
    if any(script.paths):
        yield from _if_other(script, search_path.followed(script.written, script.paths, schema))
    yield script
    if reference and (homes := {path[0] for path in reference.paths if path}):
        yield from _if_other(script, [search_path.without(homes, tree) for tree in script.written])


def _if_other(script: Script, trees: list[exp.Expr]) -> Iterator[Script]:
    if tuple(trees) != script.written:
        yield script.with_trees(trees)
