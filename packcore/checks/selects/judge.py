"""Applies a task's checks to one answer after another. It lives in a worker, and keeps the task's data loaded."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from packcore.checks.constructs import breaches
from packcore.checks.exam import Exam
from packcore.checks.finding import Counterexample, Finding, Findings
from packcore.checks.marking import Request
from packcore.checks.normalize import Form
from packcore.checks.selects.admission import Admission
from packcore.checks.selects.behaviour import Observer
from packcore.checks.selects.cardinality import wrong_count
from packcore.checks.selects.columns import wrong_columns
from packcore.checks.selects.counterexamples import Shrinker, counterexample
from packcore.checks.selects.fairness import Question
from packcore.checks.selects.ranked import Ranked
from packcore.checks.selects.trials import Answer, Failure, ManyDatabases, OneDatabase, Recorded, Trial, recorded_result
from packcore.engine import watchdog
from packcore.engine.batch import Batch, scratch
from packcore.engine.ddl import schema_of
from packcore.engine.inserts import inserts_of
from packcore.engine.loading import loaded, rows_of
from packcore.engine.query import Query, prepare
from packcore.engine.ranking import is_ordered
from packcore.engine.result import Result
from packcore.engine.sandbox import Sandbox
from packcore.pack.materialization import SWEEP, TARGETED, Check, Expected, Params, Variant
from packcore.pack.mistakes import hint_of
from packcore.pack.sweep import Database, unpack_sweep
from packcore.verdict import Rejected, Verdict

_PASSED = Finding(Verdict.PASSED)
_QUERIES_REMEMBERED = 2048


def form_of(params: Params, reference: Query | None) -> Form:
    ordered = reference is not None and is_ordered(reference) if params.ordered is None else params.ordered
    return Form(ordered, Form.precision if params.precision is None else params.precision)


class Judge:
    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        self.materialization = exam.generated.materialization
        self.schema = schema_of(exam.domain)
        self.sample = self._loaded(self.materialization.sample)
        sql = self.materialization.solution_sql
        self.reference = prepare(sql, self.schema) if sql else None
        recorded = self._recorded(self.materialization.sample)
        self.shape = self.sample.run(self.reference) if self.reference else recorded_result(recorded)
        # Texts that differ in layout, letter case, comments or aliases are one query once they are translated.
        self._found_in: Callable[[str], Findings] = lru_cache(_QUERIES_REMEMBERED)(lambda sql: {})
        self._admission = Admission(self.sample)
        self._shrinkers: dict[Form, Shrinker] = {}
        self._trials = {check.name: list(self._trials_of(check)) for check in exam.checks if check.compares_results}

    def work_ahead(self, requests: Sequence[Request]) -> None:
        self._admission.work_ahead((request.text for request in requests), lambda query: not self._found_in(query.sql))

    def findings(self, request: Request, plain_only: bool) -> Findings:
        """Each check's finding is the same whichever others are asked for with it."""
        limits = self.exam.limits
        checks = [check for check in self.exam.checks if check.name in request.checks]
        with watchdog.cpu_limit(limits.total_cpu_seconds), watchdog.memory_limit(limits.memory_mb):
            try:
                query = self._admission.query(request.text)
                found = {} if request.explain or plain_only else self._found_in(query.sql)
                if due := [check for check in checks if check.name not in found or check.type == "sql_constraints"]:
                    answer = self._admission.answer(query, plain_only)
                    found |= {check.name: self._finding(answer, check, request.explain) for check in due}
            except Rejected as rejected:
                return request.found(rejected.verdict, rejected.message)
        return {check.name: found[check.name] for check in checks}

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
            case "cardinality", Result(rows=rows) if self.reference and len(rows) == len(self.shape.rows):
                return None  # Another generator's sample may give the reference itself a count that the task rules out.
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
                message = failure.mismatch.message(failure.where)
                return Finding(Verdict.FAILED, message, self._explained(answer, check, failure) if explain else None)
        return _PASSED

    def _explained(self, answer: Answer, check: Check, failure: Failure) -> Counterexample:
        form, database, found, hint = self._form(check), failure.database(), failure.mismatch, ""
        if self.reference:
            if form not in self._shrinkers:
                self._shrinkers[form] = Shrinker(self._question(self.reference, form), self.exam.domain)
            if answer.plain_only:
                database, found = self._shrinkers[form].smallest(answer.query, database, found)
            else:
                observed = self._observed(answer.query, answer.shape)
                kind = failure.where, self.observer.key(observed)
                database, found = self._shrinkers[form].shared(kind, answer.query, database, found)
                hint = hint_of(like) if (like := self.observer.likeness(observed)) else ""
        return counterexample(inserts_of(database, self.schema), found, form, hint)

    def _question(self, reference: Query, form: Form) -> Question:
        alts = {label: Ranked(*self._shaped(sql), form) for label, sql in self.materialization.alts.items()}
        cardinality = next((c.params.cardinality for c in self.exam.checks if c.type == "cardinality"), None)
        return Question(self.schema, Ranked(reference, self.shape, form), alts, cardinality, self.exam.limits)

    @property
    def trials(self) -> list[Trial]:
        return [trial for trials in self._trials.values() for trial in trials]

    @cached_property
    def observer(self) -> Observer:
        """Watches queries on the sweep, or on the named variants if there is none."""
        batches = [trial.batch for trial in self.trials if isinstance(trial, ManyDatabases)]
        named = (self._loaded(variant).dump() for variant in self.materialization.variants if variant.kind != SWEEP)
        negatives = []
        for negative in self.materialization.negatives:
            with suppress(Rejected):
                negatives.append((negative, self.observed(negative.sql)))
        return Observer(batches[0] if batches else Batch(list(named), self.schema, self.exam.limits), negatives)

    def observed(self, text: str) -> Ranked:
        """A query as the `observer` takes it."""
        return self._observed(*self._shaped(text))

    def _observed(self, query: Query, shape: Result) -> Ranked:
        forms = (self._form(check) for check in self.exam.checks if check.compares_results)
        return Ranked(query, shape, next(forms, Form()))

    def _shaped(self, text: str) -> tuple[Query, Result]:
        query = prepare(text, self.schema)
        return query, self.sample.shape(query.sql)

    def _trials_of(self, check: Check) -> Iterator[Trial]:
        form, variants = self._form(check), self.materialization.variants_of(check)
        place_of = self.materialization.place_of
        if self.reference is None:
            yield from (Recorded(place_of(v), self._loaded(v), self._recorded(v), form) for v in variants)
            return
        reference = Ranked(self.reference, self.shape, form)
        has_sweep = any(variant.kind == SWEEP for variant in variants)
        tiny: dict[str, Database] = {}
        for variant in variants:
            source = self.exam.generated.data[variant.id]
            if variant.kind == SWEEP:
                databases = enumerate(unpack_sweep(source.data), start=1)
                tiny |= {f"database {number} of the {variant.id}": database for number, database in databases}
            elif variant.kind == TARGETED and has_sweep:
                tiny[place_of(variant)] = rows_of(source.text, scratch(self.schema, self.exam.limits))
            elif variant is self.materialization.sample:
                yield OneDatabase(place_of(variant), self.sample, reference)
            else:
                yield OneDatabase(place_of(variant), self._loaded(variant), reference)
        if tiny:
            yield ManyDatabases(list(tiny), Batch(list(tiny.values()), self.schema, self.exam.limits), reference)

    def _form(self, check: Check) -> Form:
        return form_of(check.params, self.reference)

    def _recorded(self, variant: Variant) -> Expected:
        return self.materialization.expected.get(variant.id, Expected())

    def _loaded(self, variant: Variant) -> Sandbox:
        return loaded(self.exam.generated.data[variant.id].text, self.schema, self.exam.limits)
