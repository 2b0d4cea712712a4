"""Gives a real server the last word on every check that the embedded engine does not pass."""

from collections.abc import Sequence
from contextlib import suppress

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
from packcore.engine.server.room import Room, TimedOut
from packcore.engine.server.statements import RawStatement, statements_of, under_own_path
from packcore.engine.server.tenant import Tenant
from packcore.engine.worker import until_job_ends
from packcore.pack.materialization import Check
from packcore.verdict import Rejected, Verdict


class ServerJudge:
    def __init__(self, exam: Exam, embedded: Judging, variable: str) -> None:
        self.is_select = exam.generated.materialization.kind == "select"
        self.exam, self.embedded = exam.prepared if self.is_select else exam, embedded
        self.tenant = Tenant(variable, self.exam.domain, exam.limits)
        self._hearing: SelectHearing | EffectHearing | Rejected | None = None

    @property
    def hearing(self) -> SelectHearing | EffectHearing:
        """Making it runs the reference on the server, on every database.

        A failure is kept only until the job ends, since a worker may outlive the server's trouble.
        """
        if self._hearing is None:
            try:
                self._hearing = (SelectHearing if self.is_select else EffectHearing)(self.exam, self.tenant)
            except Rejected as rejected:
                self._hearing = rejected
                until_job_ends.callback(setattr, self, "_hearing", None)
        if isinstance(self._hearing, Rejected):
            raise self._hearing
        return self._hearing

    def findings(self, request: Request, plain_only: bool) -> Findings:
        try:
            # Where the two disagree about the reference itself, an embedded pass is worth nothing either.
            is_trusted = self.hearing.disagreement is None
        except Rejected as rejected:
            return request.found(Verdict.INTERNAL, rejected.message)
        found = self.embedded.findings(request, plain_only)
        appealed = {name for name, finding in found.items() if finding.verdict != Verdict.PASSED or not is_trusted}
        if appealed:
            heard = self._heard(request.text, [check for check in self.exam.checks if check.name in appealed])
            found |= {name: self._last_word(found[name], own, request.explain) for name, own in heard.items()}
        return found

    def _heard(self, text: str, checks: Sequence[Check]) -> dict[str, Finding | Rejected]:
        """The answer is parsed once, and all of its checks share one visit."""
        heard: dict[str, Finding | Rejected] = {}
        try:
            trees = self._trees(text)
            heard |= {check.name: self._constructs(trees, check) for check in checks if check.type == "sql_constraints"}
            if to_run := [check for check in checks if check.name not in heard]:
                statements = statements_of(text, self.exam.domain.now)
                with watchdog.memory_limit(self.exam.limits.memory_mb), self.tenant.visit() as room:
                    heard |= {check.name: self._run(statements, check, room) for check in to_run}
        except Rejected as rejected:
            return {check.name: heard.get(check.name, rejected) for check in checks}
        return heard

    def _run(self, statements: list[RawStatement], check: Check, room: Room) -> Finding | Rejected:
        """The reference runs under our search path, so an answer may be right under that or under its own."""
        if (own := under_own_path(statements)) != statements:
            with suppress(Rejected):
                if (finding := self.hearing.finding(own, check, room)).verdict == Verdict.PASSED:
                    return finding
        try:
            return self.hearing.finding(statements, check, room)
        except Rejected as rejected:
            return rejected

    def _last_word(self, embedded: Finding, heard: Finding | Rejected, explain: bool) -> Finding:
        if isinstance(heard, Rejected):
            stands = isinstance(heard, TimedOut) and embedded.verdict == Verdict.LIMIT
            return embedded if stands else Finding(heard.verdict, heard.message)
        if not explain:
            return heard._replace(counterexample=None)
        is_confirmed = heard.verdict == embedded.verdict == Verdict.FAILED and self.hearing.disagreement is None
        return embedded if is_confirmed else heard  # the embedded counterexample is shrunk, and has a hint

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
