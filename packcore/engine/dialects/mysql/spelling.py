"""MySQL's spellings that sqlglot does not read, or that mean nothing here."""

import re
from itertools import dropwhile, takewhile

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

_OWN_DATABASES = ("information_schema", "performance_schema", "mysql")
_PRIORITIES = ("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED")
_ENDS_A_HEAD = (TokenType.R_PAREN, TokenType.VALUES, TokenType.SELECT, TokenType.WITH, TokenType.SET)


def without_databases(tree: exp.Expr) -> exp.Expr:
    """A student's copy of the database may have any name, and MySQL Workbench writes it before every table."""
    for node in tree.find_all(exp.Table, exp.Column):
        if node.this and node.text("db").lower() not in _OWN_DATABASES:
            node.set("db", None)
    return tree


def respelt(tokens: list[Token]) -> list[Token]:
    return _with_bare_columns(_without_delete_stars(_without_priorities(_with_unsigned_doubles(tokens))))


def _with_unsigned_doubles(tokens: list[Token]) -> list[Token]:
    """Only a DOUBLE may be UNSIGNED for sqlglot, and a FLOAT is held as one."""
    for place, token in enumerate(tokens):
        if token.token_type == TokenType.FLOAT:
            following = (one.text.upper() for one in tokens[place + 1 : place + 7])
            if re.match(r"(\(\d+(,\d+)?\))?UNSIGNED", "".join(following)):
                token.token_type = TokenType.DOUBLE
    return tokens


def _without_priorities(tokens: list[Token]) -> list[Token]:
    """They follow a write's first word, and only say how it waits for a lock."""
    if tokens[0].token_type not in (TokenType.INSERT, TokenType.UPDATE, TokenType.DELETE):
        return tokens
    return [tokens[0], *dropwhile(_is_priority, tokens[1:])]


def _is_priority(token: Token) -> bool:
    return token.token_type == TokenType.VAR and token.text.upper() in _PRIORITIES


def _without_delete_stars(tokens: list[Token]) -> list[Token]:
    """`DELETE e.* FROM` means `DELETE e FROM`."""
    if tokens[0].token_type != TokenType.DELETE:
        return tokens
    head = list(takewhile(lambda token: token.token_type != TokenType.FROM, tokens))
    stars = {place for place, token in enumerate(head) if token.token_type == TokenType.STAR}
    return [token for place, token in enumerate(tokens) if place not in stars and place + 1 not in stars]


def _with_bare_columns(tokens: list[Token]) -> list[Token]:
    """`INSERT INTO emp (emp.name)` means `INSERT INTO emp (name)`."""
    if tokens[0].token_type != TokenType.INSERT:
        return tokens
    head = takewhile(lambda token: token.token_type not in _ENDS_A_HEAD, tokens)
    kinds = [token.token_type for token in head]
    first = kinds.index(TokenType.L_PAREN) if TokenType.L_PAREN in kinds else len(kinds)
    dots = {place for place in range(first, len(kinds)) if kinds[place] == TokenType.DOT}
    return [token for place, token in enumerate(tokens) if place not in dots and place + 1 not in dots]
