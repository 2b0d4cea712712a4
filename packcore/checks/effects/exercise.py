"""What a dml or ddl task asks, and whether a script does it on one database."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from packcore.checks.effects.changes import Difference, TableDiff
from packcore.checks.effects.contents import Standard, standard_of, table_diffs
from packcore.checks.effects.snapshot import Snapshot, snapshot_of
from packcore.checks.effects.structure import differences
from packcore.engine.bench import Bench
from packcore.engine.sandbox import DataError
from packcore.engine.schema import Schema
from packcore.engine.session import Script, State
from packcore.pack.sweep import Database
from packcore.pack.tasks import Kind
from packcore.verdict import Rejected, Verdict

_DIFFERENCES_TOLD = 5


def does_nothing() -> Rejected:
    return Rejected(Verdict.ERROR, "There is no statement in it that does anything.")


class Shortfall(NamedTuple):
    """All that a script gets wrong on one database."""

    error: str = ""
    schema: Sequence[Difference] = ()
    tables: Sequence[TableDiff] = ()
    left_open: bool = False

    def message(self, where: str) -> str:
        """A schema is the same on every database, so a fault in it is told without one."""
        words = str(self) if self.schema else f"On {where}, {self}"
        return words.rstrip(".") + "."

    def __str__(self) -> str:
        if self.error:
            return f"it raises an error: {self.error}"
        told = [*map(str, self.schema), *map(str, self.tables)]
        more = f"; and {len(told) - _DIFFERENCES_TOLD} more" if told[_DIFFERENCES_TOLD:] else ""
        note = ". Its transaction is never committed, so it is rolled back" if self.left_open else ""
        return "; ".join(told[:_DIFFERENCES_TOLD]) + more + note


class Goal(NamedTuple):
    """Where a run starts on one database, and where it should end."""

    start: State
    standard: Standard
    snapshot: Snapshot


class Venue(NamedTuple):
    """A named variant, ready for answers to run on."""

    where: str
    database: Database
    goal: Goal
    bench: Bench


@dataclass
class Exercise:
    kind: Kind
    schema: Schema
    setup: Script | None
    listed: Collection[str]
    precision: int
    _snapshots: dict[Schema, Snapshot] = field(default_factory=dict, init=False)
    _judged: WeakKeyDictionary[Schema, list[Difference]] = field(default_factory=WeakKeyDictionary, init=False)

    def start(self, database: Database, bench: Bench) -> State:
        state = State.of(self.schema, database)
        return self.setup.run(state, bench).state if self.setup else state

    def goal(self, reference: Script, database: Database, bench: Bench) -> Goal:
        start = self.start(database, bench)
        end = reference.run(start, bench).state
        standard = standard_of(start, end, self.listed, self.precision, bench)
        return Goal(start, standard, self.snapshot(end.schema if self.kind == "ddl" else start.schema, bench))

    def fair_goal(
        self, reference: Script, rivals: Mapping[str, Script], database: Database, bench: Bench
    ) -> Goal | str:
        """The goal, or why the task has no one answer on this database. `rivals` are right too, by what they are."""
        try:
            goal = self.goal(reference, database, bench)
            backwards = self.start({key: rows[::-1] for key, rows in database.items()}, bench)
        except DataError as error:
            return f"the reference or the setup raises an error ({error.message.partition(': ')[0].rstrip('.')})"
        for label, rival in rivals.items():
            if self.shortfall(rival, goal, bench):
                return f"{label} disagrees with the reference"
        return "the reference depends on the order of rows" if self._missed(reference, goal, backwards, bench) else goal

    def shortfall(self, script: Script, goal: Goal, bench: Bench) -> Shortfall | None:
        return self._missed(script, goal, goal.start, bench)

    def snapshot(self, schema: Schema, bench: Bench) -> Snapshot:
        if schema not in self._snapshots:
            self._snapshots[schema] = snapshot_of(schema, bench)
        return self._snapshots[schema]

    def _missed(self, script: Script, goal: Goal, start: State, bench: Bench) -> Shortfall | None:
        try:
            end, _, left_open = script.run(start, bench)
            if self.kind == "ddl" or end.schema is not start.schema:
                # A script's schema is the same on every database, so it is judged once.
                if end.schema not in self._judged:
                    self._judged[end.schema] = differences(goal.snapshot, end.schema, bench, self.kind == "dml")
                if wrong := self._judged[end.schema]:
                    return Shortfall(schema=wrong, left_open=left_open)
            tables = table_diffs(goal.standard, goal.start, end, bench)
        except Rejected as rejected:
            if rejected.verdict != Verdict.FAILED:
                raise
            return Shortfall(rejected.message)
        return Shortfall(tables=tables, left_open=left_open) if tables else None
