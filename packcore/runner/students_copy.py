"""A pack with only its public checks, made from the public type alone. `packcore try` and `serve` run on it."""

from pathlib import Path

from packcore.checks.public_exam import public_exam
from packcore.documents import save
from packcore.engine.limits import Limits
from packcore.files import write
from packcore.grading.course import SETTINGS_FILE
from packcore.pack.approval import approve
from packcore.pack.generated import materialization_path, variant_path
from packcore.pack.materialization import SAMPLE
from packcore.pack.pack import load_pack
from packcore.pack.public import PublicPack


def write_copy(public: PublicPack, limits: Limits, root: Path) -> None:
    """A task whose expected outcome is sealed has nothing to be checked against, so the copy marks it by hand."""
    folder = root / "packs" / public.name
    save(public.domain, folder / "domain.json")
    tasks = [one.task.model_dump_json(indent=2, exclude_defaults=True) for one in public.tasks.values()]
    write(folder / "tasks.json", "[" + ", ".join(tasks) + "]\n")
    if public.theme:
        save(public.theme, folder / "theme" / "theme.json")
    for id, one in public.tasks.items():
        if exam := public_exam(public, id, limits):
            save(made := exam.generated.materialization, materialization_path(folder, id))
            write(variant_path(folder, id, made.sample), one.sample)
    unchecked = {id: one for id, one in public.tasks.items() if not one.expected}
    if sample := next((one.sample for one in unchecked.values() if not one.task.setup), None):
        write(folder / "data" / f"{SAMPLE}.sql", sample)
    lines = ["[limits]", *(f"{name} = {value}" for name, value in limits)]
    lines += [f'\n[[credit]]\ntasks = "{public.name}:{id}"\nby_hand = true' for id in unchecked]
    write(root / SETTINGS_FILE, "\n".join(lines) + "\n")
    approve(load_pack(folder))
