"""A task's generated files: where they are, and whether they are still what its sources call for."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from packcore.digest import digest, digest_bytes
from packcore.documents import read, read_json, save
from packcore.faults import Fault, Refusal
from packcore.files import Source, visible, write
from packcore.pack.adoption import adopted
from packcore.pack.materialization import SWEEP, Materialization, Provenance, Variant
from packcore.pack.pack import Pack

SCHEMA_FILE = Path("migrations", "common", "001_schema.sql")
REPORT_FILE = Path("report", "index.md")


def materialization_path(folder: Path, task_id: str) -> Path:
    return folder / "materializations" / f"{task_id}.json"


def variants_folder(folder: Path, task_id: str) -> Path:
    return folder / "migrations" / "tasks" / task_id


def variant_path(folder: Path, task_id: str, variant: Variant) -> Path:
    return variants_folder(folder, task_id) / variant.file_name


@dataclass(frozen=True)
class Generated:
    """A materialization with the data of its variants: all that checking needs of a task."""

    materialization: Materialization
    data: dict[str, Source]

    @property
    def sample(self) -> Source:
        return self.data[self.materialization.sample.id]

    @cached_property
    def data_hashes(self) -> dict[str, str]:
        return {
            variant.id: digest_bytes(source.data) if variant.kind == SWEEP else source.hash
            for variant in self.materialization.variants
            for source in [self.data[variant.id]]
        }

    @cached_property
    def hash(self) -> str:
        return digest([self.materialization.hash_without("provenance"), self.data_hashes])


def inputs_hash(pack: Pack, task_id: str) -> str:
    data = {name: source.hash for name, source in pack.data.items()}
    data |= {f"{task_id}.{name}": source.hash for name, source in pack.found.get(task_id, {}).items()}
    return digest([pack.domain.content_hash, pack.solutions[task_id].hash, data])


def read_generated(folder: Path, task_id: str) -> Generated:
    materialization = read(Materialization, materialization_path(folder, task_id))
    data = {variant.id: Source.read(variant_path(folder, task_id, variant)) for variant in materialization.variants}
    return Generated(materialization, data)


def write_generated(pack: Pack, generated: Generated, generator: int) -> None:
    """The materialization goes last, and vouches for the data by hash: an interrupted write is seen as stale."""
    task_id = generated.materialization.task_id
    for source in generated.data.values():
        write(source.path, source.data)
    present = set(filter(Path.is_file, visible(variants_folder(pack.folder, task_id))))
    for path in present - {source.path for source in generated.data.values()}:
        path.unlink()
    provenance = Provenance(generator=generator, inputs_hash=inputs_hash(pack, task_id), outputs_hash=generated.hash)
    stamped = generated.materialization.model_copy(update={"provenance": provenance})
    save(stamped, materialization_path(pack.folder, task_id))


def is_only_copy(pack: Pack, task_id: str) -> bool:
    """A materialization with no reference behind it was made elsewhere: it is used as it is, never overwritten."""
    return pack.solutions[task_id].reference is None and materialization_path(pack.folder, task_id).exists()


def _only_copy(pack: Pack, task_id: str) -> Generated:
    path = materialization_path(pack.folder, task_id)
    raw = read_json(path)
    if not isinstance(raw, dict) or raw.get("provenance"):
        return read_generated(pack.folder, task_id)
    return Generated(*adopted(raw, path, pack.tasks[task_id], variants_folder(pack.folder, task_id)))


def fresh_generated(pack: Pack, task_id: str) -> Generated:
    """Refuses, with the reason, unless the files on disk are what today's sources call for."""
    if is_only_copy(pack, task_id):
        return _only_copy(pack, task_id)
    path = materialization_path(pack.folder, task_id)

    def stale(place: str, why: str) -> Refusal:
        return Refusal(Fault(path, place, f"{why} Run `doit materialize:{pack.name}:{task_id}`."))

    if not path.exists():
        raise stale("", "The task is not materialized.")
    try:
        generated = read_generated(pack.folder, task_id)
    except Refusal as refusal:
        raise stale("", "Stale: a generated file is damaged or missing.") from refusal
    provenance = generated.materialization.provenance
    if generated.materialization.source_hash != pack.tasks[task_id].source_hash:
        raise stale("source_hash", "Stale: the task has changed.")
    if provenance is None or provenance.inputs_hash != inputs_hash(pack, task_id):
        raise stale("inputs_hash", "Stale: the domain, a solution or the author's data has changed.")
    if provenance.outputs_hash != generated.hash:
        raise stale("outputs_hash", "Stale: a generated file was edited.")
    return generated
