"""Applies a task's checks to one answer after another. It lives in a worker, and keeps the task's data loaded."""

from collections.abc import Iterator

from packcore.checks.cardinality import wrong_count
from packcore.checks.columns import wrong_columns
from packcore.checks.constructs import breaches
from packcore.checks.exam import Exam
from packcore.checks.finding import Counterexample, Finding, Findings, Table
from packcore.checks.marking import Request
from packcore.checks.normalize import Form, normal_row
from packcore.checks.ranked import Ranked
from packcore.checks.trials import Answer, Failure, ManyDatabases, OneDatabase, Trial
from packcore.engine import watchdog
from packcore.engine.batch import Batch, scratch
from packcore.engine.ddl import schema_of
from packcore.engine.query import Query, prepare
from packcore.engine.ranking import is_ordered
from packcore.engine.result import Result
from packcore.engine.sandbox import Sandbox
from packcore.engine.script import loaded, rows_of
from packcore.pack.materialization import SWEEP, TARGETED, Check, Params, Variant
from packcore.pack.sweep import Database, unpack_sweep
from packcore.verdict import Rejected, Verdict

_PASSED = Finding(Verdict.PASSED)


def form_of(params: Params, reference: Query) -> Form:
    ordered = is_ordered(reference) if params.ordered is None else params.ordered
    return Form(ordered, Form.precision if params.precision is None else params.precision)


class Judge:
    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        self.materialization = exam.generated.materialization
        self.schema = schema_of(exam.domain)
        self.sample = self._loaded(self.materialization.sample)
        self.reference = prepare(self.materialization.solution_sql, self.schema)
        self.shape = self.sample.run(self.reference)
        self._trials = {check.name: list(self._trials_of(check)) for check in exam.checks if check.compares_results}

    def findings(self, request: Request, plain_only: bool) -> Findings:
        """Each check's finding is the same whichever others are asked for with it."""
        limits = self.exam.limits
        checks = [check for check in self.exam.checks if check.name in request.checks]
        with watchdog.cpu_limit(limits.total_cpu_seconds), watchdog.memory_limit(limits.memory_mb):
            try:
                answer = self._admitted(request.text, plain_only)
            except Rejected as rejected:
                return request.found(rejected.verdict, rejected.message)
            return {check.name: self._finding(answer, check, request.explain) for check in checks}

    def _admitted(self, text: str, plain_only: bool) -> Answer:
        with watchdog.cpu_limit(self.exam.limits.cpu_seconds):
            query = prepare(text, self.schema, self.exam.limits)
        outcome = self.sample.attempt(query)
        if isinstance(outcome, Rejected) and outcome.verdict != Verdict.FAILED:
            raise outcome
        shape = outcome if isinstance(outcome, Result) else self.sample.shape(query.sql)
        return Answer(query, self.sample, outcome, shape, plain_only)

    def _finding(self, answer: Answer, check: Check, explain: bool) -> Finding:
        try:
            if check.compares_results:
                return self._compared(answer, check, explain)
            problem = self._problem(answer, check)
        except Rejected as rejected:
            return Finding(rejected.verdict, rejected.message)
        return Finding(Verdict.FAILED, problem) if problem else _PASSED

    def _problem(self, answer: Answer, check: Check) -> str | None:
        match check.type, answer.on_sample:
            case "schema", _:
                return wrong_columns(answer.shape.columns, len(self.shape.columns), check.params.columns)
            case "cardinality", Result(rows=rows):
                return wrong_count(len(rows), check.params.cardinality)
            case "cardinality", error:
                return f"On the sample, it raises an error: {error}"
            case "sql_constraints", _:
                return " ".join(breaches(answer.query.written, check.params, self.schema))
        raise Rejected(Verdict.INTERNAL, f"A select task cannot have a {check.type} check. Mend its materialization.")

    def _compared(self, answer: Answer, check: Check, explain: bool) -> Finding:
        for trial in self._trials[check.name]:
            if failure := trial.failure(answer):
                message = f"On {failure.where}, {failure.mismatch}".rstrip(".") + "."
                shown = _counterexample(failure, form_of(check.params, self.reference)) if explain else None
                return Finding(Verdict.FAILED, message, shown)
        return _PASSED

    def _trials_of(self, check: Check) -> Iterator[Trial]:
        reference = Ranked(self.reference, self.shape, form_of(check.params, self.reference))
        variants = self.materialization.variants_of(check)
        has_sweep = any(variant.kind == SWEEP for variant in variants)
        tiny: dict[str, Database] = {}
        for variant in variants:
            source = self.exam.generated.data[variant.id]
            if variant.kind == SWEEP:
                databases = enumerate(unpack_sweep(source.data), start=1)
                tiny |= {f"database {number} of the {variant.id}": database for number, database in databases}
            elif variant.kind == TARGETED and has_sweep:
                tiny[f'the variant "{variant.id}"'] = rows_of(source.text, scratch(self.schema, self.exam.limits))
            elif variant is self.materialization.sample:
                yield OneDatabase("the sample", source.text, self.sample, reference)
            else:
                yield OneDatabase(f'the variant "{variant.id}"', source.text, self._loaded(variant), reference)
        if tiny:
            yield ManyDatabases(list(tiny), Batch(list(tiny.values()), self.schema, self.exam.limits), reference)

    def _loaded(self, variant: Variant) -> Sandbox:
        return loaded(self.exam.generated.data[variant.id].text, self.schema, self.exam.limits)


def _counterexample(failure: Failure, form: Form) -> Counterexample:
    def table(result: Result) -> Table:
        return Table(result.columns, tuple(normal_row(row, form.precision) for row in result.rows))

    expected, actual, diff = failure.mismatch
    shown = table(actual) if isinstance(actual, Result) else actual.message
    return Counterexample(failure.inserts(), table(expected), shown, diff)
