"""Statements that sqlglot keeps as opaque text, or misreads, put into forms that it can read."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import TokenType

from packcore.engine import dialects
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.values import sizes_of
from packcore.engine.housekeeping import CHORES, PREAMBLE, SET
from packcore.engine.lexing import IDENTIFIER, NAME
from packcore.engine.parsing import Statement
from packcore.engine.variables import as_assignment

WRITTEN_SIZES = "written sizes"
"""The key in a type's `meta` of a length that DuckDB ignores, though a ddl task may ask for it."""

_SETTING = (
    rf"{SET}(SQL_\w+|LC_\w+|TIME_?\s*ZONE|DATESTYLE|INTERVALSTYLE|(FOREIGN_KEY|UNIQUE)_CHECKS|FOREIGN_KEYS|CHARACTER\w*"
    r"|GROUP_CONCAT_MAX_LEN|CTE_MAX_RECURSION_DEPTH|CASE_SENSITIVE_LIKE|SCHEMA|WORK_MEM|ENABLE_\w+(SCAN|JOIN))\b.*"
)
_ANY_SETTING = rf"(?!SET\s+(@(?!@)|CONSTRAINTS\b|AUTOCOMMIT\b)|.*\bWHERE\b){SET}\w.*"
"""A SET with a WHERE is the stray half of an UPDATE."""
_RENAMING = rf"(CHANGE(\s+COLUMN)?|RENAME\s+COLUMN)\s+(?P<old>{IDENTIFIER})\s+(TO\s+)?(?P<new>{IDENTIFIER}).*"
_BRACKETS = {TokenType.L_PAREN: 1, TokenType.L_BRACKET: 1, TokenType.R_PAREN: -1, TokenType.R_BRACKET: -1}


def reread(statement: Statement, dialect: str) -> list[exp.Expr]:
    """What a statement does, a tree for each step: none if it changes nothing that we keep, several for an ALTER.

    A statement that is still opaque comes back as a `Command`, named for its first word.
    """
    tree, text = statement.tree, statement.text
    if isinstance(tree, exp.Query | exp.DML) and not _match(PREAMBLE, text):
        return [as_assignment(tree) or tree if dialect == "mysql" else tree]
    if isinstance(tree, exp.Command):
        text = f"{tree.name} {tree.text('expression').strip()}"
    try:
        return list(_steps(tree, text.strip(), dialect))
    except SqlglotError as error:
        raise dialects.unreadable(text, dialect, f'"{text[:50]}"') from error


def reread_authored(statement: Statement, dialect: str) -> list[exp.Expr]:
    """For a schema or its rows. Such scripts open with the server's settings, which are passed over."""
    return (
        []
        if _match(_SETTING if dialect == dialects.NATIVE else _ANY_SETTING, statement.text)
        else reread(statement, dialect)
    )


def _steps(tree: exp.Expr, text: str, dialect: str) -> Iterator[exp.Expr]:
    if _is_idle(text, dialect):
        return
    if found := _match(rf"(ALTER\s+TABLE\s+(?:IF\s+EXISTS\s+)?(?:ONLY\s+)?{NAME})\s+(.*)", text):
        yield from (step for action in _actions(found[2], dialect) for step in _altered(found[1], action, dialect))
    elif found := _match(r"RENAME\s+TABLE\s+(.*)", text):
        pairs = (re.sub(r"(?i)\sTO\s", " RENAME TO ", pair, count=1) for pair in _listed(found[1], dialect))
        yield from (_tree(f"ALTER TABLE {pair}", dialect) for pair in pairs)
    elif found := _match(rf"CREATE\s+DOMAIN\s+({NAME})\s+(?:AS\s+)?(.*)", text):
        (definition,) = _parts(f"value {found[2]}", dialect)
        yield exp.Create(this=exp.to_table(found[1], dialect), kind="DOMAIN", expression=definition)
    elif plainer := _said_plainly(text):
        yield _tree(plainer, dialect)
    elif found := _match(r"REPLACE\s+(.*)", text):
        insert = _tree(f"INSERT {found[1]}", dialect)
        insert.set("alternative", "REPLACE")
        yield insert
    elif control := _transaction_control(text):
        yield control
    elif isinstance(tree, exp.Command | exp.Alias) and (found := _match(r"(\w+)\s*(.*)", text)):
        yield exp.Command(this=found[1].upper(), expression=exp.Literal.string(found[2]))
    elif isinstance(tree, exp.Create) and tree.kind == "TABLE" and dialect == dialects.NATIVE:
        yield _tree(text, dialect)
    else:
        yield tree


def _is_idle(text: str, dialect: str) -> bool:
    """A setting of the real server may be part of a right answer, but would change what other statements mean."""
    if _match(PREAMBLE, text) or (dialect != dialects.NATIVE and _match(CHORES, text)):
        return True
    if dialect != dialects.NATIVE and _match(_ANY_SETTING, text):
        raise unsupported(f'"{text[:40]}"')
    return False


def _transaction_control(text: str) -> exp.Expr | None:
    if _match(r"(START\s+TRANSACTION|BEGIN)(\s+(READ|ISOLATION|WORK|TRANSACTION)\b.*)?", text):
        return exp.Transaction()
    if _match(r"END(\s+(WORK|TRANSACTION))?", text):
        return exp.Commit()
    return exp.Rollback() if _match("ABORT", text) else None


