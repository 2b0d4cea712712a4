"""Runs statements one after another on one database, as a server's session would."""

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import count
from numbers import Number
from typing import NamedTuple

from sqlglot import exp

from packcore.engine import ddl, dialects, search_path, watchdog
from packcore.engine.bench import Bench
from packcore.engine.ddl.lookup import excerpt
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.idioms import require_own_idiom
from packcore.engine.limits import Limits
from packcore.engine.migration import Migration
from packcore.engine.parsing import Statement, parse
from packcore.engine.rereading import reread
from packcore.engine.result import Result
from packcore.engine.schema import Schema
from packcore.engine.transactions import CONTROLS, Moment, Transactions
from packcore.engine.variables import with_values
from packcore.engine.writes import NOTHING, WRITES, Change
from packcore.engine.writes.counters import Counters, counter_calls, next_values
from packcore.engine.writes.draft import Draft
from packcore.engine.writes.reading import Reading, selecting
from packcore.engine.writes.truncate import truncate
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict

_FORBIDDEN = re.compile(
    r"(COPY|ATTACH|DETACH|INSTALL|FORCE|LOAD|EXPORT|IMPORT|PRAGMA|RESET|CHECKPOINT|SET(?!\s+(@|CONSTRAINTS|AUTOCOMMIT))"
    r"|CREATE\s+(OR\s+REPLACE\s+)?(\w+\s+)?(SECRET|MACRO))\b",
    re.IGNORECASE,
)
_KNOWN = (*ddl.DEFINITIONS, *CONTROLS, exp.Query, exp.Values, exp.TruncateTable, exp.Set)


@dataclass(frozen=True)
class State:
    schema: Schema
    rows: Database
    counters: dict[str, int]
    """The next value of each."""

    @classmethod
    def of(cls, schema: Schema, rows: Database) -> "State":
        return cls(schema, rows, next_values(schema, rows))


class Ending(NamedTuple):
    state: State
    result: Result
    """The last statement's."""
    left_open: bool
    """Whether a transaction was never committed. As when a client disconnects, it was rolled back."""


@dataclass
class ScriptStep:
    statement: Statement
    tree: exp.Expr
    path: search_path.Path
    """The one that the script has set. A run does not heed it."""
    plans: dict[Schema, Change | Migration | Reading]
    """By the schema that it met, which no row can sway: so it is translated once, however many databases there are."""


class Script:
    """Any statements, ready to run on many databases."""

    def __init__(self, text: str, dialect: str, limits: Limits | None = None) -> None:
        statements = parse(text, dialect, limits)
        paths = search_path.in_force((statement.text for statement in statements), dialect)
        self.steps = [
            ScriptStep(statement, tree, path, {})
            for statement, path in zip(statements, paths, strict=True)
            for tree in _trees(statement, dialect)
        ]
        self._numbers_lines = len(statements) > 1

    @property
    def written(self) -> tuple[exp.Expr, ...]:
        return tuple(step.tree for step in self.steps)

    @property
    def paths(self) -> list[search_path.Path]:
        return [step.path for step in self.steps]

    def only(self, step: ScriptStep) -> "Script":
        return self._of([step])

    def with_trees(self, trees: Sequence[exp.Expr]) -> "Script":
        """With another tree for each step."""
        return self._of([replace(step, tree=tree, plans={}) for step, tree in zip(self.steps, trees, strict=True)])

    def _of(self, steps: list[ScriptStep]) -> "Script":
        other = copy(self)
        other.steps = steps
        return other

    def run(self, start: State, bench: Bench, wants_result: bool = False) -> Ending:
        session, result = _Session(start, bench), NOTHING
        with watchdog.cpu_limit(bench.limits.cpu_seconds * 2):
            for step in self.steps:
                try:
                    result = session.run(step, wants_result)
                except Rejected as rejected:
                    place = f"line {step.statement.line}: " if self._numbers_lines else ""
                    raise type(rejected)(rejected.verdict, place + rejected.message) from rejected
        schema, rows, _ = session.transactions.committed
        return Ending(State(schema, rows, session.counters.values), result, session.transactions.is_open)


