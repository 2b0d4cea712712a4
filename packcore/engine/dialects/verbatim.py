"""Keeps function calls as they were written.

sqlglot merges the functions of all dialects, so that IFNULL parses in PostgreSQL, and it rewrites their arguments,
so that a format for `to_char` is lost. A marked call is left alone, as a name and a list of arguments.
"""

from collections.abc import Collection

from sqlglot import exp
from sqlglot.parser import Parser
from sqlglot.tokenizer_core import Token, TokenType


def parse_verbatim(parser: Parser, tokens: list[Token], text: str, structured: Collection[str]) -> list[exp.Expr]:
    """Only calls to the `structured` functions get the node classes by which other code knows them."""
    has_marks, opened, name = False, [], ""
    for token in tokens:
        if token.token_type == TokenType.L_PAREN:
            opened.append(name.upper())
        elif token.token_type == TokenType.R_PAREN and opened:
            called = opened.pop()
            if called in parser.FUNCTIONS and called not in structured:
                token.comments = [exp.SQLGLOT_ANONYMOUS]
                has_marks = True
        name = token.text
    trees = [tree for tree in parser.parse(tokens, text) if tree]
    for tree in trees if has_marks else ():
        for node in tree.walk():
            if node.comments and exp.SQLGLOT_ANONYMOUS in node.comments:
                node.comments = None
    return trees
