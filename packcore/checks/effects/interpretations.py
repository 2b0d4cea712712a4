"""The ways in which a dml or ddl answer can be meant. It is judged in the one that comes nearest to the reference.

The engine passes over a search path, takes a few rare names of types at face value, starts a counter without regard to
its bounds, and runs an ALTER's actions in their written order. Stored packs hold what the author's SQL comes to in that
way. So an answer may be right as a server reads it, or as its reference was read.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from sqlglot import exp

from packcore.engine import search_path
from packcore.engine.dialects.postgres.types import with_plain_types
from packcore.engine.lexing import code_of
from packcore.engine.limits import Limits
from packcore.engine.schema import Schema, counter_of
from packcore.engine.session import Script
from packcore.verdict import Rejected

_MYSQL_TYPES = {"REAL": "DOUBLE", "INT8": "BIGINT", "LONG": "MEDIUMTEXT"}
"""Reserved words, which sqlglot reads as the types that they are in other dialects."""
_MYSQL_TYPE = re.compile(rf"(?i)\b({'|'.join(_MYSQL_TYPES)})\b")
_COUNTER_OPTIONS = (exp.SequenceProperties, exp.GeneratedAsIdentityColumnConstraint)


def interpretations(text: str, schema: Schema, reference: Script | None, limits: Limits) -> list[Script]:
    """The server's comes first. Most answers have only one."""
    written = Script(text, schema.dialect, limits)
    wordings = [*as_served(written, text, schema.dialect, limits), written]
    return [script for wording in wordings for script in _placings(wording, schema, reference)]


def as_served(written: Script, text: str, dialect: str, limits: Limits | None = None) -> Iterator[Script]:
    """The script as the server reads it, if that is another."""
    if dialect == "postgres":
        yield from _if_other(written, [_with_starts(with_plain_types(tree)) for tree in _in_passes(written)])
    elif dialect == "mysql":
        plain = _with_mysql_types(text)
        with suppress(Rejected):
            trees = _in_passes(written if plain == text else Script(plain, dialect, limits))
            yield from _if_other(written, list(map(_without_serials, trees)))


def _with_mysql_types(text: str) -> str:
    for word in reversed(list(_MYSQL_TYPE.finditer(code_of(text, "mysql")))):
        text = text[: word.start()] + _MYSQL_TYPES[word[0].upper()] + text[word.end() :]
    return text


def _without_serials(tree: exp.Expr) -> exp.Expr:
    """MySQL's SERIAL is BIGINT UNSIGNED NOT NULL AUTO_INCREMENT UNIQUE."""
    tree = tree.copy() if tree.find(exp.ColumnDef) else tree
    for column in tree.find_all(exp.ColumnDef):
        if column.kind and column.kind.this == exp.DType.SERIAL:
            column.set("kind", exp.DataType(this=exp.DType.UBIGINT))
            for kind in (exp.AutoIncrementColumnConstraint(), exp.UniqueColumnConstraint()):
                column.append("constraints", exp.ColumnConstraint(kind=kind))
    return tree


def _with_starts(tree: exp.Expr) -> exp.Expr:
    """Without a START, a counter starts at the bound that it counts away from."""
    tree = tree.copy() if tree.find(*_COUNTER_OPTIONS) else tree
    for options in tree.find_all(*_COUNTER_OPTIONS):
        bound = options.args.get("minvalue" if counter_of("", options).step > 0 else "maxvalue")
        if bound and not options.args.get("start"):
            options.set("start", bound.copy())
    return tree


def _in_passes(script: Script) -> list[exp.Expr]:
    """In one ALTER TABLE, a server first drops, then changes columns, then adds some, and then does the rest."""
    statements = groupby(script.steps, lambda step: id(step.statement))
    return [tree for _, steps in statements for tree in sorted((step.tree for step in steps), key=_pass_of)]


def _pass_of(tree: exp.Expr) -> int:
    match tree.args.get("actions"):
        case [exp.Drop(kind="COLUMN")]:
            return 1
        case [exp.Drop() | exp.DropPrimaryKey()]:
            return 0
        case [exp.AlterColumn() as action] if action.args.get("dtype"):
            return 2
        case [exp.ModifyColumn() | exp.RenameColumn() as action] if not action.find(exp.ColumnPosition):
            return 2
        case [exp.ColumnDef() | exp.ModifyColumn()]:
            return 3
        case [exp.AlterRename()]:
            return 5
    return 4


def _placings(script: Script, schema: Schema, reference: Script | None) -> Iterator[Script]:
    if any(script.paths):
        yield from _if_other(script, search_path.followed(script.written, script.paths, schema))
    yield script
    if reference and (homes := {path[0] for path in reference.paths if path}):
        yield from _if_other(script, [search_path.without(homes, tree) for tree in script.written])


def _if_other(script: Script, trees: list[exp.Expr]) -> Iterator[Script]:
    if tuple(trees) != script.written:
        yield script.with_trees(trees)
