"""Sends answers to workers, and sees to it that a dying worker costs no other answer its verdict."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import lru_cache, partial
from typing import NamedTuple, Protocol, runtime_checkable

from packcore.checks.finding import Finding, Findings
from packcore.engine.worker import outcome, until_job_ends
from packcore.engine.workers import Workers
from packcore.verdict import Rejected, Verdict

_ANSWERS_A_JOB = 32


class Request(NamedTuple):
    text: str
    checks: tuple[str, ...]
    explain: bool = False

    def found(self, verdict: Verdict, message: str) -> Findings:
        return dict.fromkeys(self.checks, Finding(verdict, message))


class Judging(Protocol):
    def findings(self, request: Request, plain_only: bool) -> Findings: ...


@runtime_checkable
class WorkingAhead(Protocol):
    def work_ahead(self, requests: Sequence[Request]) -> None: ...


class Markable(Hashable, Protocol):
    """A hashable value that can travel to a worker, and set up a judge there."""

    def judge(self) -> Judging: ...


def mark(exam: Markable, requests: Iterable[Request], workers: Workers) -> Iterator[dict[Request, Findings]]:
    """Findings, a few at a time as they come. Identical requests are judged once."""
    distinct = list(dict.fromkeys(requests))
    jobs = [distinct[start : start + _ANSWERS_A_JOB] for start in range(0, len(distinct), _ANSWERS_A_JOB)]
    if workers.scheduler is None or not jobs:
        return _in_pool(exam, jobs, workers)
    from packcore.engine.cluster import spread

    return spread(workers.scheduler, mark_at_once, exam, jobs)


def mark_at_once(exam: Markable, requests: Sequence[Request], workers: Workers) -> dict[Request, Findings]:
    return {request: found for some in mark(exam, requests, workers) for request, found in some.items()}


def _in_pool(exam: Markable, jobs: Iterable[Sequence[Request]], workers: Workers) -> Iterator[dict[Request, Findings]]:
    def submitted(job: Sequence[Request]) -> Future[list[Findings]]:
        return workers.submit_on(exam, partial(judge_all, exam, job))

    pending = {submitted(job): job for job in jobs}
    while pending:
        for future in wait(pending, return_when=FIRST_COMPLETED).done:
            job = pending.pop(future)
            try:
                marked = dict(zip(job, outcome(future), strict=True))
            except Rejected:
                if len(job) > 1:
                    pending |= {submitted([request]): [request] for request in job}
                else:
                    yield {job[0]: _confirmed_alone(exam, job[0], workers)}
                continue
            yield {
                request: _confirmed_alone(exam, request, workers) if _is_over(found) else found
                for request, found in marked.items()
            }


def judge_all(exam: Markable, requests: Sequence[Request], plain_only: bool = False) -> list[Findings]:
    """The job itself: a pure function of its arguments."""
    try:
        judge = _judge(exam)
    except Exception as error:
        return [request.found(Verdict.INTERNAL, f"The task's checks cannot be set up: {error}") for request in requests]
    if isinstance(judge, WorkingAhead):
        judge.work_ahead(requests)
    with until_job_ends:
        return [_judged(judge, request, plain_only) for request in requests]


def warm_up() -> None:
    """A job for a new worker: what every judge needs first, whatever its task."""
    from packcore.checks.selects import judge  # noqa: F401
    from packcore.engine.guard import require_harmless

    require_harmless("SELECT 1")


def keep_judges(count: int) -> None:
    """For a worker that meets tasks in any order. A build takes one task after another, and needs only two."""
    global _judge
    _judge = lru_cache(maxsize=count)(_judge.__wrapped__)


def _judged(judge: Judging, request: Request, plain_only: bool) -> Findings:
    try:
        return judge.findings(request, plain_only)
    except RecursionError:
        return request.found(Verdict.LIMIT, "Its expressions nest too deeply.")
    except Exception as error:  # a fault of ours must reach the teacher as that, and stop no other answer
        return request.found(Verdict.INTERNAL, f"A fault in packcore: {type(error).__name__}: {error}")


@lru_cache(maxsize=2)
def _judge(exam: Markable) -> Judging:
    return exam.judge()


def _is_over(findings: Findings) -> bool:
    return any(finding.verdict == Verdict.LIMIT for finding in findings.values())


def _confirmed_alone(exam: Markable, request: Request, workers: Workers) -> Findings:
    """A limit counts only in a fresh worker and in plain runs: neither a neighbour nor the batch is the student's."""
    try:
        return workers.alone(judge_all, exam, [request], plain_only=True)[0]
    except Rejected as death:
        return request.found(death.verdict, death.message)
