"""Has a checker rate answers. Whatever goes wrong there is `internal`, never the student's."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from packcore.checks.exam import Exam
from packcore.checks.finding import Finding
from packcore.checks.marking import Judging, Request, mark
from packcore.engine.workers import Workers
from packcore.grading.checking.rules import Call
from packcore.grading.deadlines import UNDATED
from packcore.verdict import Verdict

History = tuple[tuple[str, str], ...]
"""An answer's versions so far, each with its text. The last is the one to judge."""


class Rated(Finding):
    """What a checker said, as against what its worker died of."""

    rating: float = 0


@dataclass(frozen=True)
class Rater:
    """What a worker is given to rate by."""

    exam: Exam
    call: Call = field(compare=False)
    call_hash: str
    seconds: float

    def judge(self) -> Judging:
        from packcore.grading.checking.checker_judge import CheckerJudge

        return CheckerJudge(self)


def rate(
    exam: Exam, call: Call, histories: Sequence[History], seconds: float, workers: Workers
) -> Iterator[dict[History, Finding]]:
    """The reference goes first, so that a checker which always hangs is waited for once, not once an answer."""
    rater, name = Rater(exam, call, call.hash, seconds), call.checker.name
    problem = f"{call.checker.function} ran for over {seconds:g} s, or ended its process"
    stopped = Finding(Verdict.INTERNAL, f"{call.checker.sources[0].path.as_posix()}: {problem}. Mend it.")

    def rated(histories: Sequence[History]) -> Iterator[dict[History, Finding]]:
        asked = {Request(json.dumps(history), (name,)): history for history in histories}
        for marked in mark(rater, asked, workers):
            yield {asked[one]: got[name] if isinstance(got[name], Rated) else stopped for one, got in marked.items()}

    (tried,) = rated([((UNDATED, exam.generated.materialization.solution_sql),)])
    if stopped in tried.values():
        yield dict.fromkeys(histories, stopped)
    else:
        yield from rated(histories)
