"""Tells code from comments and quoted text, in scripts that no parser would take whole: dumps and answer sheets.

It needs no sqlglot, so a build with nothing to do can afford it.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

IDENTIFIER = r'(?:"(?:[^"]|"")+"|`[^`]+`|\[[^\]]+\]|[\w$]+)'
NAME = rf"{IDENTIFIER}(?:\.{IDENTIFIER})*"
"""A pattern for a name, perhaps quoted and with its schema."""


def _quoted(quote: str, escapes: bool, one_line: bool) -> str:
    stop = quote + (r"\\" if escapes else "") + (r"\n" if one_line else "")
    inner = rf"{quote}{quote}|\\." if escapes else quote * 2
    return rf"{quote}[^{stop}]*+(?:(?:{inner})[^{stop}]*+)*+{quote}"


@cache
def asides(dialect: str, one_line: bool = False) -> re.Pattern[str]:
    """Matches a `comment`, a `string`, a quoted `name`, or a quote that is left `open`.

    With `one_line`, no quote reaches past its line, which contains the harm of one that is not closed.
    """
    is_mysql = dialect == "mysql"
    comments = [r"--[^\n]*", r"/\*.*?(?:\*/|\Z)"]
    strings, names = [_quoted("'", is_mysql, one_line)], [_quoted("`", False, True)]
    if is_mysql:
        comments.append(r"\#[^\n]*")
        strings.append(_quoted('"', True, one_line))
    else:
        names.append(_quoted('"', False, one_line))
    if dialect in ("postgres", "duckdb"):
        strings.append(r"\b[eE]" + _quoted("'", True, one_line))
        strings.append(r"(?<![\w$])\$(?P<tag>[^\W\d]\w*|)\$.*?(?:\$(?P=tag)\$|\Z)")
    groups = {"comment": comments, "string": strings, "name": names, "open": ["['\"]"]}
    either = "|".join(f"(?P<{kind}>{'|'.join(forms)})" for kind, forms in groups.items())
    return re.compile(rf"(?=[-/#'\"`$eE])(?:{either})", re.DOTALL)


def blank(text: str, filler: str = " ") -> str:
    """As long as the text, and with its line ends."""
    return "\n".join(filler * len(line) for line in text.split("\n"))


def code_of(text: str, dialect: str, one_line: bool = False) -> str:
    """The text with nothing but its code, each character in its place, so that plain searches are safe.

    >>> code_of("SELECT ';' /* ( */, 2 -- ;", "duckdb")
    "SELECT '''        , 2     "
    """
    fillers = {"comment": " ", "string": "'", "name": '"', "open": "?"}
    return asides(dialect, one_line).sub(lambda found: blank(found[0], fillers[found.lastgroup or ""]), text)


def without_comments(text: str, dialect: str, keep: Callable[[str], str] = lambda comment: " ") -> str:
    """`keep` gives what stands in for a comment."""
    return asides(dialect).sub(lambda found: keep(found[0]) if found["comment"] else found[0], text)


def split(text: str, dialect: str, separator: str = ";") -> Iterator[str]:
    """The pieces that hold code, without the comments that lead them. A comma in brackets separates nothing.

    >>> list(split("a DECIMAL(5, 2), -- b,\\n c TEXT DEFAULT ',',", "duckdb", ","))
    ['a DECIMAL(5, 2)', "c TEXT DEFAULT ','"]
    """
    code, start, depth = code_of(text, dialect) + separator, 0, 0
    for found in re.finditer(";" if separator == ";" else rf"[()\[\]{separator}]", code):
        if found[0] != separator:
            depth += 1 if found[0] in "([" else -1
        elif not depth:
            if piece := code[start : found.start()].rstrip():
                yield text[start + len(piece) - len(piece.lstrip()) : start + len(piece)]
            start = found.end()
