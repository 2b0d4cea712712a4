"""Why an answer is wrong, as far as the public sample shows. Answers are run anew here, where nothing is sealed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from packcore.checks.exam import mark_texts
from packcore.checks.finding import Counterexample, Finding, most_telling
from packcore.checks.public_exam import public_exam
from packcore.checks.wording import say
from packcore.engine.limits import Limits
from packcore.engine.workers import Workers
from packcore.exchange.feedback.results import PackResult, TaskResult
from packcore.exchange.feedback.wording import HIDDEN, sentences, title_of
from packcore.exchange.pages import page
from packcore.pack.mistakes import Language
from packcore.pack.public import PublicPack
from packcore.verdict import Verdict


class TaskReport(NamedTuple):
    title: str
    statement: str
    result: TaskResult
    sentences: tuple[str, ...]
    on_sample: Counterexample | None


class Report(NamedTuple):
    """One student's, on one pack."""

    result: PackResult
    tasks: list[TaskReport]


def reports_on(results: Mapping[str, PackResult], limits: Limits, workers: Workers) -> dict[str, Report]:
    """`results` are of one pack, by student."""
    if not results:
        return {}
    pack = next(iter(results.values())).pack
    reports = {student: Report(result, []) for student, result in results.items()}
    for task, public in pack.tasks.items():
        own = [result.tasks[task] for result in results.values()]
        found = _on_sample(pack, task, [one.answer for one in own if one.answer and _is_wrong(one)], limits, workers)
        for report, result in zip(reports.values(), own, strict=True):
            finding = _fitting(found.get(result.answer or ""), result)
            said = tuple(sentences(result, pack.language, _explained(result, finding, pack.language)))
            shown = finding and finding.counterexample
            report.tasks.append(TaskReport(title_of(report.result, task), public.task.statement, result, said, shown))
    return reports


def feedback_page(student: str, reports: Sequence[Report]) -> str:
    return page("feedback.html", student=student, reports=reports)


def _is_wrong(result: TaskResult) -> bool:
    """An answer that the teacher has given full marks is not argued with."""
    is_settled = result.score is None or (result.is_overridden and result.score >= result.max_score)
    return result.verdict in (Verdict.FAILED, Verdict.ERROR) and not is_settled


def _fitting(finding: Finding | None, result: TaskResult) -> Finding | None:
    """A run that contradicts the verdict explains nothing. The verdict may be a real server's, and this run is not."""
    fitting = {Verdict.FAILED, Verdict.PASSED} if result.verdict == Verdict.FAILED else {result.verdict}
    return finding if finding and _is_wrong(result) and finding.verdict in fitting else None


def _on_sample(
    pack: PublicPack, task: str, texts: Sequence[str], limits: Limits, workers: Workers
) -> dict[str, Finding]:
    exam = public_exam(pack, task, limits)
    if exam is None:
        return {}
    marked = mark_texts(exam, texts, workers, explain=True)
    return {text: most_telling(findings)[1] for text, findings in zip(texts, marked, strict=True)}


def _explained(result: TaskResult, finding: Finding | None, language: Language) -> list[str]:
    if finding and finding.verdict != Verdict.PASSED:
        return [say(language, finding.message)]
    return [say(language, HIDDEN)] if finding and not result.remarks else []
