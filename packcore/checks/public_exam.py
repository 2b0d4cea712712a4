"""A task's public checks as an exam of their own. It is made from the public face alone, so it can tell no secret."""

from pathlib import Path

from packcore.checks.exam import Exam
from packcore.engine.limits import Limits
from packcore.files import Source
from packcore.pack.generated import Generated
from packcore.pack.materialization import SAMPLE, Materialization, Variant
from packcore.pack.public import PublicPack


def public_exam(pack: PublicPack, task: str, limits: Limits) -> Exam | None:
    """None if the task shows no expected outcome to compare with."""
    public = pack.tasks[task]
    if public.expected is None:
        return None
    materialization = Materialization(
        task_id=task,
        source_hash=public.task.source_hash,
        setup_sql=public.task.setup or None,
        solution_sql="",
        variants=(Variant(id=SAMPLE, kind=SAMPLE),),
        checks=public.checks,
        expected={SAMPLE: public.expected},
    )
    sample = Source(Path(f"{SAMPLE}.sql"), public.sample.encode())
    return Exam(pack.domain, Generated(materialization, {SAMPLE: sample}), limits)
