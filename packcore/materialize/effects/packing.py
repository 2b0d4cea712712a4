"""Puts a task's variants and checks together with its sources."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from packcore.digest import digest
from packcore.files import Source
from packcore.pack.generated import Generated, variant_path
from packcore.pack.materialization import AUTHOR, SAMPLE, Check, Expected, Materialization, Negative, Variant
from packcore.pack.pack import Pack
from packcore.pack.sweep import Database
from packcore.pack.tasks import Task


class Made(NamedTuple):
    variant: Variant
    data: bytes
    expected: Expected


def seed_of(task: Task, variant_id: str) -> int:
    wished = next((wish.seed for wish in task.variants if wish.id == variant_id), None)
    return int(digest(task.id)[:7], 16) if wished is None else wished


def variant_of(id: str, kind: str, seed: int | None, database: Database) -> Variant:
    return Variant(id=id, kind=kind, seed=seed, quotas={key: len(rows) for key, rows in database.items()})


def named_data(pack: Pack) -> Iterator[tuple[str, str, Source]]:
    """The author's files, the sample first: each one's variant id, its name, and its text."""
    for name in sorted(pack.data, key=lambda name: name != SAMPLE):
        yield SAMPLE if name == SAMPLE else f"{AUTHOR}-{name}", name, pack.data[name]


def packed(pack: Pack, task: Task, made: Sequence[Made], checks: tuple[Check, ...], warnings: list[str]) -> Generated:
    solutions = pack.solutions[task.id]
    assert solutions.reference is not None
    materialization = Materialization(
        task_id=task.id,
        source_hash=task.source_hash,
        setup_sql=task.setup.strip() or None,
        solution_sql=solutions.reference.text.strip(),
        alts={label: source.text.strip() for label, source in solutions.alts.items()},
        variants=tuple(one.variant for one in made),
        checks=checks,
        expected={one.variant.id: one.expected for one in made},
        negatives=tuple(Negative(label=label, sql=source.text.strip()) for label, source in solutions.wrongs.items()),
        warnings=tuple(warnings),
    )
    data = {one.variant.id: Source(variant_path(pack.folder, task.id, one.variant), one.data) for one in made}
    return Generated(materialization, data)
