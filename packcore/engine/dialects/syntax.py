"""Whether a text is surely not SQL of its dialect.

sqlglot is no judge of that: it forgives slips that every server refuses, and it fails on rare but valid forms.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from itertools import accumulate, chain, pairwise

import duckdb
from sqlglot import Dialect
from sqlglot.errors import TokenError
from sqlglot.tokenizer_core import Token, TokenType

from packcore.engine.connection import connect
from packcore.engine.dialects.refusals import invalid
from packcore.engine.dialects.rules import Rules
from packcore.engine.dialects.table_syntax import in_everyday_form
from packcore.engine.limits import Limits

_T = TokenType
_CLAUSES = {_T.FROM: 1, _T.JOIN: 1, _T.WHERE: 2, _T.GROUP_BY: 3, _T.HAVING: 4, _T.ORDER_BY: 5, _T.LIMIT: 6}
_ENDS_A_LIST = {*_CLAUSES, _T.R_PAREN, _T.COMMA, _T.UNION, _T.INTERSECT, _T.EXCEPT}
_OPENS_A_LIST = {_T.SELECT, _T.L_PAREN, _T.GROUP_BY, _T.ORDER_BY, _T.FROM}
_WANTS_MORE = {_T.COMMA, _T.GROUP_BY, _T.ORDER_BY, _T.ON, _T.ALIAS}
_FOREIGN_OPERATORS = {"postgres": {"==", "<=>"}, "mysql": {"==", "::", "ILIKE"}, "sqlite": {"::", "<=>", "ILIKE"}}
# sqlglot parses these calls by itself in every dialect, so their names would not reach the catalog.
_FOREIGN_CALLS = {
    "postgres": {"IF", "TRY_CAST", "SAFE_CAST"},
    "mysql": {"STRING_AGG", "TRY_CAST", "SAFE_CAST"},
    "sqlite": {"EXTRACT", "POSITION", "CONVERT", "CHR", "TRY_CAST", "SAFE_CAST"},
}
_BEFORE_A_VALUE = {_T.FROM, _T.JOIN, _T.WHERE, _T.IN, _T.EXISTS, _T.EQ, _T.NEQ, _T.LT, _T.LTE, _T.GT, _T.GTE}
_MAY_BE_FOREIGN = {_T.EQ, _T.DCOLON, _T.NULLSAFE_EQ, _T.ILIKE}
_SHAPES = {_T.NUMBER: "0", _T.IDENTIFIER: '"name"', **{kind: "'text'" for kind in _T if "STRING" in kind.name}}
# Habits from other dialects, with each constant in its general shape.
_FOREIGN_PHRASES = {
    "postgres": {
        "INTERVAL 0": "an interval goes in quotes, as in INTERVAL '1 day'",
        "AS 'text'": "an alias goes in double quotes, not in single ones",
        "`": "a name goes in double quotes, not in backticks",
        "LIMIT 0 ,": "PostgreSQL takes LIMIT count OFFSET skipped",
    },
    "mysql": dict.fromkeys(("NULLS FIRST", "NULLS LAST"), "MySQL has no NULLS FIRST or NULLS LAST"),
    "sqlite": {
        "INTERVAL 0": "SQLite has no intervals; use date(day, '+1 day')",
        "FETCH FIRST": "SQLite takes LIMIT",
        "FETCH NEXT": "SQLite takes LIMIT",
        "EXCEPT ALL": "SQLite has no EXCEPT ALL",
        "INTERSECT ALL": "SQLite has no INTERSECT ALL",
    },
}

# Forms that may be valid although neither sqlglot nor DuckDB reads them.
_RARE = {
    "postgres": re.compile(
        r"(?<!\S)(?!(\|\||<>|!?~\*?) )[&|~^!<>*/-]{2,}|[@#?]|"
        r"\b(XML\w+|JSON\w*|OPERATOR|SEARCH|CYCLE|ROWS FROM|NORMALIZED|DOCUMENT|UESCAPE|"
        r"TABLESAMPLE|OVERRIDING|CURRENT OF|VARIADIC|COLLATION|SIMILAR|TREAT|ONLY|FOR|SYMMETRIC|TO|"
        r"GROUP BY DISTINCT|USING(?= [<>]))\b"
    ),
    "mysql": re.compile(
        r"[@{!]|:=|\b(SQL_\w+|\w+_PRIORITY|DELAYED|QUICK|STRAIGHT_JOIN|DISTINCTROW|SOUNDS|MEMBER|MATCH|BINARY|CHARSET|"
        r"CHARACTER|CONVERT|CHAR|INDEX|KEY|IGNORE|FORCE|LOCK|FOR|INTO OUTFILE|PROCEDURE|ROW|JSON\w*|UNSIGNED|SIGNED|"
        r"INTERVAL|ROLLUP|DUAL|VALUE|_\w+|\d+[A-DF-Z_]\w*)\b|\bGROUP BY\b.*\b(ASC|DESC)\b.*\b(HAVING|ORDER BY)\b"
    ),
    # Newer than the SQLite in some Pythons, or a matter of how it was compiled.
    "sqlite": re.compile(
        r"->|DISTINCT FROM|0 _|WITHIN|MATERIALIZED|RETURNING|(CONCAT|_AGG|_ARRAY|_OBJECT) \(.* ORDER BY|"
        r"^(UPDATE|DELETE) .* LIMIT"
    ),
}
_EVERYDAY_STARTS = {_T.SELECT, _T.WITH, _T.L_PAREN, _T.INSERT, _T.UPDATE, _T.DELETE, _T.FROM}
_OTHER_STARTS = re.compile(
    "ABORT|ALTER|ANALY[SZ]E|BEGIN|BINLOG|CACHE|CALL|CHANGE|CHECK|CHECKPOINT|CHECKSUM|CLOSE|CLUSTER|COMMENT|COMMIT|COPY|"
    "CREATE|DEALLOCATE|DECLARE|DELIMITER|DESC|DESCRIBE|DISCARD|DO|DROP|END|EXECUTE|EXPLAIN|FETCH|FLUSH|GRANT|HANDLER|"
    "IMPORT|LISTEN|LOAD|LOCK|MERGE|MOVE|NOTIFY|OPTIMIZE|PREPARE|REASSIGN|REFRESH|REINDEX|RELEASE|RENAME|REPAIR|REPLACE|"
    r"RESET|RETURN|REVOKE|ROLLBACK|SAVEPOINT|SECURITY|SET|SHOW|START|TABLE|TRUNCATE|UNLISTEN|UNLOCK|USE|VACUUM|VALUES|\\"
)
_ABOUT_DATA = {"SELECT", "INSERT", "UPDATE", "DELETE", "MERGE_INTO", "CREATE", "ALTER", "DROP", "TRANSACTION"}
# Plain names in PostgreSQL and MySQL, which both of our parsers take for keywords.
_FOREIGN_KEYWORDS = {"ANTI", "ASOF", "DESCRIBE", "GLOB", "NOTNULL", "QUALIFY", "SEMI", "STRAIGHT_JOIN", "TABLESAMPLE"}
_FOREIGN_KEYWORDS |= {"AT", "LAMBDA", "PIVOT", "POSITIONAL", "SUMMARIZE", "UNPACK", "UNPIVOT"}
_MYSQL_WORDS = {"DIV": "/", "MOD": "%", "XOR": "OR", "||": "OR", "&&": "AND", "<=>": "=", "REGEXP": "LIKE"}
_MYSQL_WORDS |= {"RLIKE": "LIKE", "SEPARATOR": ","}


def require_well_formed(tokens: list[Token], text: str, rules: Rules) -> None:
    """Refuses one statement for the slips that sqlglot forgives."""
    is_everyday = tokens[0].token_type in _EVERYDAY_STARTS
    everyday = chain(_unfinished(tokens), _foreign_phrases(tokens, rules)) if is_everyday else ()
    for token, problem in chain(_slips(tokens, rules), everyday, _misplaced_clauses(tokens)):
        raise invalid(f'Syntax error at line {token.line}, near "{token.text}": {problem}.')
    is_plain_sqlite = rules.name == "sqlite" and is_everyday and not _is_rare(tokens, "sqlite")
    if is_plain_sqlite and (complaint := _sqlite_complaint(text[tokens[0].start : tokens[-1].end + 1])):
        raise invalid(f"SQLite cannot read it: {complaint}.")


def _slips(tokens: list[Token], rules: Rules) -> Iterator[tuple[Token, str]]:
    for before, token, following in zip([tokens[0], *tokens], tokens, tokens[1:], strict=False):
        kind, next_kind = token.token_type, following.token_type
        if before.token_type in (_T.ALIAS, _T.DOT) and kind != _T.L_PAREN:  # here any word is a name
            continue
        if (kind == _T.COMMA and next_kind in _ENDS_A_LIST) or (kind in _OPENS_A_LIST and next_kind == _T.COMMA):
            yield following, "there is a comma too many"
        elif kind in (_T.GROUP_BY, _T.ON) and next_kind in _CLAUSES:
            yield following, f"{token.text} is not finished"
        elif next_kind == _T.SELECT and kind in _BEFORE_A_VALUE:
            yield following, "a subquery goes in brackets"
        elif kind == next_kind == _T.FROM:
            yield following, "FROM is there twice"
        elif (
            kind in _MAY_BE_FOREIGN
            and next_kind not in (_T.COMMA, _T.DOT)
            and token.text.upper() in _FOREIGN_OPERATORS[rules.name]
        ):
            yield token, f"{rules.title} has no such operator"
        elif next_kind == _T.L_PAREN and kind == _T.VAR and token.text.upper() in _FOREIGN_CALLS[rules.name]:
            yield token, f"{rules.title} has no such function"


def _unfinished(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    kinds = [token.token_type for token in tokens]
    if kinds[-1] in _WANTS_MORE:
        yield tokens[-1], "the statement is not finished"
    if kinds[0] == _T.FROM:
        yield tokens[0], "a query starts with SELECT"
    if surplus := kinds.count(_T.L_PAREN) - kinds.count(_T.R_PAREN):
        yield tokens[-1], f"a bracket is never {'closed' if surplus > 0 else 'opened'}"


def _foreign_phrases(tokens: list[Token], rules: Rules) -> Iterator[tuple[Token, str]]:
    words = _words(tokens)
    text = f" {' '.join(words)} "
    for phrase, problem in _FOREIGN_PHRASES[rules.name].items():
        if f" {phrase} " in text:
            before = text[: text.index(f" {phrase} ")]
            ends = accumulate(len(word) + 1 for word in words)
            yield next(token for token, end in zip(tokens, ends, strict=True) if end > len(before)), problem


def _words(tokens: list[Token]) -> list[str]:
    return [_SHAPES.get(token.token_type) or token.text.upper() for token in tokens]


def _misplaced_clauses(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    """For each open bracket, the last clause of its SELECT; None if it holds none."""
    reached: list[int | None] = [None]
    for before, token in pairwise([tokens[0], *tokens]):
        kind = token.token_type
        if kind == _T.L_PAREN:
            reached.append(None)
        elif kind == _T.R_PAREN and len(reached) > 1:
            reached.pop()
        elif kind in (_T.SELECT, _T.UNION, _T.INTERSECT, _T.EXCEPT, _T.SET) and before.token_type != _T.DOT:
            reached[-1] = 0 if kind == _T.SELECT else None
        elif (
            kind in _CLAUSES
            and reached[-1] is not None
            and before.token_type not in (_T.DISTINCT, _T.DOT, _T.ALIAS, _T.FOR)
        ):
            if _CLAUSES[kind] < reached[-1]:
                yield token, "clauses go in the order SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT"
            reached[-1] = _CLAUSES[kind]


def is_surely_invalid(text: str, dialect: str) -> bool:
    """Of one statement that sqlglot cannot read. A second parser must refuse it too, and it must hold no rare form."""
    try:
        tokens = Dialect.get_or_raise(dialect).tokenize(text)
    except TokenError:
        return dialect != "postgres" or duckdb_complaint(text) is not None
    words = _words(tokens)
    if dialect == "sqlite":
        return not _is_rare(tokens, dialect) and _sqlite_complaint(text) is not None
    if everyday := in_everyday_form(" ".join(words), dialect):
        return "syntax error" in str(duckdb_complaint(everyday)).lower()
    if _OTHER_STARTS.fullmatch(words[0]) or _is_rare(tokens, dialect) or not _FOREIGN_KEYWORDS.isdisjoint(words):
        return False
    if dialect == "mysql":
        text = re.sub(r"LIMIT \d+ ,", "LIMIT", " ".join(_MYSQL_WORDS.get(word, word) for word in words))
    return duckdb_complaint(text) is not None


def _is_rare(tokens: list[Token], dialect: str) -> bool:
    return bool(_RARE[dialect].search(" ".join(_words(tokens))))


def duckdb_complaint(text: str) -> duckdb.Error | None:
    try:
        _parser().extract_statements(text)
    except duckdb.Error as error:
        return error
    return None


def is_administration(text: str) -> bool:
    """Whether DuckDB reads it as a statement that is about neither rows nor tables."""
    return any(statement.type.name not in _ABOUT_DATA for statement in _parser().extract_statements(text))


def _sqlite_complaint(text: str) -> str | None:
    """SQLite reads a whole statement before it looks for any table, so an empty database will do."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.set_authorizer(lambda *request: sqlite3.SQLITE_DENY)
        try:
            connection.execute(f"EXPLAIN {text}")
        except (sqlite3.Error, ValueError) as error:
            return str(error) if re.search("syntax error|unrecognized token|incomplete input", str(error)) else None
    return None


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    return connect(Limits())
