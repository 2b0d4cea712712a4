"""Decides which of the students' check.sql files become checks. Each is hostile until it is vetted, in a worker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from packcore.checks.exam import Exam
from packcore.checks.marking import Judging, Request, mark
from packcore.engine.workers import Workers
from packcore.grading.checking.student_rows import Vet, Vetted
from packcore.pack.generated import inputs_hash
from packcore.pack.pack import Pack
from packcore.verdict import Verdict

_CHECK = "rows"


@dataclass(frozen=True)
class Vetting:
    """What a worker is given to vet by. A finding that passes holds the rows as its message."""

    pack: Pack = field(compare=False)
    exam: Exam
    inputs_hash: str

    def judge(self) -> Judging:
        from packcore.build.rows_judge import RowsJudge

        return RowsJudge(self.pack, self.exam)


def vet_for(pack: Pack, workers: Workers) -> Vet:
    return partial(_vet, pack, workers)


def _vet(pack: Pack, workers: Workers, exam: Exam, texts: Sequence[str]) -> Iterator[tuple[str, Vetted]]:
    vetting = Vetting(pack, exam, inputs_hash(pack, exam.generated.materialization.task_id))
    for marked in mark(vetting, [Request(text, (_CHECK,)) for text in texts], workers):
        for request, findings in marked.items():
            verdict, message = findings[_CHECK][:2]
            if verdict == Verdict.PASSED:
                yield request.text, Vetted(inserts=message)
            else:
                yield request.text, Vetted(fault=message) if verdict == Verdict.INTERNAL else Vetted(refusal=message)
