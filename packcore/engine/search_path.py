"""A script's own search path, which decides where a table without a schema's name is found, and where it is made."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from sqlglot import exp

from packcore.engine.lexing import without_comments
from packcore.engine.schema import DEFAULT_NAMESPACES, Schema, key_of

Path = tuple[str, ...]

_SETTING = re.compile(
    r"(?is)SET\s+(?:SESSION\s+|LOCAL\s+)?SEARCH_PATH\s*(?:TO\b|=)(.*)|USE\s+(?:\S+\.)?(.*)"
    r"|RESET\s+SEARCH_PATH\b|(?:RESET|DISCARD)\s+ALL\b"
)


def set_by(statement: str, dialect: str) -> Path | None:
    """None if the statement sets none.

    >>> set_by('SET search_path TO "$user", HR, public', "postgres")
    ('hr', 'public')
    """
    found = _SETTING.match(statement) if dialect in ("postgres", "duckdb") else None
    if found is None:
        return None
    names = re.findall(r"[\w$]+", without_comments(found[1] or found[2] or "", dialect).lower())
    return tuple(name for name in names if name not in ("$user", "default", "pg_catalog", "pg_temp"))


def in_force(statements: Iterable[str], dialect: str) -> Iterator[Path]:
    """The path that each statement runs under."""
    path: Path = ()
    for statement in statements:
        path = own if (own := set_by(statement, dialect)) is not None else path
        yield path


def followed(trees: Sequence[exp.Expr], paths: Sequence[Path], schema: Schema) -> list[exp.Expr]:
    """Copies of a script's steps, with the schema before each table and view that their paths decide."""
    keys, copies = {*schema.tables, *schema.views}, []
    for tree, path in zip((tree.copy() for tree in trees), paths, strict=True):
        if isinstance(tree, exp.Create) and tree.kind in ("TABLE", "VIEW") and not tree.find(exp.TemporaryProperty):
            made = next(tree.this.find_all(exp.Table))
            _place(made, path[:1])
            keys.add(key_of(made))
        copies.append(found_on(path, tree, keys))
    return copies


def found_on(path: Path, tree: exp.Expr, keys: Collection[str]) -> exp.Expr:
    """A copy, with the schema before each name that the path finds among these keys."""
    tree, own = tree.copy(), {query.alias.lower() for query in tree.find_all(exp.CTE)}
    for reference in tree.find_all(exp.Table):
        if reference.name and reference.name.lower() not in own:
            _place(reference, [name for name in path if key_of(exp.table_(reference.name, name)) in keys])
    return tree


def without(namespaces: Collection[str], tree: exp.Expr) -> exp.Expr:
    """A copy that leaves these schemas' names out."""
    bare = tree.copy()
    for node in bare.find_all(exp.Table, exp.Column):
        if node.text("db").lower() in namespaces:
            node.set("db", None)
    return bare


def _place(reference: exp.Table, namespaces: Sequence[str]) -> None:
    if namespaces and not reference.db and namespaces[0] not in DEFAULT_NAMESPACES:
        reference.set("db", exp.to_identifier(namespaces[0]))
