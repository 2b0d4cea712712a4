"""The test of a statement and its reference: someone who has read only the statement must get the same outcome."""

import textwrap

from packcore.checks.exam import Exam, mark_texts
from packcore.checks.finding import Findings, overall
from packcore.drafting.drafter import Drafter, Unsettled
from packcore.drafting.replies import NoReply, Reply, Ruling, SecondSolution, shaped
from packcore.pack.tasks import Task
from packcore.verdict import Verdict


class SecondOpinion:
    """A ruling only picks what to try next. Whichever side it blames, a new blind solution has to agree."""

    def __init__(self, drafter: Drafter, task: Task, earlier: str | None) -> None:
        self._drafter, self._task = drafter, task
        self._tries_left = drafter.repairs + 1
        self.sql = earlier
        self.notes: list[str] = []

    def objection(self, exam: Exam, is_authors: bool) -> str | None:
        """What is wrong with the reference, or None once a second solution passes every check."""
        reference = exam.generated.materialization.solution_sql
        while overall((findings := self._findings(exam)).values()).verdict != Verdict.PASSED:
            self._drafter.say("  The second solution and the reference differ.")
            difference = self._drafter.explain(findings)
            case = [_titled("The reference", reference), _titled("The second solution", self.sql or ""), difference]
            ruling = self._ruling(reference, difference, case)
            reason = f"The model says: {ruling.reason}"
            if ruling.at_fault == "statement":
                offer = [_titled("It suggests", ruling.clearer_statement)] if ruling.clearer_statement else []
                step = "Make the statement exact in tasks.json, and approve it again."
                raise Unsettled("The statement can be read in two ways.", *case, reason, *offer, step=step)
            if ruling.at_fault == "reference" and is_authors:
                step = "Mend the reference or the statement."
                raise Unsettled("Your reference may not do what the statement says.", *case, reason, step=step)
            if not self._tries_left:
                raise Unsettled("No solution from the statement alone agrees with the reference.", *case, reason)
            self.sql = None
            if ruling.at_fault == "reference":
                return "\n".join([f"The reference does not do what the statement says. {ruling.reason}", *case[2:]])
            self.notes.append("\n".join(["A solution from the statement alone was set aside.", *case[1:], reason]))
        return None

    def _findings(self, exam: Exam) -> Findings:
        """Those on a solution that runs."""
        rejection = None
        while self.sql is not None or self._tries_left:
            reply: Reply = {"sql": self.sql}
            if self.sql is None:
                self._tries_left -= 1
                reply = self._drafter.ask_about(self._task, "second", SecondSolution, rejection=rejection)
            second, problems = shaped(SecondSolution, reply)
            if second:
                (findings,) = mark_texts(exam, [second.sql], self._drafter.workers, explain=True)
                verdict, message, _ = overall(findings.values())
                if verdict in (Verdict.PASSED, Verdict.FAILED):
                    self.sql = second.sql
                    return findings
                problems = [f"It does not run: {message}"]
            self.sql, rejection = None, self._drafter.reject(reply, problems)
        problems = rejection.problems if rejection else []
        raise Unsettled("No solution from the statement alone runs, so the reference is unconfirmed.", *problems)

    def _ruling(self, reference: str, difference: str, case: list[str]) -> Ruling:
        """A model that cannot say who is right leaves the counterexample to the author."""
        facts = {"reference": reference, "second": self.sql, "difference": difference}
        rejection = None
        for _ in range(self._drafter.repairs + 1):
            try:
                reply = self._drafter.ask_about(self._task, "ruling", Ruling, rejection=rejection, **facts)
            except NoReply as no_reply:
                case = [*case, str(no_reply)]
                break
            ruling, problems = shaped(Ruling, reply)
            if ruling:
                return ruling
            rejection = self._drafter.reject(reply, problems)
        raise Unsettled("A solution from the statement alone differs from the reference.", *case)


def _titled(title: str, text: str) -> str:
    return f"{title}:\n{textwrap.indent(text.strip(), '  ')}"
