"""From text to statements, each with its syntax tree."""

import logging
from dataclasses import dataclass
from itertools import accumulate, groupby, takewhile

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, TokenError
from sqlglot.tokenizer_core import Token, TokenType

from packcore.engine import dialects
from packcore.engine.as_typed import as_sql
from packcore.engine.limits import Limits
from packcore.verdict import Rejected, Verdict

logging.getLogger("sqlglot").setLevel(logging.CRITICAL)  # what it would log, we report as a verdict

OVERRIDING = "overriding"
"""The key in an INSERT's `meta` that says OVERRIDING SYSTEM VALUE."""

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
    text = as_sql(text, dialect)
    try:
        tokens = Dialect.get_or_raise(dialect).tokenize(text)
    except TokenError as error:
        raise dialects.unreadable(text, dialect, "a quote or a comment is not closed") from error
    if limits and text.count("(") + text.count("[") > limits.nesting and _depth(tokens) > limits.nesting:
        raise Rejected(Verdict.LIMIT, f"Its brackets nest deeper than the limit of {limits.nesting}.")
    runs = [list(run) for is_end, run in groupby(tokens, _ends_statement) if not is_end]
    return [
        Statement(_text_of(run, tree, text, dialect), run[0].line, tree)
        for run in runs
        for tree in _trees(run, text, dialect)
    ]


def _trees(run: list[Token], text: str, dialect: str) -> list[exp.Expr]:
    written, kept = text[run[0].start : run[-1].end + 1], _without_overriding(run)
    try:
        trees = dialects.read(kept, text, dialect)
    except ParseError as error:
        first = next(iter(error.errors), {})
        reason = _syntax_error(first.get("line") or run[0].line, first.get("highlight") or run[0].text)
        raise dialects.unreadable(written, dialect, reason) from error
    if any(isinstance(tree, exp.Alias | exp.Column | exp.Binary) for tree in trees):  # such as SELCT name
        rejected = dialects.unreadable(written, dialect, _syntax_error(run[0].line, run[0].text))
        if rejected.verdict == Verdict.ERROR and dialect != dialects.NATIVE:
            raise rejected
    if len(kept) < len(run):
        trees[0].meta[OVERRIDING] = True
    return trees


def _text_of(run: list[Token], tree: exp.Expr, text: str, dialect: str) -> str:
    # A statement that sqlglot keeps as an opaque command has no reliable token positions.
    return tree.sql(dialect, comments=False) if isinstance(tree, exp.Command) else text[run[0].start : run[-1].end + 1]


def _without_overriding(run: list[Token]) -> list[Token]:
    """sqlglot cannot read OVERRIDING SYSTEM VALUE."""
    if run[0].token_type != TokenType.INSERT:
        return run
    head = [
        token.text.upper()
        for token in takewhile(lambda token: token.token_type not in (TokenType.VALUES, TokenType.SELECT), run)
    ]
    return run[: len(head) - 3] + run[len(head) :] if head[-3:] == ["OVERRIDING", "SYSTEM", "VALUE"] else run


def _ends_statement(token: Token) -> bool:
    return token.token_type == TokenType.SEMICOLON


def _depth(tokens: list[Token]) -> int:
    return max(accumulate(_DEPTH_CHANGE.get(token.token_type, 0) for token in tokens), default=0)


def _syntax_error(line: int, near: str) -> str:
    return f'syntax error at line {line}, near "{near}"'
