"""Dates written out by a format. Each dialect says what its codes stand for."""

import re
from collections.abc import Iterable
from itertools import groupby

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.values import Value, copied


def constant(value: Value, what: str) -> str:
    if value.constant is None:
        raise unsupported(f"{what} that is not a plain quoted text")
    return value.constant


def plain(text: str) -> str:
    """A piece that stands for itself."""
    return text.replace("%", "%%").replace("$", "\0")


def formatted(moment: exp.Expr, pieces: Iterable[str]) -> exp.Expr:
    """A piece is either a format for DuckDB's `strftime`, or a template in which $1 is the moment."""
    parts: list[exp.Expr] = []
    for is_template, run in groupby(pieces, lambda piece: "$1" in piece):
        if is_template:
            parts += [nodes.fill(template, copied(moment)) for template in run]
        else:
            parts.append(nodes.call("strftime", copied(moment), nodes.string("".join(run).replace("\0", "$"))))
    if not parts:
        raise unsupported("an empty format")
    return nodes.joined(exp.DPipe, parts)


def percent_codes(format: str, codes: dict[str, str]) -> list[str]:
    """
    >>> percent_codes("%i min", {"i": "%M"})
    ['%M', ' min']
    """
    pieces = []
    for piece in filter(None, re.split(r"(%.?)", format, flags=re.DOTALL)):
        if piece.startswith("%") and piece[1:] not in codes:
            raise unsupported(f'the code "{piece}" in a date format')
        pieces.append(codes[piece[1:]] if piece.startswith("%") else plain(piece))
    return pieces
