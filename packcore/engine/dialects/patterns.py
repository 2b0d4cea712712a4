"""LIKE, and regular expressions in the part of their syntax that DuckDB's engine shares."""

import re

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.refusals import unsupported

# RE2 keeps its classes to ASCII, so each is spelt with Unicode properties, for use inside brackets.
_CLASSES = {
    r"\w": r"\pL\pN_",
    r"\d": "0-9",
    r"\s": r"\s\v",
    "[:alpha:]": r"\pL",
    "[:alnum:]": r"\pL\pN",
    "[:upper:]": r"\p{Lu}",
    "[:lower:]": r"\p{Ll}",
    "[:word:]": r"\pL\pN_",
}
_ASCII_CLASSES = ("[:digit:]", "[:space:]", "[:blank:]", "[:punct:]", "[:xdigit:]")
_PIECE = re.compile(r"\\.?|\[[:.=<>]\w*[:.=<>]+\]|\[\^?\]?|\(\?:?|.", re.DOTALL)


def like_parts(node: exp.Expr) -> tuple[exp.Expr, str | None]:
    """The LIKE itself, and its ESCAPE if it has one."""
    if not isinstance(node, exp.Escape):
        return node, None
    if not node.expression.is_string:
        raise unsupported("an ESCAPE that is not a plain quoted text")
    return node.this, node.expression.name


def like(text: exp.Expr, pattern: exp.Expr, escape: str, ignores_case: bool) -> exp.Expr:
    test = nodes.binary(exp.ILike if ignores_case else exp.Like, text, pattern)
    if not escape or (pattern.is_string and escape not in pattern.name):
        return test
    return exp.Escape(this=test, expression=nodes.string(escape))


def as_written(test: exp.Expr, written: exp.Expr) -> exp.Expr:
    return nodes.negated(test) if written.args.get("negate") else test


def regex(pattern: str) -> str:
    r"""Back references, lookarounds and word boundaries have no equal in RE2.

    >>> print(regex(r"^\w+[\d.]\W"))
    ^[\pL\pN_]+[0-9.][^\pL\pN_]
    """
    pieces, in_brackets = [], False
    for piece in _PIECE.findall(pattern):
        if piece in _CLASSES and (in_brackets or piece.startswith("\\")):
            pieces.append(_CLASSES[piece] if in_brackets else f"[{_CLASSES[piece]}]")
        elif piece in (r"\W", r"\D", r"\S") and not in_brackets:
            pieces.append(f"[^{_CLASSES[piece.lower()]}]")
        elif re.fullmatch(r"\\([^\W_nrt]|)|\(\?|\[[:.=<>].+", piece) and piece not in _ASCII_CLASSES:
            raise unsupported(f'"{piece}" in a regular expression')
        else:
            pieces.append(piece)
            if in_brackets:
                in_brackets = piece in _ASCII_CLASSES or piece == r"\]" or not piece.endswith("]")
            else:
                in_brackets = piece.startswith("[")
    return "".join(pieces)
