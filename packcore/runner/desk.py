"""Runs and judges answers, for one pack as it now is. Every method here blocks, and is called in a thread."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple

from packcore.checks.finding import Finding, Findings
from packcore.checks.marking import Request, judge_all
from packcore.engine.workers import Workers
from packcore.grading.checking.judging import Judged, judge, panel_of
from packcore.grading.checking.panel import Ask, Panel
from packcore.grading.checking.student_rows import Vet, Vetted
from packcore.grading.deadlines import Due
from packcore.pack.mistakes import Language
from packcore.pack.pack import Pack
from packcore.runner.feedback import Feedback, Preview, revealed_in, run_feedback, submit_feedback
from packcore.runner.offer import Offer
from packcore.runner.outline import Outline
from packcore.runner.preview import preview_of
from packcore.runner.stage import outline_of
from packcore.runner.tray import Papers, Tray
from packcore.verdict import Rejected, Verdict

VetFor = Callable[[Pack, Workers], Vet]

_log = logging.getLogger(__name__)


class Standing(NamedTuple):
    """What `doit` will say of a task."""

    verdict: Verdict
    version: str | None
    """The one that counts."""


@dataclass(frozen=True)
class _RememberingPanel(Panel):
    """Where the best version counts, every earlier one is asked about again."""

    known: Mapping[object, Finding] = field(default_factory=dict)
    used: dict[object, Finding] = field(default_factory=dict)

    def findings(self, asks: Iterable[Ask]) -> Iterator[dict[Ask, Finding]]:
        keys = {ask: (hash(ask), self.rows.get(ask.check)) for ask in asks}
        known = {} if self.explain else {**self.known, **self.used}
        found = {ask: known[key] for ask, key in keys.items() if key in known}
        for some in super().findings([ask for ask in keys if ask not in found]):
            found |= some
        self.used.update({keys[ask]: one for ask, one in found.items() if one.verdict != Verdict.INTERNAL})
        yield found


class Desk:
    def __init__(self, offer: Offer, vet_for: VetFor) -> None:
        self.offer, self.course, self.pack, self.public = offer, offer.course, offer.pack, offer.public
        self.tray = Tray(offer.course, offer.pack)
        self.outlines: dict[str, Outline] = {}
        self._vet_for = vet_for
        self._standings: dict[tuple[str, str], tuple[Papers, Standing]] = {}
        self._findings: dict[tuple[str, str], Mapping[object, Finding]] = {}
        self._vetted: dict[object, Mapping[str, Vetted]] = {}

    def outline(self, task: str, workers: Workers) -> Outline:
        if task not in self.outlines:
            given = self.public.domain, self.public.tasks[task], self.course.settings.limits
            self.outlines[task] = workers.call(outline_of, *given)
        return self.outlines[task]

    def load(self, task: str, workers: Workers) -> None:
        """Has a worker set the task up. Much of that is done only once an answer gets as far as the reference does."""
        exam = self.offer.exams[task]
        made, checks = exam.generated.materialization, tuple(check.name for check in exam.checks)
        texts = [made.solution_sql, *(negative.sql for negative in made.negatives[-1:])]
        workers.call(judge_all, exam, [Request(text, checks) for text in texts])
        self._preview(task, "SELECT 1", workers)

    def run(self, task: str, text: str, workers: Workers) -> Feedback:
        public, preview = self.public.tasks[task], self._preview(task, text, workers)
        request, findings = Request(text, tuple(check.name for check in public.checks)), {}
        # What does not run here may still pass: on a real server, where the course has one.
        if request.checks and not (preview.stop and preview.stop.verdict == Verdict.LIMIT):
            try:
                (findings,) = workers.call(judge_all, self.offer.exams[task], [request])
            except Rejected as death:
                findings = request.found(death.verdict, death.message)
            self._report(task, findings)
        return run_feedback(public, preview, findings)

    def judged(self, papers: Papers, version: str, language: Language, workers: Workers) -> tuple[Feedback, Standing]:
        """One version on its own merits, and then the task as a whole."""
        task, public = papers.task, self.public.tasks[papers.task]
        so_far = tuple(entry for entry in papers.history if entry[0] <= version)
        if self.course.terms[self.pack.name, task].credit.by_hand:
            shown = run_feedback(public, self._preview(task, so_far[-1][1], workers), {})
            return shown._replace(verdict=Verdict.UNSUPPORTED), self.standing(papers, workers)
        panel, reveals = self._panel(papers, workers), self.offer.reveals(task, datetime.now(UTC))
        last = panel.terms.credit.model_copy(update={"version": "last"})
        merits = replace(panel.terms, credit=last, usual=Due(None, None), extended={})
        score, findings = self._judge(replace(panel, terms=merits, explain=reveals), papers._replace(history=so_far))
        # Two equal results are not worth showing, and an endless answer is not worth running again.
        on_sample = {findings[check.name].verdict for check in public.checks} or {score.verdict}
        is_plain = on_sample in ({Verdict.PASSED}, {Verdict.LIMIT})
        preview = Preview() if is_plain else self._preview(task, so_far[-1][1], workers)
        made = panel.exam.generated.materialization
        feedback = submit_feedback(public, made, panel.terms, score.verdict, preview, findings)
        if reveals and score.verdict == Verdict.FAILED:
            seen = [check.name for check in public.checks]
            feedback = feedback._replace(revealed=revealed_in(findings, seen, made, language))
        return feedback, self._standing(panel, papers)

    def known_standing(self, papers: Papers) -> Standing | None:
        judged, standing = self._standings.get((papers.student, papers.task), (None, None))
        return standing if judged == papers else None

    def standing(self, papers: Papers, workers: Workers) -> Standing:
        if papers.task not in self.offer.exams:
            return Standing(Verdict.UNSUPPORTED, None)
        return self._standing(self._panel(papers, workers), papers)

    def _standing(self, panel: _RememberingPanel, papers: Papers) -> Standing:
        score, key = self._judge(panel, papers).score, (papers.student, papers.task)
        standing = Standing(score.verdict, score.version)
        self._findings[key] = panel.used
        if score.verdict != Verdict.INTERNAL:
            self._standings[key] = papers, standing
        return standing

    def _judge(self, panel: Panel, papers: Papers) -> Judged:
        judged = judge(panel, self.pack, {papers.student: papers.history})[papers.student]
        self._report(papers.task, judged.findings)
        return judged

    def _panel(self, papers: Papers, workers: Workers) -> _RememberingPanel:
        task, key = papers.task, (papers.task, *papers.rows.items())
        if papers.rows and (key not in self._vetted or any(one.fault for one in self._vetted[key].values())):
            vet = self._vet_for(self.pack, workers)
            self._vetted[key] = panel_of(self.course, self.pack, task, papers.rows, vet).rows
        return _RememberingPanel(
            course=self.course,
            exam=self.offer.exams[task],
            terms=self.course.terms[self.pack.name, task],
            rows=self._vetted.get(key, {}),
            workers=workers,
            known=self._findings.get((papers.student, task), {}),
        )

    def _preview(self, task: str, text: str, workers: Workers) -> Preview:
        given = self.public.domain, self.public.tasks[task], self.course.settings.limits
        try:
            return workers.call(preview_of, *given, text)
        except Rejected as death:
            return Preview(stop=Finding(death.verdict, death.message))
        except Exception:  # a fault of ours must not hide the verdict, nor reach the student in its own words
            _log.exception("%s:%s: An answer could not be shown.", self.pack.name, task)
            return Preview(stop=Finding(Verdict.INTERNAL))

    def _report(self, task: str, findings: Findings) -> None:
        for message in {one.message for one in findings.values() if one.verdict == Verdict.INTERNAL}:
            _log.error("%s:%s: %r", self.pack.name, task, message)
