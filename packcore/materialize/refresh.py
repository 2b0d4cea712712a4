"""Brings a task's generated files up to date."""

from packcore.checks.exam import Exam
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.workers import Workers
from packcore.faults import Fault, Refusal
from packcore.files import Source, write
from packcore.materialize import jobs
from packcore.materialize.proof import sifted
from packcore.pack.generated import SCHEMA_FILE, Generated, fresh_generated, is_only_copy, write_generated
from packcore.pack.pack import Pack
from packcore.verdict import Rejected

GENERATOR_VERSION = 1
"""Raise it when the same sources start to give other data. Packs keep their data until `packcore upgrade`."""


def refreshed(pack: Pack, task_id: str, workers: Workers) -> Generated:
    if is_only_copy(pack, task_id):
        return fresh_generated(pack, task_id)
    try:
        generated = fresh_generated(pack, task_id)
    except Refusal:
        return regenerated(pack, task_id, workers)
    if lacks_schema(pack, task_id):
        write(pack.folder / SCHEMA_FILE, schema_script(pack))
    return generated


def lacks_schema(pack: Pack, task_id: str) -> bool:
    """Whether the script that the task's data loads under is gone or edited. Another generator names its own."""
    path = pack.folder / SCHEMA_FILE
    is_whole = path.is_file() and Source.read(path).hash == Source(path, schema_script(pack).encode()).hash
    return not is_whole and not is_only_copy(pack, task_id)


def regenerated(pack: Pack, task_id: str, workers: Workers) -> Generated:
    """Nothing is written unless the task's own solutions get the verdicts that they should."""
    generated = proved(pack, task_id, workers)
    store(pack, generated)
    return generated


def proved(pack: Pack, task_id: str, workers: Workers) -> Generated:
    try:
        generated = workers.call(jobs.generate, pack, task_id)
    except Rejected as rejected:
        path = pack.reference_path(task_id)
        raise Refusal(Fault(path, "", f"The task cannot be materialized. {rejected}")) from rejected
    return sifted(pack, Exam(pack.domain, generated, AUTHOR_LIMITS), workers)


def store(pack: Pack, generated: Generated) -> None:
    write(pack.folder / SCHEMA_FILE, schema_script(pack))
    write_generated(pack, generated, GENERATOR_VERSION)


def schema_script(pack: Pack) -> str:
    return pack.domain.ddl.strip() + "\n"
