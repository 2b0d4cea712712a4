"""Applies a dml or ddl task's checks to one answer after another, in a worker."""

from contextlib import suppress
from functools import cached_property

from packcore.checks.constructs import breaches
from packcore.checks.effects.comparing import over_variants, terms_of
from packcore.checks.effects.exercise import Exercise, Shortfall, Venue, does_nothing
from packcore.checks.effects.explaining import Explainer
from packcore.checks.effects.interpretations import as_served, interpretations
from packcore.checks.effects.recording import recorded_goal
from packcore.checks.effects.views import ViewSweep, new_views
from packcore.checks.exam import Exam
from packcore.checks.finding import Finding, Findings
from packcore.checks.marking import Request
from packcore.checks.selects.counterexamples import counterexample
from packcore.engine import watchdog
from packcore.engine.batch import scratch
from packcore.engine.bench import bench
from packcore.engine.ddl import schema_of
from packcore.engine.inserts import inserts_of
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.loading import rows_of
from packcore.engine.session import Script
from packcore.pack.materialization import SWEEP, Check, Expected, Variant
from packcore.pack.sweep import unpack_sweep
from packcore.verdict import Rejected, Verdict

_SEALED_BENCHES = 15


class EffectJudge:
    def __init__(self, exam: Exam, reference: Script | None = None) -> None:
        self.exam, self.materialization = exam, exam.generated.materialization
        self.schema = schema_of(exam.domain)
        self.params, self.form = terms_of(exam)
        setup, listed = self._script(self.materialization.setup_sql), self.params.tables or ()
        self.exercise = Exercise(self.materialization.kind, self.schema, setup, listed, self.form.precision)
        self.reference = reference or self._script(self.materialization.solution_sql)
        named = [variant for variant in self.materialization.variants if variant.kind != SWEEP]
        self.venues = {variant.id: self._venue(variant, number) for number, variant in enumerate(named)}
        self.sample = self.venues[self.materialization.sample.id]
        self.sweeps = {v.id: self._sweep(v) for v in self.materialization.variants if v.kind == SWEEP}

    def findings(self, request: Request, plain_only: bool) -> Findings:
        """Each check's finding is the same whichever others are asked for with it."""
        found = self._findings(request, plain_only)
        if any(finding.verdict != Verdict.PASSED for finding in found.values()) and self._served:
            second = self._served._findings(request, plain_only)
            found |= {name: one for name, one in second.items() if one.verdict == Verdict.PASSED}
        return found

    @cached_property
    def _served(self) -> "EffectJudge | None":
        """A judge by the reference as a server reads it, if that is not as it was recorded."""
        text = self.materialization.solution_sql or ""
        for reference in as_served(self.reference, text, self.schema.dialect) if self.reference else ():
            with suppress(Rejected):
                return EffectJudge(self.exam, reference)
        return None

    def _findings(self, request: Request, plain_only: bool) -> Findings:
        limits = self.exam.limits
        with watchdog.cpu_limit(limits.total_cpu_seconds), watchdog.memory_limit(limits.memory_mb):
            try:
                answer, on_sample = self._admitted(request.text)
            except Rejected as rejected:
                return request.found(rejected.verdict, rejected.message)
            return {
                check.name: self._finding(answer, on_sample, check, request.explain, plain_only)
                for check in self.exam.checks
                if check.name in request.checks
            }

    def _admitted(self, text: str) -> tuple[Script, Shortfall | None]:
        """The answer in the interpretation that does best on the sample, and what it gets wrong there."""
        with watchdog.cpu_limit(self.exam.limits.cpu_seconds):
            scripts = interpretations(text, self.sample.goal.start.schema, self.reference, self.exam.limits)
        if not scripts[0].steps:
            raise does_nothing()
        failures, refusal = [], None
        for script in scripts:
            try:
                if not (shortfall := self._shortfall(script, self.sample)):
                    return script, None
                failures.append((script, shortfall))
            except Rejected as rejected:
                refusal = rejected if script is scripts[0] else refusal
        if refusal:
            raise refusal
        return min(failures, key=lambda pair: (bool(pair[1].error), len(pair[1].schema), len(pair[1].tables)))

    def _finding(
        self, answer: Script, on_sample: Shortfall | None, check: Check, explain: bool, plain: bool
    ) -> Finding:
        if check.type == "sql_constraints":
            problem = " ".join(breaches(answer.written, check.params, self.schema))
            return Finding(Verdict.FAILED if problem else Verdict.PASSED, problem)

        def fault_on(variant: Variant) -> Finding | None:
            try:
                # Views are swept only if the answer has run and made the right schema.
                if variant.kind == SWEEP and (not on_sample or on_sample.tables):
                    return self._swept(answer, variant, explain, plain)
                venue = self.venues.get(variant.id, self.sample)
                shortfall = on_sample if venue is self.sample else self._shortfall(answer, venue)
                return shortfall and self._failed(answer, venue, shortfall, explain)
            except Rejected as rejected:
                return Finding(rejected.verdict, rejected.message)

        return over_variants(check, self.exam, fault_on)

    def _shortfall(self, script: Script, venue: Venue) -> Shortfall | None:
        return self.exercise.shortfall(script, venue.goal, venue.bench)

    def _failed(self, answer: Script, venue: Venue, shortfall: Shortfall, explain: bool) -> Finding:
        shown = self._explainer.counterexample(answer, venue, shortfall) if explain else None
        return Finding(Verdict.FAILED, shortfall.message(venue.where), shown)

    def _swept(self, answer: Script, variant: Variant, explain: bool, plain_only: bool) -> Finding | None:
        sweep = self.sweeps[variant.id]
        own = answer.run(self.sample.goal.start, self.sample.bench).state.schema
        found = sweep and sweep.first_mismatch(own, plain_only)
        if not sweep or not found:
            return None
        key, number, mismatch = found
        message = mismatch.message(f"database {number + 1} of the sweep, in {key}")
        if not explain:
            return Finding(Verdict.FAILED, message)
        inserts = inserts_of(sweep.batch.databases[number], sweep.batch.schema)
        return Finding(Verdict.FAILED, message, counterexample(inserts, mismatch, sweep.form))

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.exam, self.exercise, self.reference, list(self.venues.values()))

    def _venue(self, variant: Variant, number: int) -> Venue:
        """The sample has a bench to itself, so a run whose outcome a student sees shares nothing with a sealed one."""
        is_sample = variant is self.materialization.sample
        own = bench(self.schema, self.exam.limits, 0 if is_sample else 1 + number % _SEALED_BENCHES)
        database = rows_of(self.exam.generated.data[variant.id].text, scratch(self.schema, AUTHOR_LIMITS))
        if self.reference:
            goal = self.exercise.goal(self.reference, database, own)
        else:
            recorded = self.materialization.expected.get(variant.id, Expected())
            goal = recorded_goal(recorded, self.params, self.exercise, database, own)
        return Venue(self.materialization.place_of(variant), database, goal, own)

    def _sweep(self, variant: Variant) -> ViewSweep | None:
        if self.reference is None:
            return None
        start = self.sample.goal.start
        after = self.reference.run(start, self.sample.bench).state.schema
        databases = unpack_sweep(self.exam.generated.data[variant.id].data)
        return ViewSweep(new_views(start.schema, after), databases, after, self.form, self.exam.limits)

    def _script(self, text: str | None) -> Script | None:
        return Script(text, self.schema.dialect) if text else None
