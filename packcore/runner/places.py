"""Finds where in the student's own text an error is. What the engine ran may be a translation, or one statement."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import duckdb

from packcore.engine.connection import connect
from packcore.engine.lexing import blank, without_comments
from packcore.engine.limits import Limits
from packcore.verdict import Rejected

_WORD = re.compile(r"""\w+(\.\w+)*|"[^"\n]*"|'[^'\n]*'|\S""")
_POINTED = re.compile(r"^(?P<label>LINE \d+: )(?P<excerpt>.*)\n(?P<indent> *)\^", re.MULTILINE)
_LINE = re.compile(r"\bline (\d+)")
_SUGGESTION = re.compile("Candidate|Did you mean|Use one of")
_LACKING = re.compile("does not have|has no|already has")
_NAMED = re.compile(r"""["']([^"']+)["']|(?:with name|[Tt]he (?:table )?function) (\w+)""")


class ErrorPlace(NamedTuple):
    """Lines count from 1, and columns from 0."""

    line: int
    before: str
    word: str
    after: str


def place_of(rejected: Rejected, text: str) -> ErrorPlace | None:
    """
    >>> from packcore.verdict import Verdict
    >>> place_of(Rejected(Verdict.ERROR, 'column "totl" does not exist'), "-- totl\\nSELECT o.Totl FROM orders o")
    ErrorPlace(line=2, before='SELECT o.', word='Totl', after=' FROM orders o')
    """
    span = _pointed_at(rejected, text) or _named_in(rejected.message, text)
    if span is None:
        return None
    start, end = span
    word, cut, _ = text[start:end].partition("\n")
    after = "" if cut else text[end:].partition("\n")[0]
    return ErrorPlace(text.count("\n", 0, start) + 1, text[:start].rpartition("\n")[2], word, after)


def _pointed_at(rejected: Rejected, text: str) -> tuple[int, int] | None:
    """DuckDB quotes a line with a caret under it. That counts only if the student wrote that very line."""
    for error in _engine_errors(rejected, text):
        if pointed := _POINTED.search(str(error)):
            column = len(pointed["indent"]) - len(pointed["label"])
            before, after = pointed["excerpt"][:column].removeprefix("..."), pointed["excerpt"][column:]
            found = text.find(before + after.removesuffix("..."))
            if found >= 0 and (word := _WORD.search(text, found + len(before))):
                return word.span()
    return None


def _engine_errors(rejected: Rejected, text: str) -> Iterator[BaseException]:
    cause: BaseException | None = rejected
    while cause := cause and (cause.__cause__ or cause.__context__):
        if isinstance(cause, duckdb.Error):
            yield cause
    if rejected.message.startswith("Parser Error"):
        with connect(Limits()) as parser:
            try:
                parser.extract_statements(text)
            except duckdb.Error as error:
                yield error


def _named_in(message: str, text: str) -> tuple[int, int] | None:
    """The first thing that the message quotes, from the line that it gives on; failing that, the line itself."""
    code = without_comments(text, "duckdb", blank)
    line, start = _LINE.search(message), 0
    if line:
        start = sum(len(earlier) + 1 for earlier in code.split("\n")[: int(line[1]) - 1])
    # A message that names a table and then what it lacks is about the second.
    names = [quoted or bare for quoted, bare in _NAMED.findall(_SUGGESTION.split(message)[0])]
    for name in reversed(names) if _LACKING.search(message) else names:
        pattern = r"\s+".join(map(re.escape, name.split()))
        edges = (r"(?<!\w)" * name[0].isalnum(), r"(?!\w)" * name[-1].isalnum())
        if pattern and (found := re.compile(pattern.join(edges), re.IGNORECASE).search(code, start)):
            return found.span()
    if "end of input" in message:
        with suppress(ValueError):
            *_, last = _WORD.finditer(code.rstrip("; \n"))
            return last.span()
    whole = re.compile(r"\S.*").search(code, start) if line else None
    return whole.span() if whole else None
