"""What workers do for an author. The engine is imported only there."""

from collections.abc import Iterator

from packcore.engine.limits import AUTHOR_LIMITS, Limits
from packcore.engine.result import Result
from packcore.faults import Fault, Refusal
from packcore.pack.domain import Domain
from packcore.pack.generated import Generated, is_only_copy
from packcore.pack.materialization import SAMPLE
from packcore.pack.pack import Pack
from packcore.verdict import Rejected, Verdict


def generate(pack: Pack, task_id: str) -> Generated:
    from packcore.materialize.generator import generate

    return generate(pack, task_id)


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
    from packcore.engine.ddl import schema_of
    from packcore.materialize.question import question_of

    for task in pack.tasks.values():
        try:
            if not is_only_copy(pack, task.id):
                question_of(pack, task, schema_of(pack.domain))
        except Refusal as refusal:
            yield from refusal.faults


def run_on_sample(pack: Pack, sample: str | None, script: str, limits: Limits) -> Result:
    """Run any SQL on a copy of this sample, or of the pack's own."""
    from packcore.engine.inserts import inserts_of
    from packcore.engine.sandbox import Sandbox
    from packcore.engine.script import loaded, run_script
    from packcore.materialize.candidates import pack_sample
    from packcore.materialize.ground import ground_of

    ground = ground_of(pack)
    if sample is None:
        sample = pack.data[SAMPLE].text if SAMPLE in pack.data else inserts_of(pack_sample(ground), ground.schema)
    sandbox = Sandbox(ground.schema, limits)
    sandbox.fill(loaded(sample, ground.schema, AUTHOR_LIMITS).dump())
    try:
        return run_script(script, sandbox)
    except Rejected as rejected:
        raise Rejected(
            Verdict.ERROR if rejected.verdict == Verdict.FAILED else rejected.verdict, rejected.message
        ) from None