class _Session:
    def __init__(self, start: State, bench: Bench) -> None:
        self.transactions, self.bench = Transactions(Moment(start.schema, start.rows)), bench
        self.counters, self.seeds = Counters(start.counters), count()
        self.most_rows = bench.limits.rows + max(map(len, start.rows.values()), default=0)
        self.variables: dict[str, exp.Expr] = {}

    def run(self, step: ScriptStep, wants_result: bool) -> Result:
        tree, transactions = step.tree, self.transactions
        schema, rows, _ = transactions.now
        draft = Draft(schema, rows, self.bench, self.counters, self.seeds, self.most_rows)
        if isinstance(tree, CONTROLS):
            if not transactions.obey(tree):
                raise _refusal(step.statement, schema.dialect)
        elif isinstance(tree, exp.TruncateTable):
            truncate(tree, draft)
            transactions.keep(draft)
        elif isinstance(tree, exp.Set):
            self._assign(tree, draft)
        elif isinstance(plan := self._plan(step, draft), Migration):
            if schema.dialect == "mysql":  # its DDL ends a transaction
                transactions.commit()
            else:
                transactions.settle_deferred()
            transactions.keep(plan.run(draft))
        elif isinstance(plan, Change):
            result = plan.run(draft, wants_result)
            transactions.keep(draft)
            return result
        else:
            return draft.result(plan)
        return NOTHING

    def _plan(self, step: ScriptStep, draft: Draft) -> Change | Migration | Reading:
        if draft.schema in step.plans:
            return step.plans[draft.schema]
        if isinstance(step.tree, ddl.DEFINITIONS) or step.tree.find(*WRITES):
            require_own_idiom(step.statement, step.tree, draft.schema)
        if isinstance(step.tree, ddl.DEFINITIONS):
            return step.plans.setdefault(draft.schema, Migration(step.tree, draft))
        if counter_calls(step.tree) or (self.variables and step.tree.find(exp.Parameter)):
            tree = self._resolved(step.tree, draft)
            return Change(tree, draft) if tree.find(*WRITES) else Reading(tree, draft.schema)
        is_verbatim = draft.schema.dialect == dialects.NATIVE and step.tree is step.statement.tree
        verbatim = step.statement.text if is_verbatim else ""
        plan = Change(step.tree, draft) if step.tree.find(*WRITES) else Reading(step.tree, draft.schema, (), verbatim)
        return step.plans.setdefault(draft.schema, plan)

    def _resolved(self, tree: exp.Expr, draft: Draft) -> exp.Expr:
        """A copy with values in place of MySQL's variables, and of calls of sequence functions."""
        return draft.resolved(with_values(tree, self.variables))

    def _assign(self, tree: exp.Set, draft: Draft) -> None:
        for item in tree.expressions:
            variable, value = item.this.this, self._resolved(item.this.expression, draft)
            if not isinstance(variable, exp.Parameter):
                raise unsupported(excerpt(tree, draft.schema))
            ((found,),) = draft.result(Reading(selecting([value]), draft.schema)).rows
            is_plain = found is None or isinstance(found, Number)
            self.variables[variable.name.lower()] = exp.convert(found if is_plain else str(found))


def _trees(statement: Statement, dialect: str) -> list[exp.Expr]:
    trees = reread(statement, dialect)
    for number, tree in enumerate(trees):
        if isinstance(tree, WRITES):
            continue
        if isinstance(tree, exp.Select) and (into := tree.args.get("into")) and dialect == "postgres":
            options = exp.Properties(expressions=[exp.TemporaryProperty()] * bool(into.args.get("temporary")))
            trees[number] = exp.Create(this=into.pop().this, kind="TABLE", expression=tree, properties=options)
        elif _FORBIDDEN.match(statement.text) or not isinstance(tree, _KNOWN):
            raise _refusal(statement, dialect)
    return trees


def _refusal(statement: Statement, dialect: str) -> Rejected:
    opening = f'"{" ".join(statement.text.split())[:40]}" on line {statement.line}'
    if _FORBIDDEN.match(statement.text) or (dialect == dialects.NATIVE and statement.text[:4].upper() == "CALL"):
        return Rejected(Verdict.ERROR, f"{opening} is not allowed.")
    return dialects.unreadable(statement.text, dialect, opening)
