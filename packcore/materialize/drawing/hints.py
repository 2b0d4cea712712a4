"""What a task's SQL says about the data that will tell right answers from wrong ones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from itertools import pairwise, permutations
from random import Random

from rstr.xeger import Xeger
from sqlglot import exp

from packcore.engine.schema import Schema, Table, View
from packcore.materialize.drawing.periods import Period, periods_of, reads_clock

_COMPARISONS = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between, exp.In)
_TESTS = (*_COMPARISONS, exp.Like, exp.ILike, exp.SimilarTo, exp.RegexpLike, exp.RegexpFullMatch, exp.Case)
_RESHAPING = (exp.Upper, exp.Lower, exp.Initcap, exp.ILike, exp.Trim, exp.Substring, exp.Left, exp.Right, exp.Length)
_LARGEST_COUNT = 120

Literal = Decimal | str


@dataclass
class Hints:
    """Columns are known by name alone: a literal offered to a namesake in another table does no harm."""

    tested: dict[str, list[Literal]] = field(default_factory=lambda: defaultdict(list))
    """The literals that each column is tested against."""
    filters: dict[str, list[exp.Expr]] = field(default_factory=lambda: defaultdict(list))
    """The conditions that each column must pass on its own for a row to count."""
    loose: list[Literal] = field(default_factory=list)
    """Every literal, since one may reach a column in ways that we do not follow."""
    kin: dict[str, str] = field(default_factory=dict)
    """Columns that are compared with each other map to the same name. They must often hold equal values."""
    counts: list[int] = field(default_factory=list)
    """Numbers of rows that matter: limits, and thresholds on counts and ranks."""
    periods: list[Period] = field(default_factory=list)
    """Distances in time that may matter."""
    columns: set[str] = field(default_factory=set)
    reshaped: set[str] = field(default_factory=set)
    """Columns whose text the task's own statements cut, trim or change in case."""
    dated: set[str] = field(default_factory=set)
    """Columns that SQLite's date functions are given."""
    reads_clock: bool = False

    def relate(self, one: str, other: str) -> None:
        old, new = self.kin.get(other, other), self.kin.get(one, one)
        self.kin = {name: new if group == old else group for name, group in self.kin.items()} | {one: new, other: new}


def hints_of(trees: Sequence[exp.Expr], schema: Schema, answers: Sequence[exp.Expr] = ()) -> Hints:
    """Of a task's own statements, the schema's rules and any students' `answers`."""
    hints = Hints()
    named = (schema.find(table) for tree in trees for table in tree.find_all(exp.Table))
    own = [*trees, *(view.query for view in named if isinstance(view, View))]
    rules = [*schema.invariants, *(check for table in schema.tables.values() for check in table.checks)]
    for tree in [*own, *_respelt(answers, [*rules, *own])]:
        _read_statement(tree, hints, schema)
    hints.reshaped = {name for tree in own for call in tree.find_all(*_RESHAPING) for name in _names(call)}
    for rule in rules:
        _read_tests(rule, hints)
    _spread(hints, schema)
    return hints


def _respelt(answers: Sequence[exp.Expr], known: Sequence[exp.Expr]) -> Iterator[exp.Expr]:
    """An answer that allows for another letter case is careful, not wrong: so texts keep the task's spelling."""
    spellings = {text.name.casefold(): text.name for tree in known for text in tree.find_all(exp.Literal)}
    for answer in answers:
        tree = answer.copy()
        for text in tree.find_all(exp.Literal):
            text.set("this", spellings.setdefault(text.name.casefold(), text.name))
        yield tree


def _read_statement(tree: exp.Expr, hints: Hints, schema: Schema) -> None:
    _read_tests(tree, hints)
    for test in tree.find_all(exp.Predicate, exp.RegexpLike, exp.RegexpFullMatch):
        names = _names(test)
        if len(names) == 1 and not test.find(exp.AggFunc, exp.Query, exp.Window) and not _assigns(test):
            hints.filters[names[0]].append(test.parent if isinstance(test.parent, exp.Not) else test)
    for insert in tree.find_all(exp.Insert):
        _read_insert(insert, hints, schema)
    hints.loose += [literal for literal in _literals(tree.find_all(exp.Literal)) if not _is_glue(literal)]
    hints.columns.update(_names(tree))
    hints.reads_clock |= reads_clock(tree)
    calls = (call for call in tree.find_all(exp.Anonymous) if call.name.lower() in ("date", "julianday", "strftime"))
    hints.dated.update(one.name.lower() for call in calls for one in call.expressions if isinstance(one, exp.Column))
    hints.periods += periods_of(tree)
    if tree.find(exp.Count, exp.Sum, exp.Window, exp.Limit, exp.Fetch):
        hints.counts += [int(n.name) for n in tree.find_all(exp.Literal) if n.is_int and _counts_rows(n, schema)]


