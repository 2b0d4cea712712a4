"""SQLite's spellings that sqlglot does not read."""

from sqlglot.tokenizer_core import Token, TokenType

_T = TokenType


def respelt(tokens: list[Token]) -> list[Token]:
    """DB Browser writes a row id as PRIMARY KEY("id" AUTOINCREMENT). A bare word as a default is a text."""
    if tokens[0].token_type not in (_T.CREATE, _T.ALTER):
        return tokens
    kept: list[Token] = []
    for token in tokens:
        before = [earlier.token_type for earlier in kept[-3:]]
        if token.token_type == _T.VAR and before[-1:] == [_T.DEFAULT]:
            kept.append(Token(_T.STRING, token.text, token.line, token.col, token.start, token.end))
        elif token.token_type != _T.AUTO_INCREMENT or before[:2] != [_T.PRIMARY_KEY, _T.L_PAREN]:
            kept.append(token)
    return kept
