"""A student's own rows as one more check. They are judged by an `Exam`, so they work for every kind of task."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from packcore.checks.exam import Exam
from packcore.checks.finding import Finding, Findings, overall
from packcore.checks.marking import Judging, Request
from packcore.files import Source
from packcore.grading.terms import ROWS_PREFIX
from packcore.pack.generated import Generated
from packcore.pack.materialization import Expected, Variant
from packcore.verdict import Verdict

_VARIANT = Variant(id="student-rows", kind="student")
_COMPARING = ("result_exact", "result_hash", "table_state", "db_schema")


class Vetted(NamedTuple):
    """What became of a check.sql. One field is set."""

    inserts: str | None = None
    """The rows, as packcore writes them: nothing of the student's text is run again."""
    refusal: str | None = None
    """Why the file is not used. That costs nobody a mark."""
    fault: str | None = None
    """Why we could not tell."""


Vet = Callable[[Exam, Sequence[str]], Iterator[tuple[str, Vetted]]]
"""Gives each text its outcome. Whether rows are fair to a task is known where data is generated, so it is passed in."""


def exam_on(exam: Exam, inserts: str) -> Exam:
    """The task's comparison, on these rows alone."""
    made = exam.generated.materialization
    compared = {check.type: check for check in made.checks if check.type in _COMPARING}
    checks = tuple(
        check.model_copy(update={"params": check.params.model_copy(update={"variants": (_VARIANT.id,)})})
        for type, check in compared.items()
        if type != "result_hash" or "result_exact" not in compared
    )
    expected = {made.sample.id: made.expected.get(made.sample.id, Expected())}
    changes = {
        "variants": (made.sample, _VARIANT),
        "checks": checks,
        "expected": expected,
        "negatives": (),
        "survivors": (),
    }
    data = {made.sample.id: exam.generated.sample, _VARIANT.id: Source(Path(), inserts.encode())}
    return replace(exam, generated=Generated(made.model_copy(update=changes), data))


def finding_on(exam: Exam, request: Request, plain_only: bool) -> Finding:
    """An answer's one finding under an exam that `exam_on` made."""
    asked = request._replace(checks=tuple(check.name for check in exam.checks))
    return overall(_judge(exam).findings(asked, plain_only).values())


@dataclass(frozen=True)
class RowsExam:
    """Many students' rows for one task. A request names one of them."""

    exam: Exam = field(compare=False)
    inserts: Mapping[str, str] = field(compare=False)
    """By the name of their check."""
    hash: str

    def judge(self) -> Judging:
        return self

    def findings(self, request: Request, plain_only: bool) -> Findings:
        (name,) = request.checks
        found = finding_on(exam_on(self.exam, self.inserts[name]), request, plain_only)
        whose = f"the test rows of {name.removeprefix(ROWS_PREFIX)}"
        return {name: found._replace(message=found.message.replace(f'the variant "{_VARIANT.id}"', whose))}


def harmless(finding: Finding) -> Finding:
    """Rows that a student chose can show an answer wrong, but cannot push it over a limit or into a gap of ours."""
    return finding if finding.verdict in (Verdict.FAILED, Verdict.INTERNAL) else Finding(Verdict.PASSED)


@lru_cache(maxsize=2)
def _judge(exam: Exam) -> Judging:
    return exam.judge()
