"""From text to statements, each with its syntax tree."""

import logging
from dataclasses import dataclass
from itertools import accumulate, groupby, takewhile

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, TokenError
from sqlglot.tokenizer_core import Token, TokenType

from packcore.engine import dialects
from packcore.engine.limits import Limits
from packcore.verdict import Rejected, Verdict

logging.getLogger("sqlglot").setLevel(logging.CRITICAL)  # what it would log, we report as a verdict

_DEPTH_CHANGE = {TokenType.L_PAREN: 1, TokenType.L_BRACKET: 1, TokenType.R_PAREN: -1, TokenType.R_BRACKET: -1}


@dataclass(frozen=True)
class Statement:
    text: str
    line: int
    tree: exp.Expr


def parse(text: str, dialect: str, limits: Limits | None = None) -> list[Statement]:
    """`limits` bound a student's text; the author's has none.

    >>> [(statement.line, statement.text) for statement in parse("SELECT ';' ;; -- 2\\nSELECT 3;", "duckdb")]
    [(1, "SELECT ';'"), (2, 'SELECT 3')]
    """
    if limits and len(text.encode()) > limits.answer_kb * 1024:
        raise Rejected(Verdict.LIMIT, f"It is over the size limit of {limits.answer_kb} KB.")
    reader = Dialect.get_or_raise(dialect)
    try:
        tokens = reader.tokenize(text)
        if limits and _depth(tokens) > limits.nesting:
            raise Rejected(Verdict.LIMIT, f"Its brackets nest deeper than the limit of {limits.nesting}.")
        parser = reader.parser()
        runs = [list(run) for is_end, run in groupby(tokens, _ends_statement) if not is_end]
        return [
            Statement(_text_of(run, tree, text, dialect), run[0].line, tree)
            for run in runs
            for tree in parser.parse(_without_overriding(run), text)
            if tree
        ]
    except (ParseError, TokenError) as error:
        raise dialects.unreadable(text, dialect, _reason(error)) from error


def _text_of(run: list[Token], tree: exp.Expr, text: str, dialect: str) -> str:
    # A statement that sqlglot keeps as an opaque command has no reliable token positions.
    return tree.sql(dialect) if isinstance(tree, exp.Command) else text[run[0].start : run[-1].end + 1]


def _without_overriding(run: list[Token]) -> list[Token]:
    """sqlglot cannot read OVERRIDING SYSTEM VALUE, and a sandbox's identity columns take any value anyway."""
    if run[0].token_type != TokenType.INSERT:
        return run
    head = [token.text.upper() for token in takewhile(lambda token: token.token_type != TokenType.VALUES, run)]
    return run[: len(head) - 3] + run[len(head) :] if head[-3:] == ["OVERRIDING", "SYSTEM", "VALUE"] else run


def _ends_statement(token: Token) -> bool:
    return token.token_type == TokenType.SEMICOLON


def _depth(tokens: list[Token]) -> int:
    return max(accumulate(_DEPTH_CHANGE.get(token.token_type, 0) for token in tokens), default=0)


def _reason(error: ParseError | TokenError) -> str:
    if isinstance(error, ParseError) and error.errors:
        first = error.errors[0]
        return f'syntax error at line {first["line"]}, near "{first["highlight"]}"'
    return "a quote or a comment is not closed"
