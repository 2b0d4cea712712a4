"""One file with many answers, cut at the comments that say which is which."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from packcore.engine.lexing import asides, blank, code_of, split
from packcore.grading.homework.task_names import NUMBER, SHORT_TASK_WORDS, TASK_WORDS, plain_number

_FRAME = r"[-=*#~_/<>\[(+|\s]*+"
_AFTER = r"(?:[.:)\]]+(?=\s|$|[^\W\d])|(?=\s|$|[-=*]))[-–—:.\s]*"
_WORDED = re.compile(rf"(?i){_FRAME}(?:(?:{TASK_WORDS})[\s_#№.:-]*|№\s*)({NUMBER}){_AFTER}")
_WORDED_AFTER = re.compile(rf"(?i){_FRAME}({NUMBER})[.\s]+(?:задание|задача|запрос)[.:\s]*$")
_SHORT = re.compile(rf"(?i){_FRAME}(?:{SHORT_TASK_WORDS})[\s_#.-]*({NUMBER})(?:[.:)\]]+(?=\s|$)|(?=\s|$))[-–—:.\s]*")
_BARE = re.compile(rf"(?i){_FRAME}({NUMBER})(?:[.:)\]]+(?!\d)|(?=[-=*#/\s]*$)|\s+[-–—]\s)\s*")
_NAMED = re.compile(
    rf"(?i){_FRAME}(?:(?:{TASK_WORDS})[\s:]+)?(\w[\w -]{{0,80}}?)(?:\.sql)?(?:[:\]]|\.\s|\s[-–—]\s|[-=*#/.\s]*$)"
)
_UNCOMMENTED = re.compile(rf"(?im)^[ \t]*(?:#.*|(?:{TASK_WORDS})[ \t#№]+\d.*|\d{{1,3}}[.)](?=[ \t]*$|[ \t]+[^\W\d]))")
_STARTS_STATEMENT = re.compile(r"(?i)[\s(]*(select|with|insert|update|delete|merge|create|alter|drop|begin|values)\b")
_VERBS = ("with", "insert", "select", "update", "delete")
_LEADS = ("with", "insert", "union", "except", "intersect")
_LANDMARK = re.compile(
    rf"[();]|\b(?:{'|'.join((*_VERBS, *_LEADS))}|values)\b(?!\s+(?:ties|rollup|time)\b)|\bas(?=\s+(?:select|with)\b)"
)
_QUERY_IN_BRACKETS = re.compile(r"\)\s*\((?=\s*select\b)")
_GOES_ON = re.compile(r"(?i)(\b(union|union all|except|intersect|as)|\()$")
_DEFINITION = re.compile(r"(?is)create\s+(?:\w+\s+){0,3}?(?:view|table)\s+([\w.]+)\s*(?:\([^()]*\)\s*)?as\b")


@dataclass(frozen=True)
class Section:
    label: str
    """A number, or a task's id; empty for what comes before the first marker."""
    is_id: bool
    is_sure: bool
    """A bare "2." is not: it may number the steps of one answer."""
    line: int
    wording: str
    """The marker's further words, and the comments right below it."""
    text: str
    """Its SQL. Empty if it has none, or has it all commented out."""


class _Marker(NamedTuple):
    start: int
    end: int
    label: str
    is_id: bool
    is_sure: bool
    words: str


class _Statement(NamedTuple):
    """How far a statement has got."""

    depth: int = 0
    lead: str = ""
    """The word that a query has yet to follow."""
    begun: int = 0
    """Queries and changes, this one included."""

    @property
    def may_be_whole(self) -> bool:
        return self.depth <= 0 and not self.lead

    def after(self, code: str) -> "_Statement":
        depth, lead, begun = self
        for word in _LANDMARK.findall(_QUERY_IN_BRACKETS.sub(") select (", code.lower())):
            depth = 0 if word == ";" else depth + (word == "(") - (word == ")")
            if depth <= 0 and word not in "()":
                begun += word in _VERBS and not lead
                lead = word if word in (*_LEADS, "as") else ""
            elif word == "select" and lead != "with":
                lead = ""
        return _Statement(depth, lead, begun)


def statements_in(code: str) -> int:
    """Queries and changes, whether or not semicolons part them. A view's query is none.

    >>> statements_in("CREATE VIEW v AS SELECT 1; WITH a AS (SELECT 1) SELECT 2 UNION SELECT 3 SELECT 4")
    2
    """
    return _Statement().after(code).begun


