"""Chooses the few databases that a script is graded on. Each costs every answer a run, so each must earn its place."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from sqlglot import exp

from packcore.checks.effects.exercise import Goal
from packcore.engine.bench import Bench
from packcore.engine.ddl.lookup import mentioned
from packcore.engine.schema import Schema
from packcore.engine.session import Script
from packcore.engine.writes import WRITES
from packcore.materialize.effects.scripts import Scripts, author_bench
from packcore.materialize.mutants import mutants
from packcore.pack.materialization import Negative
from packcore.pack.sweep import Database
from packcore.verdict import Rejected

_MOST_VARIANTS = 14
_FEWEST_TRIED = 60
_NUDGE = Decimal("0.000000001")


@dataclass(frozen=True, eq=False)
class Case:
    database: Database
    goal: Goal
    is_fruitful: bool
    """Whether the reference has anything to do on it."""

    @property
    def size(self) -> int:
        return sum(map(len, self.database.values()))


class Chooser:
    def __init__(self, scripts: Scripts) -> None:
        self.scripts, self.exercise = scripts, scripts.exercise
        self.bench: Bench = author_bench(self.exercise.schema)
        self.dropped: Counter[str] = Counter()
        """How many legal databases were given up, by reason."""
        self._alts = {f'the alt "{label}"': script for label, script in scripts.alts.items()}
        self._idle = Script("", self.exercise.schema.dialect)

    @cached_property
    def mutants(self) -> list[Negative]:
        found = {
            mutant.label: self._with({id(step.statement): mutant.tree})
            for step in self.scripts.reference.steps
            if _writes_rows(step.tree)
            for mutant in mutants(step.tree, self.scripts.schema)
        }
        return [Negative(label=label, sql=sql) for label, sql in found.items()]

    def case(self, database: Database, generated: bool = True) -> Case | str:
        """A generated database is also given up when the reference rounds a half on it. The author's never is."""
        rivals = self._alts | (self._rounding_twins if generated else {})
        goal = self.exercise.fair_goal(self.scripts.reference, rivals, database, self.bench)
        if isinstance(goal, str):
            return goal
        return Case(
            database, goal, bool(database) and self.exercise.shortfall(self._idle, goal, self.bench) is not None
        )

    def chosen(self, databases: Iterable[Database], wanted: int) -> list[Case]:
        """First those that between them fail every negative; then, up to `wanted`, those richest in telling values."""
        alive = [*self.scripts.wrongs.values(), *self._mutant_scripts()]
        cases, killers = list[Case](), list[Case]()
        for database in databases:
            case = self.case(database)
            if isinstance(case, str):
                self.dropped[case] += 1
                continue
            cases.append(case)
            left = [script for script in alive if self._survives(script, case)]
            killers += [case] if len(left) < len(alive) else []
            alive = left
            if not alive and sum(case.is_fruitful for case in cases) >= min(_FEWEST_TRIED, 6 * wanted):
                break
        chosen = self._covering(killers)
        return chosen + _richest(
            [case for case in cases if case not in chosen], chosen, wanted - len(chosen), self._names
        )

    def _covering(self, killers: list[Case]) -> list[Case]:
        """An early killer is often made needless by later ones."""
        negatives = [*self.scripts.wrongs.values(), *self._mutant_scripts()]
        kills = {
            case: {n for n, script in enumerate(negatives) if not self._survives(script, case)} for case in killers
        }
        authors, chosen = set(range(len(self.scripts.wrongs))), list[Case]()
        alive = set[int]().union(*kills.values())
        while alive and (len(chosen) < _MOST_VARIANTS or alive & authors):
            best = max(kills, key=lambda case: (len(kills[case] & alive & authors), len(kills[case] & alive)))
            chosen.append(best)
            alive -= kills[best]
        return chosen

    def _survives(self, script: Script, case: Case) -> bool:
        with suppress(Rejected):
            return self.exercise.shortfall(script, case.goal, self.bench) is None
        return False

    def _mutant_scripts(self) -> Iterator[Script]:
        for negative in self.mutants:
            with suppress(Rejected):
                yield Script(negative.sql, self.exercise.schema.dialect)

    @cached_property
    def _names(self) -> set[str]:
        return mentioned(*self.scripts.reference.written)

    @cached_property
    def _rounding_twins(self) -> dict[str, Script]:
        """The reference with all that it rounds moved by a hair, as floating point might."""
        twins = {}
        for way, factor in (("up", 1 + _NUDGE), ("down", 1 - _NUDGE)):
            steps = [step for step in self.scripts.reference.steps if _writes_rows(step.tree)]
            trees = {id(step.statement): _nudged(step.tree, factor) for step in steps if step.tree.find(exp.Round)}
            if trees:
                twins[f"rounding a half {way}"] = Script(self._with(trees), self.exercise.schema.dialect)
        return twins

    def _with(self, trees: dict[int, exp.Expr]) -> str:
        """The reference, with other trees for some of its statements."""
        statements = {id(step.statement): step.statement.text for step in self.scripts.reference.steps}
        return ";\n".join(
            (statements | {key: tree.sql(self.exercise.schema.dialect) for key, tree in trees.items()}).values()
        )


def _writes_rows(tree: exp.Expr) -> bool:
    return bool(tree.find(*WRITES) or (isinstance(tree, exp.Create) and tree.kind == "TABLE" and tree.expression))


def _nudged(tree: exp.Expr, factor: Decimal) -> exp.Expr:
    tree = tree.copy()
    for call in tree.find_all(exp.Round):
        call.set("this", exp.paren(call.this) * exp.Literal.number(str(factor)))
    return tree


def _richest(cases: Sequence[Case], chosen: Sequence[Case], count: int, names: set[str]) -> list[Case]:
    """Values that keep turning up are those that the generator aims at: NULL, the literals, and their neighbours."""
    values = {case: _values(case, names) for case in (*cases, *chosen)}
    times = Counter(value for own in values.values() for value in own)
    seen = set[object]().union(*(values[case] for case in chosen))
    left, richest = list(cases), list[Case]()
    while left and len(richest) < count:
        best = max(left, key=lambda c: (c.is_fruitful, sum(times[value] for value in values[c] - seen), c.size))
        left.remove(best)
        richest.append(best)
        seen |= values[best]
    return richest


def _values(case: Case, names: set[str]) -> set[object]:
    schema: Schema = case.goal.start.schema
    return {
        (key, column.name, row[position])
        for key, rows in case.goal.start.rows.items()
        for position, column in enumerate(schema.tables[key].stored)
        if column.name in names
        for row in rows
    }
