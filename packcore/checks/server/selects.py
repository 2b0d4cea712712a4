"""A select task on the server: the answer beside the reference, on one database after another."""

import re
from collections.abc import Iterable, Iterator, Sequence

from packcore.checks.diff import diff
from packcore.checks.exam import Exam
from packcore.checks.finding import Finding
from packcore.checks.normalize import Form
from packcore.checks.selects.cardinality import wrong_count
from packcore.checks.selects.columns import wrong_columns
from packcore.checks.selects.counterexamples import counterexample
from packcore.checks.selects.judge import form_of
from packcore.checks.selects.mismatch import Mismatch
from packcore.checks.selects.ranked import Ranked
from packcore.checks.server.datasets import Dataset, datasets_of
from packcore.engine.batch import Batch, scratch
from packcore.engine.inserts import inserts_of
from packcore.engine.query import prepare
from packcore.engine.result import Result
from packcore.engine.sandbox import DataError, Outcome
from packcore.engine.schema import Schema
from packcore.engine.server.room import Room
from packcore.engine.server.statements import Purpose, RawStatement, statements_of
from packcore.engine.server.tenant import Tenant, holding
from packcore.pack.materialization import Check, Params, Variant
from packcore.verdict import Rejected, Verdict

Expectation = tuple[Dataset, Result]

_CHANGE = re.compile(r"(?i)INSERT|UPDATE|DELETE|MERGE|TRUNCATE")


class SelectHearing:
    def __init__(self, exam: Exam, tenant: Tenant) -> None:
        self.exam, self.schema, self.made = exam, tenant.schema, exam.generated.materialization
        self.reference = prepare(self.made.solution_sql, self.schema)
        self.disagreement: str | None = None
        with tenant.visit() as room:
            self.expected = {variant.id: list(self._expected(variant, room)) for variant in self.made.variants}
        if not self.expected[self.made.sample.id]:
            raise Rejected(Verdict.INTERNAL, f"{self.disagreement} Mend the reference.")

    def finding(self, answer: Sequence[RawStatement], check: Check, room: Room) -> Finding:
        if check.compares_results:
            expected = (one for variant in self.made.variants_of(check) for one in self.expected[variant.id])
            return compared(answer, expected, form_of(check.params, self.reference), self.schema, room)
        ((sample, wanted),) = self.expected[self.made.sample.id]
        given = outcome_of(answer, sample, room)
        if isinstance(given, Rejected):
            problem: str | None = f"On the sample, it raises an error: {given}"
        elif check.type == "schema":
            problem = wrong_columns(given.columns, len(wanted.columns), check.params.columns)
        else:
            problem = wrong_count(len(given.rows), check.params.cardinality)
        return Finding(Verdict.FAILED, problem) if problem else Finding(Verdict.PASSED)

    def _expected(self, variant: Variant, room: Room) -> Iterator[Expectation]:
        """The server's rows, with the embedded engine's word on which of them tie."""
        datasets = list(datasets_of(variant, self.exam, self.schema))
        batch = Batch([dataset.database for dataset in datasets], self.schema, self.exam.limits)
        params = next((check.params for check in self.exam.checks if check.compares_results), Params())
        shape = scratch(self.schema, self.exam.limits).shape(self.reference.sql)
        embedded = Ranked(self.reference, shape, form_of(params, self.reference))
        statements = statements_of(self.made.solution_sql, self.exam.domain.now)
        for number, (dataset, ours) in enumerate(zip(datasets, embedded.outcomes(batch), strict=True)):
            try:
                real = outcome_of(statements, dataset, room)
            except Rejected as rejected:
                raise Rejected(Verdict.INTERNAL, f"The reference does not run on the server. {rejected}") from rejected
            if _difference(ours, real, embedded.form):
                ours = embedded.plain(batch, number)
                if found := _difference(ours, real, embedded.form):
                    self.disagreement = self.disagreement or f"On {dataset.where}, on PostgreSQL, {found}."
            if isinstance(real, Result):
                ranks = ours.ranks if isinstance(ours, Result) and len(ours.rows) == len(real.rows) else None
                yield dataset, real._replace(ranks=ranks)


def compared(
    answer: Sequence[RawStatement], expected: Iterable[Expectation], form: Form, schema: Schema, room: Room
) -> Finding:
    for dataset, wanted in expected:
        given = outcome_of(answer, dataset, room)
        found = diff(wanted, given, form) if isinstance(given, Result) else None
        if found or isinstance(given, Rejected):
            return failure(dataset, Mismatch(wanted, given, found), form, schema)
    return Finding(Verdict.PASSED)


def failure(dataset: Dataset, mismatch: Mismatch, form: Form, schema: Schema) -> Finding:
    shown = counterexample(inserts_of(dataset.database, schema), mismatch, form)
    return Finding(Verdict.FAILED, mismatch.message(dataset.where), shown)


def outcome_of(statements: Sequence[RawStatement], dataset: Dataset, room: Room) -> Outcome:
    """The one query's. Views and the like that come with it are made first."""
    queries = [statement.text for statement in statements if statement.purpose == Purpose.QUERY]
    writes = [statement.text for statement in statements if statement.purpose == Purpose.WRITE]
    may_be_scratch_work = any(statement.purpose == Purpose.DEFINITION for statement in statements)
    if queries and writes and (may_be_scratch_work or not any(map(_CHANGE.match, writes))):
        raise Rejected(Verdict.UNSUPPORTED, f'packcore cannot run "{writes[0][:40]}" along with a query.')
    if not queries or writes:
        raise Rejected(Verdict.ERROR, "This task takes a SELECT query, and one that changes nothing.")
    if len(queries) > 1:
        raise Rejected(Verdict.UNSUPPORTED, f"It holds {len(queries)} queries, and which one is the answer is unclear.")
    with holding(room, dataset.loading):
        try:
            for statement in statements:
                if statement.purpose == Purpose.DEFINITION:
                    room.send(statement.text)
            return room.select(queries[0])
        except DataError as error:
            return error


def _difference(ours: Outcome, real: Outcome, form: Form) -> str | None:
    if isinstance(ours, Rejected):
        return None
    if isinstance(real, Rejected):
        return f"the reference raises an error: {real}"
    return f"the reference gives another result: {found}" if (found := diff(ours, real, form)) else None