def sections_of(text: str, dialect: str, task_named: Callable[[str], str | None] = lambda name: None) -> list[Section]:
    r"""The first is what comes before any marker.

    >>> [(one.label, one.wording, one.text) for one in sections_of("-- 1. All\nSELECT 1;\n--Задание 2\n", "duckdb")]
    [('', '', ''), ('1', 'All', 'SELECT 1;'), ('2', '', '')]
    """
    one_line = any(found["open"] for found in asides(dialect).finditer(text))
    code = code_of(text, dialect, one_line)
    candidates = sorted(_candidates(text, code, dialect, one_line, task_named))
    code = _blanked(code, candidates)
    markers = [_Marker(0, 0, "", False, True, ""), *_markers(candidates, _balanced(code))]
    sections, line = [], 1
    for marker, end in zip(markers, [*(marker.start for marker in markers[1:]), len(text)], strict=True):
        body = code[marker.end : end]
        first = end - len(body.lstrip())
        wording = _prose(f"{marker.words}\n{text[marker.end : first]}")
        sql = text[first : marker.end + len(body.rstrip())] if body.strip("; \t\n") else ""
        sections.append(Section(marker.label, marker.is_id, marker.is_sure, line, wording, sql))
        line += text.count("\n", marker.start, end)
    return sections


def with_definitions(sql: str, earlier: str, dialect: str) -> str:
    """A section's SQL, after the views that it uses and that earlier sections made."""
    if "create" not in earlier.lower():
        return sql
    for statement in reversed(list(split(earlier, dialect))):
        if made := _DEFINITION.match(statement):
            name, code = re.escape(made[1].rpartition(".")[2]), code_of(sql, dialect)
            if re.search(rf"(?i)\b{name}\b", code) and not re.search(rf"(?i)\b(view|table)\s+[\w.]*\b{name}\b", code):
                sql = f"{statement};\n{sql}"
    return sql


def _candidates(
    text: str, code: str, dialect: str, one_line: bool, task_named: Callable[[str], str | None]
) -> Iterator[_Marker]:
    comments = [found.span() for found in asides(dialect, one_line).finditer(text) if found["comment"]]
    for start, end in [*comments, *(found.span() for found in _UNCOMMENTED.finditer(code))]:
        lead = code[max(start - 200, 0) : start].rpartition("\n")[2]
        if lead.strip():
            continue
        words = text[start:end].removesuffix("*/")
        head = words.lstrip("-/*#= \t\n")
        line = head.partition("\n")[0][:300]
        if (found := _NAMED.match(line)) and not found[1].isdigit() and (task := task_named(found[1])):
            yield _Marker(start, end, task, True, True, head[found.end() :])
        elif found := _WORDED.match(line) or _WORDED_AFTER.match(line) or _SHORT.match(line) or _BARE.match(line):
            yield _Marker(start, end, plain_number(found[1]), False, found.re is not _BARE, head[found.end() :])


def _blanked(code: str, markers: list[_Marker]) -> str:
    pieces, position = [], 0
    for marker in markers:
        start = max(marker.start, position)
        pieces += [code[position:start], blank(code[start : marker.end])]
        position = max(marker.end, position)
    return "".join(pieces) + code[position:]


def _balanced(code: str) -> str:
    """Without the brackets that are never closed, each of which would hide every later marker."""
    letters, unclosed, open_now = list(code), list[int](), list[int]()
    for found in re.finditer(r"[();]", code + ";"):
        if found[0] == "(":
            open_now.append(found.start())
        elif found[0] == ")":
            del open_now[-1:]
        else:
            unclosed += open_now
            open_now.clear()
    for place in unclosed:
        letters[place] = " "
    return "".join(letters)


def _markers(candidates: list[_Marker], code: str) -> Iterator[_Marker]:
    """Those that stand between statements. Among sure ones, a bare number counts only where it fills a gap."""
    sure = {marker.label for marker in candidates if marker.is_sure}
    last, position, ending, steps, statement = "", 0, "", 0, _Statement()
    for marker in candidates:
        passed = code[position : marker.start]
        position, ending, statement = marker.end, passed.rstrip()[-12:] or ending, statement.after(passed)
        if not marker.is_sure and last and marker.label == str(steps + 1) and (steps or not ending):
            steps += 1  # a list that starts at 1 right below a marker
            if sure or marker.label != _next(last):
                continue
        is_between = ending[-1:] in ("", ";") or (statement.may_be_whole and _STARTS_STATEMENT.match(code, marker.end))
        fits = not sure or (marker.label not in sure and marker.label == _next(last))
        if not _GOES_ON.search(ending) and (marker.is_sure or (is_between and fits)):
            last, ending, steps, statement = marker.label, "", 0, _Statement()
            yield marker


def _next(label: str) -> str:
    return str(int(label) + 1) if label.isdigit() else "1"


def _prose(comments: str) -> str:
    lines = (
        re.sub(r"^\s*(--+|#+|/\*+|\*+(?!/))|\*+/\s*$|[-=*#]{3,}", "", line).strip() for line in comments.split("\n")
    )
    return "\n".join(filter(None, lines))
