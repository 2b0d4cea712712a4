"""Runs statements one after another on one database, as a server's session would.

A database is a value here, so a transaction or a savepoint only has to remember an earlier one.
"""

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
from packcore.engine.ddl.lookup import excerpt, existing, invalid, unsupported
from packcore.engine.idioms import require_own_idiom
from packcore.engine.limits import Limits
from packcore.engine.migration import Migration
from packcore.engine.parsing import Statement, parse
from packcore.engine.rereading import reread
from packcore.engine.result import Result
from packcore.engine.schema import Deferral, Schema
from packcore.engine.variables import with_values
from packcore.engine.writes import NOTHING, WRITES, Change
from packcore.engine.writes.counters import Counters, counter_calls, next_values
from packcore.engine.writes.draft import Draft
from packcore.engine.writes.reading import Reading, selecting
from packcore.engine.writes.references import LooseEnd, follow, settle
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict

_FORBIDDEN = re.compile(
    r"(COPY|ATTACH|DETACH|INSTALL|FORCE|LOAD|EXPORT|IMPORT|PRAGMA|RESET|CHECKPOINT|SET(?!\s+(@|CONSTRAINTS|AUTOCOMMIT))"
    r"|CREATE\s+(OR\s+REPLACE\s+)?(\w+\s+)?(SECRET|MACRO))\b",
    re.IGNORECASE,
)
_KNOWN = (
    *ddl.DEFINITIONS,
    *(exp.Query, exp.Values, exp.TruncateTable),
    *(exp.Transaction, exp.Commit, exp.Rollback, exp.Set, exp.Command),
)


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
        self.steps: list[ScriptStep] = []
        path: search_path.Path = ()
        for statement in statements:
            path = own if (own := search_path.set_by(statement.text, dialect)) is not None else path
            self.steps += [ScriptStep(statement, tree, path, {}) for tree in _trees(statement, dialect)]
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
        schema, rows, _ = session.marks[0][1] if session.marks else session.now
        return Ending(State(schema, rows, session.counters.values), result, left_open=bool(session.marks))


class _Moment(NamedTuple):
    schema: Schema
    rows: Database
    deferred: Sequence[LooseEnd] = ()


class _Session:
    def __init__(self, start: State, bench: Bench) -> None:
        self.now, self.bench = _Moment(start.schema, start.rows), bench
        self.counters, self.seeds = Counters(start.counters), count()
        self.most_rows = bench.limits.rows + max(map(len, start.rows.values()), default=0)
        self.marks: list[tuple[str, _Moment]] = []
        """Where the open transaction began, and then its savepoints."""
        self.defers_all: bool | None = None
        self.variables: dict[str, exp.Expr] = {}

    def run(self, step: ScriptStep, wants_result: bool) -> Result:
        tree = step.tree
        draft = Draft(self.now.schema, self.now.rows, self.bench, self.counters, self.seeds, self.most_rows)
        if isinstance(tree, exp.Transaction | exp.Commit | exp.Rollback | exp.Command):
            self._control(tree, step.statement)
        elif isinstance(tree, exp.TruncateTable):
            self._truncate(tree)
        elif isinstance(tree, exp.Set):
            self._assign(tree, draft)
        elif isinstance(plan := self._plan(step, draft), Migration):
            if draft.schema.dialect == "mysql":  # its DDL ends a transaction
                self._commit()
            else:
                self._settle_deferred()
            self._keep(plan.run(draft))
        elif isinstance(plan, Change):
            result = plan.run(draft, wants_result)
            self._keep(draft)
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

    def _keep(self, draft: Draft) -> None:
        loose_ends, deferred = list(follow(draft)), list(self.now.deferred)
        for loose_end in loose_ends:
            deferral = loose_end.foreign.deferral
            waits = deferral == Deferral.AT_FIRST if self.defers_all is None else self.defers_all
            if self.marks and waits and deferral != Deferral.NEVER:
                deferred.append(loose_end)
            else:
                settle(loose_end, draft.schema, draft.rows)
        self.now = _Moment(draft.schema, draft.rows, deferred)

    def _control(self, tree: exp.Expr, statement: Statement) -> None:
        words = [tree.name.upper(), *tree.text("expression").upper().replace('"', "").split()]
        match tree, words:
            case exp.Transaction(), _:
                self.marks = self.marks or [("", self.now)]
            case exp.Commit(), _:
                self._commit()
            case exp.Rollback(), _ if name := tree.text("savepoint").upper():
                del self.marks[self._mark(name) + 1 :]
                self.now = self.marks[-1][1]
            case exp.Rollback(), _:
                self.now, self.marks, self.defers_all = self.marks[0][1] if self.marks else self.now, [], None
            case _, ["SAVEPOINT", name] if self.now.schema.dialect != dialects.NATIVE:
                if not self.marks and self.now.schema.dialect == "postgres":
                    raise invalid("SAVEPOINT works only inside a transaction. Start one with BEGIN.")
                self.marks.append((name, self.now))
            case _, ["RELEASE", *_, name]:
                del self.marks[self._mark(name) :]
            case _, ["SET", "CONSTRAINTS", *_, when]:
                self.defers_all = when == "DEFERRED" if self.marks else None
                if when != "DEFERRED":
                    self._settle_deferred()
            case _:
                raise _refusal(statement, self.now.schema.dialect)

    def _mark(self, name: str) -> int:
        places = [place for place, (own, _) in enumerate(self.marks) if own == name]
        if not places:
            raise invalid(f'There is no savepoint "{name.lower()}".')
        return places[-1]

    def _commit(self) -> None:
        self._settle_deferred()
        self.marks, self.defers_all = [], None

    def _settle_deferred(self) -> None:
        for loose_end in self.now.deferred:
            settle(loose_end, self.now.schema, self.now.rows)
        self.now = self.now._replace(deferred=())

    def _truncate(self, tree: exp.TruncateTable) -> None:
        schema = self.now.schema
        if schema.dialect == "sqlite":
            raise invalid("SQLite has no TRUNCATE. Use DELETE.")
        tables = [existing(reference, schema) for reference in tree.expressions]
        for table in tables:
            for child, _ in schema.children(table):
                if child in tables:
                    continue
                if tree.text("option").upper() == "CASCADE":
                    tables.append(child)
                else:
                    raise invalid(f'"{table.key}" cannot be truncated, since "{child.key}" refers to it.')
        if tree.text("identity").upper() == "RESTART" or schema.dialect == "mysql":
            own = [c.counter for table in tables for c in table.stored if c.counter and c.is_identity]
            self.counters.values |= {counter.name: counter.start for counter in own}
        self.now = self.now._replace(rows=self.now.rows | {table.key: [] for table in tables})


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
