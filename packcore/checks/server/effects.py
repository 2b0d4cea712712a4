"""A dml or ddl task on the server: what the answer leaves there, beside what the reference does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from packcore.checks.diff import diff
from packcore.checks.effects.comparing import over_variants, terms_of
from packcore.checks.effects.contents import Standard, standard_of, table_diffs
from packcore.checks.effects.exercise import Shortfall, does_nothing
from packcore.checks.effects.explaining import shown
from packcore.checks.effects.snapshot import Snapshot, snapshot_of
from packcore.checks.effects.structure import differences
from packcore.checks.exam import Exam
from packcore.checks.finding import Finding
from packcore.checks.normalize import normal_row
from packcore.checks.selects.mismatch import Mismatch
from packcore.checks.server.datasets import Dataset, datasets_of
from packcore.checks.server.selects import Expectation, compared, failure, outcome_of
from packcore.engine.bench import bench
from packcore.engine.inserts import inserts_of
from packcore.engine.result import Result
from packcore.engine.sandbox import DataError
from packcore.engine.schema import Schema
from packcore.engine.server import session
from packcore.engine.server.catalog import Reader, unreadable, without_views
from packcore.engine.server.room import Room
from packcore.engine.server.statements import Purpose, RawStatement, statements_of
from packcore.engine.server.tenant import Tenant, holding, search_path
from packcore.engine.session import State
from packcore.pack.materialization import SWEEP, Check, Variant
from packcore.verdict import Rejected, Verdict


class _Goal(NamedTuple):
    dataset: Dataset
    start: State
    end: State
    standard: Standard
    views: dict[str, Result]


class EffectHearing:
    def __init__(self, exam: Exam, tenant: Tenant) -> None:
        self.exam, self.schema, self.made = exam, tenant.schema, exam.generated.materialization
        params, self.form = terms_of(exam)
        self.listed = params.tables or ()
        self.bench = bench(self.schema, exam.limits, 1)
        self.setup = statements_of(self.made.setup_sql or "", exam.domain.now)
        self.reference = statements_of(self.made.solution_sql, exam.domain.now)
        named = [variant for variant in self.made.variants if variant.kind != SWEEP]
        try:
            with tenant.visit() as room:
                self.reader = Reader(exam.domain, room)
                self.goals = {variant.id: self._goal(variant, room) for variant in named}
                self.sample = self.goals[self.made.sample.id]
                self.sweeps = {v.id: self._sweep(v, room) for v in self.made.variants if v.kind == SWEEP}
        except Rejected as rejected:
            lead = "" if rejected.verdict == Verdict.INTERNAL else "The reference does not run on the server. "
            raise Rejected(Verdict.INTERNAL, lead + rejected.message) from rejected
        self.disagreement = next((found for variant in named for found in self._disagreements(variant)), None)

    def finding(self, answer: Sequence[RawStatement], check: Check, room: Room) -> Finding:
        if all(statement.purpose in (Purpose.IDLE, Purpose.CONTROL) for statement in answer):
            raise does_nothing()

        def fault_on(variant: Variant) -> Finding | None:
            fault = self._tried(answer, self.goals.get(variant.id, self.sample), room)
            return fault or (self._swept(answer, variant, room) if variant.kind == SWEEP else None)

        return over_variants(check, self.exam, fault_on)

    def _tried(self, answer: Sequence[RawStatement], goal: _Goal, room: Room) -> Finding | None:
        with holding(room, goal.dataset.loading, self.setup):
            try:
                _, left_open = session.run(answer, room)
                shortfall = self._shortfall(goal, room)._replace(left_open=left_open)
                if not shortfall.schema and not shortfall.tables:
                    return next(self._wrong_views(goal, room), None)
            except DataError as error:
                shortfall = Shortfall(error.message)
        inserts = inserts_of(goal.dataset.database, self.schema)
        return Finding(Verdict.FAILED, shortfall.message(goal.dataset.where), shown(inserts, goal.standard, shortfall))

    def _shortfall(self, goal: _Goal, room: Room) -> Shortfall:
        end, wanted = self.reader.state(goal.start, room), goal.end if self.made.kind == "ddl" else goal.start
        if end.schema is not wanted.schema:
            try:
                wrong = differences(self._snapshot(wanted.schema), end.schema, self.bench, self.made.kind == "dml")
            except Rejected as rejected:
                raise unreadable(rejected) from rejected
            if wrong:
                return Shortfall(schema=wrong)
        return Shortfall(tables=table_diffs(goal.standard, without_views(goal.start), without_views(end), self.bench))

    def _wrong_views(self, goal: _Goal, room: Room) -> Iterator[Finding]:
        for key, wanted in goal.views.items():
            given = room.select(_reading(key, goal.end.schema).text)
            if found := diff(wanted, given, self.form):
                dataset = goal.dataset._replace(where=f"{goal.dataset.where}, in {key}")
                yield failure(dataset, Mismatch(wanted, given, found), self.form, self.schema)

    def _swept(self, answer: Sequence[RawStatement], variant: Variant, room: Room) -> Finding | None:
        after = self.sample.end.schema
        with holding(room, self.sample.dataset.loading, [*self.setup, *answer, *_emptying(after)]):
            for key, expected in self.sweeps[variant.id].items():
                if (found := compared([_reading(key, after)], expected, self.form, after, room)).counterexample:
                    return found
        return None

    def _goal(self, variant: Variant, room: Room) -> _Goal:
        (dataset,) = datasets_of(variant, self.exam, self.schema)
        with holding(room, dataset.loading, self.setup):
            start = self.reader.state(State.of(self.schema, dataset.database), room)
            session.run(self.reference, room)
            end = self.reader.state(start, room)
            keys = end.schema.views if self.made.kind == "ddl" else ()
            views = {key: room.select(_reading(key, end.schema).text) for key in keys}
        standard = standard_of(without_views(start), without_views(end), self.listed, self.form.precision, self.bench)
        return _Goal(dataset, start, end, standard, views)

    def _sweep(self, variant: Variant, room: Room) -> dict[str, list[Expectation]]:
        """By view. Its databases are of the schema that the reference leaves."""
        after = self.sample.end.schema
        datasets = list(datasets_of(variant, self.exam, after))
        with holding(room, self.sample.dataset.loading, [*self.setup, *self.reference, *_emptying(after)]):
            found = {key: [(p, outcome_of([_reading(key, after)], p, room)) for p in datasets] for key in after.views}
        return {
            key: [(dataset, rows) for dataset, rows in own if isinstance(rows, Result)] for key, own in found.items()
        }

    def _snapshot(self, schema: Schema) -> Snapshot:
        """The server gives every column of a view a name, but only those that the reference gives are asked for."""
        snapshot, recorded = snapshot_of(schema, self.bench), self.made.expected[self.made.sample.id].schema_snapshot
        asked = Snapshot.model_validate(recorded).views if recorded else {}
        return snapshot.model_copy(update={"views": {key: asked.get(key, own) for key, own in snapshot.views.items()}})

    def _disagreements(self, variant: Variant) -> Iterator[str]:
        goal = self.goals[variant.id]
        for key, rows in (self.made.expected[variant.id].table_state_rows or {}).items():
            recorded = Counter(normal_row(row, self.form.precision) for row in rows)
            if not goal.standard.numbered and recorded != Counter(goal.standard.rows.get(key, recorded)):
                yield f"On {goal.dataset.where}, on PostgreSQL, the reference leaves other rows in {key}."


def _reading(key: str, schema: Schema) -> RawStatement:
    return RawStatement(f"TABLE {schema.views[key].reference.sql('postgres')}", Purpose.QUERY)


def _emptying(schema: Schema) -> list[RawStatement]:
    """Makes ready for other rows, whatever search path a script has left."""
    names = ", ".join(table.reference.sql("postgres") for table in schema.tables.values())
    return [
        RawStatement(search_path(schema), Purpose.DEFINITION),
        RawStatement(f"TRUNCATE {names} CASCADE", Purpose.WRITE),
    ]
