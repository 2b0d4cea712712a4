"""What workers do for an author. The engine is imported only there."""

from collections.abc import Iterator
from contextlib import suppress
from statistics import mode
from typing import TYPE_CHECKING

from packcore.checks.exam import Exam
from packcore.engine.limits import Limits
from packcore.engine.worker import until_job_ends
from packcore.faults import Fault, Refusal
from packcore.pack.domain import Domain
from packcore.pack.generated import Generated, fresh_generated, is_only_copy
from packcore.pack.materialization import SAMPLE
from packcore.pack.pack import Pack

if TYPE_CHECKING:
    from packcore.checks.sample import Run


def generate(pack: Pack, task_id: str) -> Generated:
    from packcore.materialize.effects import generator as effects
    from packcore.materialize.effects import prepared
    from packcore.materialize.selects import generator

    task = pack.tasks[task_id]
    if task.kind != "select":
        return effects.generate(pack, task)
    return prepared.generate(pack, task) if task.setup.strip() else generator.generate(pack, task_id)


def moved_outcomes(domain: Domain, generated: Generated) -> list[str]:
    from packcore.materialize.outcomes import moved_outcomes

    return moved_outcomes(domain, generated)


def sql_faults(pack: Pack) -> tuple[list[Fault], list[Fault]]:
    """Faults in the domain and the data, which stop the pack; and in solutions, which stop only their task."""
    from packcore.materialize.ground import ground_of

    try:
        ground_of(pack)
        of_pack = []
    except Refusal as refusal:
        of_pack = list(refusal.faults)
    if any(fault.place == "ddl" for fault in of_pack):
        return of_pack, []
    return of_pack, list(_solution_faults(pack))


def _solution_faults(pack: Pack) -> Iterator[Fault]:
    from packcore.materialize.effects.scripts import scripts_of, setup_of
    from packcore.materialize.selects.question import question_of

    for task in pack.tasks.values():
        try:
            if is_only_copy(pack, task.id):
                continue
            if task.kind == "select":
                question_of(pack, task, setup_of(pack, task)[1])
            else:
                scripts_of(pack, task)
        except Refusal as refusal:
            yield from refusal.faults


def run_on_sample(pack: Pack, generated: Generated | None, script: str, limits: Limits, server: str | None) -> "Run":
    """Run any SQL on a copy of the pack's sample; or of a task's, as an answer to it would find that."""
    from packcore.checks.sample import run_on_rows, run_on_sample
    from packcore.materialize.drawing.samples import pack_sample
    from packcore.materialize.ground import ground_of

    ground = ground_of(pack)
    if generated := generated or _with_usual_sample(pack):
        return run_on_sample(Exam(pack.domain, generated, limits, server), script)
    return run_on_rows(pack.domain, pack_sample(ground), script, limits, server=server)


def _with_usual_sample(pack: Pack) -> Generated | None:
    """A pack that was materialized elsewhere has only its tasks' samples. This has the one that most share."""
    by_task = {}
    for task in pack.tasks.values():
        if SAMPLE not in pack.data and not task.setup and is_only_copy(pack, task.id):
            with suppress(Refusal):
                by_task[task.id] = fresh_generated(pack, task.id)
    samples = {id: one.sample.text for id, one in by_task.items() if one.sample.text.strip()}
    usual = mode(samples.values()) if samples else None
    return next((by_task[id] for id, text in samples.items() if text == usual), None)


def disagreement(exam: Exam) -> str | None:
    """How the reference differs between the server and the embedded engine, if it does."""
    from packcore.checks.server.judge import ServerJudge

    judge = exam.judge()
    with until_job_ends:
        return judge.hearing.disagreement if isinstance(judge, ServerJudge) else None
