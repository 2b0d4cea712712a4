"""PostgreSQL's spellings that sqlglot does not read."""

import re
from itertools import takewhile

from sqlglot.tokenizer_core import Token, TokenType

from packcore.engine.dialects.postgres import intervals

_OPTIONS = {"START": "START WITH", "INCREMENT": "INCREMENT BY", "MINVALUE": "MINVALUE", "MAXVALUE": "MAXVALUE"}
"""An identity's, in the one order and wording that sqlglot reads."""
_OPTION = re.compile(rf"({'|'.join(_OPTIONS)}|CACHE) (?:WITH |BY )?(\d+) |NO CYCLE ")
_SERIALS = {"SERIAL2": TokenType.SMALLSERIAL, "SERIAL4": TokenType.SERIAL, "SERIAL8": TokenType.BIGSERIAL}


def respelt(tokens: list[Token]) -> list[Token]:
    is_definition = tokens[0].token_type in (TokenType.CREATE, TokenType.ALTER)
    return intervals.kept_whole(_with_plain_identities(list(map(_serial, tokens))) if is_definition else tokens)


def _serial(token: Token) -> Token:
    """DBeaver writes SERIAL as serial4."""
    kind = _SERIALS.get(token.text.upper()) if token.token_type == TokenType.VAR else None
    return Token(kind, kind.name, token.line, token.col, token.start, token.end) if kind else token


def _with_plain_identities(tokens: list[Token]) -> list[Token]:
    """pgAdmin writes IDENTITY ( INCREMENT 1 START 1 MINVALUE 1 MAXVALUE 2147483647 CACHE 1 )."""
    kept = list(tokens)
    for place in reversed(range(1, len(tokens))):
        if tokens[place].token_type == TokenType.L_PAREN and tokens[place - 1].text.upper() == "IDENTITY":
            options = list(takewhile(lambda token: token.token_type != TokenType.R_PAREN, tokens[place + 1 :]))
            kept[place + 1 : place + 1 + len(options)] = _in_order(options)
    return kept


def _in_order(options: list[Token]) -> list[Token]:
    written = "".join(f"{token.text.upper()} " for token in options)
    if not options or _OPTION.sub("", written):
        return options
    numbers, first = dict(_OPTION.findall(written)), options[0]
    words = " ".join(f"{wording} {numbers[key]}" for key, wording in _OPTIONS.items() if key in numbers).split()
    return [
        Token(
            TokenType.NUMBER if word.isdigit() else TokenType.VAR, word, first.line, first.col, first.start, first.end
        )
        for word in words
    ]