def _read_tests(tree: exp.Expr, hints: Hints) -> None:
    aliases = {alias.alias.lower(): _names(alias) for alias in tree.find_all(exp.Alias) if not alias.find(exp.Count)}
    for test in tree.find_all(*_TESTS):
        parts = list(_own_parts(test))
        names = [part.name.lower() for part in parts if isinstance(part, exp.Column)]
        names += [source for name in names for source in aliases.get(name, ())[:2] if source != name]
        literals = _literals(part for part in parts if isinstance(part, exp.Literal))
        for name in names:
            hints.tested[name] += literals + _combinations(literals, test)
        if isinstance(test, _COMPARISONS):
            for one, other in pairwise(names):
                hints.relate(one, other)


def _read_insert(insert: exp.Insert, hints: Hints, schema: Schema) -> None:
    table = schema.find(next(insert.this.find_all(exp.Table)))
    if isinstance(table, Table) and isinstance(insert.expression, exp.Values):
        names = [name.name.lower() for name in insert.this.expressions] or [column.name for column in table.stored]
        for row in insert.expression.expressions:
            for name, value in zip(names, row.expressions, strict=False):
                hints.tested[name] += _literals(value.find_all(exp.Literal))


def _spread(hints: Hints, schema: Schema) -> None:
    """A foreign key can hold a value only if its parent does, and a join matches only values that both sides have."""
    links = [
        link
        for table in schema.tables.values()
        for foreign in table.foreign_keys
        for link in zip(foreign.columns, foreign.targets, strict=True)
    ]
    for own, target in links * 2:  # twice, for a key that is itself a foreign key
        hints.tested[target] += [literal for literal in hints.tested[own] if literal not in hints.tested[target]]
        hints.filters[target] += [test for test in hints.filters[own] if test not in hints.filters[target]]
    for one, other in permutations(hints.kin, 2):
        if hints.kin[one] == hints.kin[other]:
            hints.tested[one] += [literal for literal in hints.tested[other] if literal not in hints.tested[one]]


def _names(tree: exp.Expr) -> list[str]:
    return list(dict.fromkeys(column.name.lower() for column in tree.find_all(exp.Column)))


def _is_glue(literal: Literal) -> bool:
    """A text such as '' or ', ' goes between values. Nobody expects it to be one, unless a condition says so."""
    return isinstance(literal, str) and (not literal or literal != literal.strip())


def _assigns(test: exp.Expr) -> bool:
    return isinstance(test.parent, exp.Update | exp.OnConflict)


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


def _counts_rows(number: exp.Literal, schema: Schema) -> bool:
    """A number beside a stored column is a value of that column. Beside anything else it may be a count or a rank."""
    holder = number.parent
    if int(number.name) > _LARGEST_COUNT or holder is None:
        return False
    if not isinstance(holder, _COMPARISONS):
        return isinstance(holder, exp.Limit | exp.Offset | exp.Fetch | exp.WindowSpec | exp.Ntile | exp.Lag | exp.Lead)
    is_stored = any(name in table.columns for name in _names(holder) for table in schema.tables.values())
    return not is_stored or holder.find(exp.Count, exp.Window) is not None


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
    ['Ax', 'Axan', 'Ax or', 'OnAx', 'On Ax', 'On Ax on', 'Axon', 'A', 'x']
    """
    matches = [pattern.replace("%", filler).replace("_", "x").strip() for filler in ("", "an", " or ")]
    bare = matches[0]
    texts = [*matches, f"On{bare}", f"On {bare}", f"On {bare} on", f"{bare}on", bare[:-1], bare[1:]]
    return [text for text in texts if text or not pattern.strip("%_")]


def _matches(pattern: str) -> list[str]:
    try:
        writer = Xeger(Random(pattern))
        texts = [writer.xeger(re.sub(r"(?<![\\(])([*+])", "{1,6}", pattern)) for _ in range(40)]
    except (re.error, KeyError, ValueError):
        return []
    matches = [text for text in texts if text.isprintable()]
    misses = [miss for text in matches[:4] for miss in (f"_{text}", f"{text}x", text[1:], text.replace(".", "x"))]
    return matches + [miss for miss in misses if miss]
