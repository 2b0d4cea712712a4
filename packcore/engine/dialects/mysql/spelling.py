"""MySQL's spellings that sqlglot does not read, or that mean nothing here."""

from itertools import takewhile

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

_OWN_DATABASES = ("information_schema", "performance_schema", "mysql")


def without_databases(tree: exp.Expr) -> exp.Expr:
    """A student's copy of the database may have any name, and MySQL Workbench writes it before every table."""
    for node in tree.find_all(exp.Table, exp.Column):
        if node.this and node.text("db").lower() not in _OWN_DATABASES:
            node.set("db", None)
    return tree


def without_delete_stars(tokens: list[Token]) -> list[Token]:
    """`DELETE e.* FROM` means `DELETE e FROM`."""
    if tokens[0].token_type != TokenType.DELETE:
        return tokens
    head = list(takewhile(lambda token: token.token_type != TokenType.FROM, tokens))
    stars = {place for place, token in enumerate(head) if token.token_type == TokenType.STAR}
    return [token for place, token in enumerate(tokens) if place not in stars and place + 1 not in stars]
