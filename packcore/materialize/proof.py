"""Tries a task's own solutions as if students had handed them in: right ones must pass, and wrong ones fail."""

from collections.abc import Iterator
from pathlib import Path

from packcore.checks.exam import Exam, mark_texts
from packcore.checks.finding import overall
from packcore.engine.workers import Workers
from packcore.faults import Fault
from packcore.pack.generated import materialization_path
from packcore.pack.pack import Pack
from packcore.verdict import Verdict


def disproofs(pack: Pack, exam: Exam, workers: Workers) -> Iterator[Fault]:
    materialization = exam.generated.materialization
    solutions = pack.solutions[materialization.task_id]
    own = materialization_path(pack.folder, materialization.task_id)
    claims: list[tuple[Path, str, str, Verdict]] = []
    if solutions.reference:
        claims.append((solutions.reference.path, "", materialization.solution_sql, Verdict.PASSED))
    else:
        claims.append((own, "solution_sql", materialization.solution_sql, Verdict.PASSED))
    claims += [(source.path, "", source.text, Verdict.PASSED) for source in solutions.alts.values()]
    for negative in materialization.negatives:
        source = solutions.wrongs.get(negative.label)
        claims.append(
            (
                source.path if source else own,
                "" if source else f"negatives[{negative.label}]",
                negative.sql,
                Verdict.FAILED,
            )
        )

    found = mark_texts(exam, [text for _, _, text, _ in claims], workers)
    for (path, place, _, wanted), findings in zip(claims, found, strict=True):
        verdict, message, _ = overall(findings.values())
        if verdict == Verdict.PASSED != wanted:
            step = "Add rows that tell it from the reference in data/, or make it an alt if it is right."
            yield Fault(path, place, f"This negative passes every check. {step}")
        elif verdict != wanted:
            yield Fault(path, place, f'Its verdict should be "{wanted}", but is "{verdict}": {message} Mend it.')
