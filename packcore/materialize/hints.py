"""What a task's SQL says about the data that will tell right answers from wrong ones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from itertools import pairwise
from random import Random

from rstr.xeger import Xeger
from sqlglot import exp

_COMPARISONS = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between, exp.In)
_TESTS = (*_COMPARISONS, exp.Like, exp.ILike, exp.SimilarTo, exp.RegexpLike, exp.RegexpFullMatch, exp.Case)
_LARGEST_COUNT = 120

Literal = Decimal | str


@dataclass
class Hints:
    """Columns are known by name alone: a literal offered to a namesake in another table does no harm."""

    tested: dict[str, list[Literal]] = field(default_factory=lambda: defaultdict(list))
    """The literals that each column is tested against."""
    loose: list[Literal] = field(default_factory=list)
    """Every literal, since one may reach a column through aliases that we do not follow."""
    compared: list[tuple[str, str]] = field(default_factory=list)
    """Pairs of columns, which must often hold equal values."""
    counts: list[int] = field(default_factory=list)
    """Numbers of rows that matter: limits, and thresholds on counts and ranks."""
    columns: set[str] = field(default_factory=set)


def hints_of(trees: Iterable[exp.Expr], checks: Iterable[exp.Expr] = ()) -> Hints:
    hints = Hints()
    for tree in trees:
        _read_tests(tree, hints)
        hints.loose += _literals(tree.find_all(exp.Literal))
        hints.columns |= {column.name.lower() for column in tree.find_all(exp.Column)}
        if tree.find(exp.Count, exp.Window, exp.Limit, exp.Fetch):
            places = (number for number in tree.find_all(exp.Literal) if number.is_int and _counts_rows(number))
            hints.counts += [int(number.name) for number in places if int(number.name) <= _LARGEST_COUNT]
    for check in checks:
        _read_tests(check, hints)
    return hints


def _read_tests(tree: exp.Expr, hints: Hints) -> None:
    for test in tree.find_all(*_TESTS):
        parts = list(_own_parts(test))
        names = [part.name.lower() for part in parts if isinstance(part, exp.Column)]
        literals = _literals(part for part in parts if isinstance(part, exp.Literal))
        for name in names:
            hints.tested[name] += literals + _combinations(literals, test)
        if isinstance(test, _COMPARISONS):
            hints.compared += pairwise(names)


def _own_parts(test: exp.Expr) -> Iterator[exp.Expr]:
    """What a test compares. Of a subquery, that is what it selects; of a CASE, the operand and its WHEN values."""
    if isinstance(test, exp.Case):
        roots = [test.this, *(branch.this for branch in test.args["ifs"])] if test.this else []
    else:
        roots = list(test.iter_expressions())
    for root in roots:
        yield from root.walk(
            prune=lambda node: isinstance(node, exp.From | exp.Where | exp.Join | exp.Group | exp.Having)
        )


def _combinations(literals: list[Literal], test: exp.Expr) -> list[Literal]:
    """Where `seconds / 60 < 5` turns is at 300."""
    numbers = [literal for literal in literals if isinstance(literal, Decimal) and literal][:4]
    if not test.find(exp.Div, exp.IntDiv, exp.Mul, exp.Add, exp.Sub):
        return []
    pairs = [(a, b) for a in numbers for b in numbers if a is not b]
    return [
        value
        for a, b in pairs
        for value in ((a * b, a / b) if test.find(exp.Div, exp.IntDiv, exp.Mul) else (a + b, a - b))
    ]


def _counts_rows(number: exp.Literal) -> bool:
    return isinstance(number.parent, (*_COMPARISONS, exp.Limit, exp.Offset, exp.Fetch, exp.WindowSpec))


def _literals(nodes: Iterable[exp.Literal]) -> list[Literal]:
    return list(dict.fromkeys(literal for node in nodes for literal in _values(node)))


def _values(node: exp.Literal) -> Iterator[Literal]:
    parent = node.parent
    if not node.is_string:
        try:
            yield -Decimal(node.name) if isinstance(parent, exp.Neg) else Decimal(node.name)
        except InvalidOperation:
            return
    elif isinstance(parent, exp.Like | exp.ILike | exp.SimilarTo) and node.arg_key == "expression":
        yield from _around_pattern(node.name)
    elif isinstance(parent, exp.RegexpLike | exp.RegexpFullMatch) and node.arg_key == "expression":
        yield from _matches(node.name)
    else:
        yield node.name


def _around_pattern(pattern: str) -> list[str]:
    """Texts that a LIKE pattern matches, and near misses.

    >>> _around_pattern("A_%")
    ['Ax', 'Axan', 'Axor', 'OnAx', 'Axon', 'A']
    """
    matches = [pattern.replace("%", filler).replace("_", "x") for filler in ("", "an", "or")]
    return [*matches, f"On{matches[0]}", f"{matches[0]}on", matches[0][:-1]]


def _matches(pattern: str) -> list[str]:
    try:
        writer = Xeger(Random(pattern))
        texts = [writer.xeger(re.sub(r"(?<![\\(])([*+])", "{1,6}", pattern)) for _ in range(40)]
    except (re.error, KeyError, ValueError):
        return []
    return [text for text in texts if text.isprintable()]
