"""MySQL's spellings that sqlglot does not read."""

from itertools import takewhile

from sqlglot.tokenizer_core import Token, TokenType


def without_delete_stars(tokens: list[Token]) -> list[Token]:
    """`DELETE e.* FROM` means `DELETE e FROM`."""
    if tokens[0].token_type != TokenType.DELETE:
        return tokens
    head = list(takewhile(lambda token: token.token_type != TokenType.FROM, tokens))
    stars = {place for place, token in enumerate(head) if token.token_type == TokenType.STAR}
    return [token for place, token in enumerate(tokens) if place not in stars and place + 1 not in stars]
