"""Finds what is wrong with a pack, and changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from packcore.checks.exam import Exam
from packcore.engine.limits import Limits
from packcore.engine.workers import Workers
from packcore.faults import Fault, Refusal
from packcore.materialize import jobs
from packcore.materialize.proof import disproofs
from packcore.materialize.refresh import lacks_schema
from packcore.pack.approval import why_unapproved
from packcore.pack.generated import SCHEMA_FILE, fresh_generated, materialization_path
from packcore.pack.pack import Pack, salvage_pack
from packcore.verdict import Rejected


@dataclass(frozen=True)
class Validation:
    pack: Pack | None
    """As much of it as could be read."""
    of_pack: list[Fault]
    """Faults that stop the whole pack."""
    of_tasks: list[Fault]
    """Faults that stop only their own task."""


def validate(folder: Path, workers: Workers) -> Validation:
    """Every fault at once: in the files, and in the SQL that they hold."""
    pack, faults = salvage_pack(folder)
    if pack is None:
        return Validation(None, faults, [])
    try:
        of_pack, of_tasks = workers.call(jobs.sql_faults, pack)
    except Rejected as rejected:
        of_pack, of_tasks = [Fault(folder, "", f"Its SQL could not be tried. {rejected}")], []
    return Validation(pack, faults + of_pack, of_tasks)


def verify(folder: Path, limits: Limits, server: str | None, workers: Workers) -> Iterator[Fault]:
    """Valid, approved and fresh; the recorded outcomes hold; references pass, and negatives fail, on a server too."""
    validation = validate(folder, workers)
    yield from validation.of_pack + validation.of_tasks
    pack = validation.pack
    if pack is None or validation.of_pack:
        return
    if fault := why_unapproved(pack):
        yield fault
        return
    for task_id in pack.tasks:
        path = materialization_path(folder, task_id)
        try:
            generated = fresh_generated(pack, task_id)
            if lacks_schema(pack, task_id):
                yield Fault(
                    folder / SCHEMA_FILE, "", f"Stale: it is gone or edited. Run `doit materialize:{pack.name}`."
                )
            made = generated.materialization
            if made.provenance and made.source_hash != pack.tasks[task_id].source_hash:
                step = f"To rebuild it, copy solution_sql to solutions/{task_id}.sql."
                yield Fault(path, "source_hash", f"Stale: the task has changed, and its checks have not. {step}")
            yield from disproofs(pack, exam := Exam(pack.domain, generated, limits, server), workers)
            if exam.has_server and (found := workers.call(jobs.disagreement, exam)):
                step = "So its answers are graded there, slowly. Reword it, or name the collation in domain.json."
                yield Fault(path, "solution_sql", f"{found} {step}")
            for variant in workers.call(jobs.moved_outcomes, pack.domain, generated):
                problem = f"The reference no longer gives this outcome. Run `packcore upgrade {pack.name}`."
                yield Fault(path, f"expected.{variant}", problem)
        except Refusal as refusal:
            yield from refusal.faults
        except Rejected as rejected:
            yield Fault(path, "solution_sql", f"It does not run: {rejected}")
