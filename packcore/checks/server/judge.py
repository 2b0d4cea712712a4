"""Gives a real server the last word on every check that the embedded engine does not pass."""

from collections.abc import Sequence
from functools import cached_property

from sqlglot import exp

from packcore.checks.constructs import breaches
from packcore.checks.exam import Exam
from packcore.checks.finding import Finding, Findings
from packcore.checks.marking import Judging, Request
from packcore.checks.server.effects import EffectHearing
from packcore.checks.server.selects import SelectHearing
from packcore.engine import watchdog
from packcore.engine.parsing import parse
from packcore.engine.query import require_allowed
from packcore.engine.server.room import TimedOut
from packcore.engine.server.statements import statements_of
from packcore.engine.server.tenant import Tenant
from packcore.pack.materialization import Check
from packcore.verdict import Rejected, Verdict


class ServerJudge:
    def __init__(self, exam: Exam, embedded: Judging, variable: str) -> None:
        self.is_select = exam.generated.materialization.kind == "select"
        self.exam, self.embedded = exam.prepared if self.is_select else exam, embedded
        self.tenant = Tenant(variable, self.exam.domain, exam.limits)

    @cached_property
    def hearing(self) -> SelectHearing | EffectHearing:
        """Making it runs the reference on the server, on every database."""
        return (SelectHearing if self.is_select else EffectHearing)(self.exam, self.tenant)

    def findings(self, request: Request, plain_only: bool) -> Findings:
        try:
            # Where the two disagree about the reference itself, an embedded pass is worth nothing either.
            is_trusted = self.hearing.disagreement is None
        except Rejected as rejected:
            return request.found(Verdict.INTERNAL, rejected.message)
        found = self.embedded.findings(request, plain_only)
        for check in self.exam.checks:
            if check.name in found and (found[check.name].verdict != Verdict.PASSED or not is_trusted):
                found[check.name] = self._appealed(request, check, found[check.name])
        return found

    def _appealed(self, request: Request, check: Check, embedded: Finding) -> Finding:
        try:
            trees = self._trees(request.text)
            if check.type == "sql_constraints":
                return self._constructs(trees, check)
            statements = statements_of(request.text, self.exam.domain.now)
            with watchdog.memory_limit(self.exam.limits.memory_mb), self.tenant.visit() as room:
                finding = self.hearing.finding(statements, check, room)
        except Rejected as rejected:
            stands = isinstance(rejected, TimedOut) and embedded.verdict == Verdict.LIMIT
            return embedded if stands else Finding(rejected.verdict, rejected.message)
        if not request.explain:
            return finding._replace(counterexample=None)
        is_confirmed = finding.verdict == embedded.verdict and self.hearing.disagreement is None
        return embedded if is_confirmed else finding  # the embedded counterexample is shrunk, and has a hint

    def _trees(self, text: str) -> Sequence[exp.Expr]:
        """Empty if only the server can read it. What is too large, or not allowed, never reaches the server."""
        try:
            with watchdog.cpu_limit(self.exam.limits.cpu_seconds):
                trees = [statement.tree for statement in parse(text, "postgres", self.exam.limits)]
        except Rejected as rejected:
            if rejected.verdict == Verdict.LIMIT:
                raise
            return ()
        for tree in trees if self.is_select else ():
            try:
                require_allowed(tree, self.tenant.schema)
            except Rejected as rejected:
                if rejected.verdict == Verdict.ERROR:
                    raise
        return trees

    def _constructs(self, trees: Sequence[exp.Expr], check: Check) -> Finding:
        if not trees:
            return Finding(Verdict.UNSUPPORTED, "packcore cannot read it, so cannot tell which constructs it uses.")
        problem = " ".join(breaches(trees, check.params, self.tenant.schema))
        return Finding(Verdict.FAILED if problem else Verdict.PASSED, problem)