def _said_plainly(text: str) -> str | None:
    """
    >>> _said_plainly("ALTER SEQUENCE ids RESTART WITH 50")
    "SELECT setval('ids', 50, false)"
    """
    if found := _match(rf"CREATE\s+(OR\s+REPLACE\s+)?RECURSIVE\s+VIEW\s+({IDENTIFIER})\s*(\(.*?\))\s*AS\b(.*)", text):
        replacing, name, columns, query = found.groups("")
        recursion = f"WITH RECURSIVE {name} {columns} AS ({query}\n) SELECT * FROM {name}"
        return f"CREATE {replacing} VIEW {name} {columns} AS {recursion}"
    found = _match(rf"ALTER\s+SEQUENCE\s+({NAME})\s+RESTART\s+(?:WITH\s+)?(-?\d+)", text)
    return f"SELECT setval({exp.Literal.string(found[1]).sql()}, {found[2]}, false)" if found else None


def _actions(text: str, dialect: str) -> list[str]:
    """Of an ALTER TABLE. MySQL renames all columns at once, so one whose name is taken first moves out of the way.

    >>> _actions("CHANGE a b INT, CHANGE b a INT", "mysql")
    ['RENAME COLUMN b TO `packcore 1`', 'CHANGE a b INT', 'CHANGE `packcore 1` a INT']
    """
    actions = list(_listed(text, dialect))
    moves, rest, taken = [], list(actions), set[str]()
    for number, action in enumerate(actions if dialect == "mysql" else ()):
        if found := _match(_RENAMING, action):
            if found["old"].strip("`").lower() in taken:
                moves.append(f"RENAME COLUMN {found['old']} TO `packcore {number}`")
                rest[number] = f"{action[: found.start('old')]}`packcore {number}`{action[found.end('old') :]}"
            taken.add(found["new"].strip("`").lower())
    return moves + rest


def _altered(head: str, action: str, dialect: str) -> Iterator[exp.Expr]:
    """One action of an ALTER TABLE. What it adds is read as a part of a CREATE TABLE, where sqlglot knows all forms."""
    steps: list[exp.Expr]
    if found := _match(r"ADD\s*(CHECK\b.*?)(\s+NOT\s+VALID)?", action):
        steps = [exp.AddConstraint(expressions=_parts(found[1], dialect))]
    elif found := _match(r"ADD\s*(?:COLUMN\s*)?\((.*)\)", action):
        steps = _parts(found[1], dialect)
    elif found := _match(
        rf"RENAME\s+(CONSTRAINT\s+|INDEX\s+|KEY\s+|COLUMN\s+)?({IDENTIFIER})\s+TO\s+({IDENTIFIER})", action
    ):
        old, new = (exp.parse_identifier(name, dialect) for name in found.group(2, 3))
        is_column = (found[1] or "COLUMN").strip().upper() == "COLUMN"
        steps = [exp.RenameColumn(this=old, to=new) if is_column else exp.RenameIndex(this=old, to=new)]
    elif found := _match(rf"ALTER\s+(?:COLUMN\s+)?({IDENTIFIER})\s+ADD\s+(GENERATED\s.*)", action):
        options = re.sub(rf"(?i)SEQUENCE\s+NAME\s+{NAME}|NO\s+M(IN|AX)VALUE|CACHE\s+\d+", "", found[2])
        (column,) = _parts(f"{found[1]} INT {options}", dialect)
        steps = [exp.ColumnConstraint(this=column.this, kind=column.args["constraints"][0].kind)]
    else:
        if found := _match(rf"DROP\s+({IDENTIFIER}(?:\s+(?:CASCADE|RESTRICT))?)", action):
            action = f"DROP COLUMN {found[1]}"
        tree = _tree(f"{head} {action}", dialect)
        if not isinstance(tree, exp.Alter):
            raise SqlglotError(action)
        yield tree
        return
    for step in steps:
        tree = _tree(f"{head} RENAME TO placeholder", dialect)
        tree.set("actions", [step])
        tree.set("not_valid", bool(_match(r".*\sNOT\s+VALID", action)))
        yield tree


def _listed(text: str, dialect: str) -> Iterator[str]:
    """
    >>> list(_listed("ADD a DECIMAL(5, 2), ADD b TEXT DEFAULT ','", "postgres"))
    ['ADD a DECIMAL(5, 2)', "ADD b TEXT DEFAULT ','"]
    """
    lead = "ALTER "  # else the tokenizer takes all that follows a word such as RENAME for one string
    text, depth = lead + text, 0
    tokens = Dialect.get_or_raise(dialect).tokenize(text)[1:]
    first = 0
    for number, token in enumerate(tokens):
        depth += _BRACKETS.get(token.token_type, 0)
        if token.token_type == TokenType.COMMA and not depth:
            yield text[tokens[first].start : tokens[number - 1].end + 1]
            first = number + 1
    yield text[tokens[first].start : tokens[-1].end + 1] if tokens[first:] else ""


def _parts(text: str, dialect: str) -> list[exp.Expr]:
    tree = _tree(f"CREATE TABLE placeholder ({text}\n)", dialect)
    if not isinstance(tree, exp.Create):
        raise SqlglotError(text)
    return list(tree.this.expressions)


def _tree(text: str, dialect: str) -> exp.Expr:
    tokens = Dialect.get_or_raise(dialect).tokenize(text)
    for token, following in pairwise(tokens) if dialect == dialects.NATIVE else ():
        if (token.token_type, following.token_type) == (TokenType.TEXT, TokenType.L_PAREN):
            token.token_type = TokenType.VARCHAR  # else sqlglot drops the length, as DuckDB does
    (tree,) = dialects.read(tokens, text, dialect)
    for type in tree.find_all(exp.DataType) if dialect == dialects.NATIVE else ():
        if type.this == exp.DType.VARCHAR:
            type.meta[WRITTEN_SIZES] = sizes_of(type)
            type.set("this", exp.DType.TEXT)
            type.set("expressions", None)
    return tree


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL)
