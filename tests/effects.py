"""Dml and ddl tasks, materialized and judged in the test's own process."""

from packcore.checks.exam import Exam
from packcore.checks.finding import overall
from packcore.checks.marking import Request, judge_all
from packcore.engine.limits import Limits
from packcore.materialize import jobs
from packcore.pack.pack import load_pack
from tests.courses import Course


def exam_of(folder, dialect, ddl, kind, reference, **fields):
    Course(folder).add_pack("pack", ddl, {"task": reference}, {"task": {"kind": kind, **fields}}, dialect=dialect)
    pack = load_pack(folder / "packs" / "pack")
    return Exam(pack.domain, jobs.generate(pack, "task"), Limits())


def finding(exam, answer, explain=False):
    (findings,) = judge_all(exam, [Request(answer, tuple(check.name for check in exam.checks), explain)])
    return overall(findings.values())
