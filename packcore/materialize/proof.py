"""Tries a task's own solutions as if students had handed them in: right ones must pass, and wrong ones fail."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from packcore.checks.exam import Exam, mark_texts
from packcore.checks.finding import Finding, overall
from packcore.checks.marking import Request, mark
from packcore.engine.workers import Workers
from packcore.faults import Fault, Refusal
from packcore.pack.generated import Generated, materialization_path
from packcore.pack.materialization import Materialization, Negative
from packcore.pack.mistakes import is_mutant
from packcore.pack.pack import Pack
from packcore.verdict import Verdict


class _Claim(NamedTuple):
    path: Path
    place: str
    sql: str
    negative: Negative | None
    """None for a right solution."""


def disproofs(pack: Pack, exam: Exam, workers: Workers) -> Iterator[Fault]:
    for claim, finding in _tried(pack, exam, workers):
        yield from _faults(claim, finding)


def sifted(pack: Pack, exam: Exam, workers: Workers) -> Generated:
    """A new materialization with only those mutants as negatives that fail. Refuses if any other claim is wrong."""
    faults, negatives, survivors = list[Fault](), list[Negative](), list(exam.generated.materialization.survivors)
    for claim, finding in _tried(pack, exam, workers):
        if claim.negative and finding.verdict == Verdict.FAILED:
            negatives.append(claim.negative)
        elif not claim.negative or not is_mutant(claim.negative.label) or finding.verdict == Verdict.INTERNAL:
            faults += _faults(claim, finding)
        elif finding.verdict == Verdict.PASSED:
            survivors.append(claim.negative)
    if faults:
        raise Refusal(*faults)
    sorted_out = {"negatives": tuple(negatives), "survivors": tuple(survivors)}
    return replace(exam.generated, materialization=exam.generated.materialization.model_copy(update=sorted_out))


def _tried(pack: Pack, exam: Exam, workers: Workers) -> Iterator[tuple[_Claim, Finding]]:
    claims = list(_claims(pack, exam.generated.materialization))
    mutants = [claim.sql for claim in claims if claim.negative and is_mutant(claim.negative.label)]
    # Most mutants fail on the sample already, which is much the cheaper way to find out.
    public = tuple(check.name for check in exam.checks if check.section == "public")
    glances = mark(exam, [Request(sql, public) for sql in mutants if public], workers)
    early = {request.text: overall(findings.values()) for some in glances for request, findings in some.items()}
    found = {sql: finding for sql, finding in early.items() if finding.verdict != Verdict.PASSED}
    left = [claim.sql for claim in claims if claim.sql not in found]
    found |= {sql: overall(f.values()) for sql, f in zip(left, mark_texts(exam, left, workers), strict=True)}
    return ((claim, found[claim.sql]) for claim in claims)


def _claims(pack: Pack, materialization: Materialization) -> Iterator[_Claim]:
    solutions = pack.solutions[materialization.task_id]
    own = materialization_path(pack.folder, materialization.task_id)
    where = (solutions.reference.path, "") if solutions.reference else (own, "solution_sql")
    yield _Claim(*where, materialization.solution_sql, None)
    yield from (_Claim(source.path, "", source.text, None) for source in solutions.alts.values())
    for negative in materialization.negatives:
        source = solutions.wrongs.get(negative.label)
        where = (source.path, "") if source else (own, f"negatives[{negative.label}]")
        yield _Claim(*where, negative.sql, negative)


def _faults(claim: _Claim, finding: Finding) -> Iterator[Fault]:
    wanted = Verdict.FAILED if claim.negative else Verdict.PASSED
    if finding.verdict == Verdict.PASSED != wanted:
        step = "Add rows that tell it from the reference in data/, or make it an alt if it is right."
        yield Fault(claim.path, claim.place, f"This negative passes every check. {step}")
    elif finding.verdict != wanted:
        problem = f'Its verdict should be "{wanted}", but is "{finding.verdict}": {finding.message} Mend it.'
        yield Fault(claim.path, claim.place, problem)
