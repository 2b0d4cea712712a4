"""Generated files whose task or pack is gone."""

from collections.abc import Collection, Iterator
from pathlib import Path

from packcore.documents import read
from packcore.faults import Refusal
from packcore.files import visible
from packcore.pack.generated import REPORT_FILE, SCHEMA_FILE, materialization_path, variant_path, variants_folder
from packcore.pack.materialization import Materialization


def leftovers(folder: Path, task_ids: Collection[str] | None) -> Iterator[Path]:
    """`task_ids` is None when the pack's own sources are gone. What may hold the only copy of a reference stays."""
    has_references = any(visible(folder / "solutions"))
    unclaimed = [data for data in visible(variants_folder(folder, "")) if data.name not in (task_ids or ())]
    for data in unclaimed:
        if not materialization_path(folder, data.name).exists():
            yield from filter(Path.is_file, visible(data))
    for path in visible(folder / "materializations"):
        if path.suffix != ".json" or path.stem in (task_ids or ()):
            continue
        try:
            materialization = read(Materialization, path)
        except Refusal:
            continue
        has_own_reference = (folder / "solutions" / f"{path.stem}.sql").exists()
        if has_own_reference or (materialization.provenance and (has_references or task_ids is None)):
            yield from filter(Path.exists, (variant_path(folder, path.stem, v) for v in materialization.variants))
            yield path
    if task_ids is None:
        yield from filter(Path.exists, (folder / SCHEMA_FILE, folder / REPORT_FILE))
