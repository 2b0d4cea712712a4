"""Puts a task's variants and checks together with its sources."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from packcore.files import Source
from packcore.materialize.ground import Ground
from packcore.pack.generated import Generated, variant_path
from packcore.pack.materialization import AUTHOR, SAMPLE, SWEEP, Check, Expected, Materialization, Negative, Variant
from packcore.pack.pack import Pack
from packcore.pack.sweep import Database, pack_sweep
from packcore.pack.tasks import Task


class MadeVariant(NamedTuple):
    variant: Variant
    data: bytes
    expected: Expected


def variant_of(id: str, kind: str, seed: int | None, database: Database) -> Variant:
    return Variant(id=id, kind=kind, seed=seed, quotas={key: len(rows) for key, rows in database.items()})


def made_sweep(seed: int, databases: Sequence[Database], expected: Expected) -> MadeVariant:
    variant = Variant(id=SWEEP, kind=SWEEP, seed=seed, quotas={"databases": len(databases)})
    return MadeVariant(variant, pack_sweep(databases), expected)


def holds_sample(made: Sequence[MadeVariant]) -> bool:
    return any(one.variant.kind == SAMPLE for one in made)


def named_data(pack: Pack, ground: Ground) -> Iterator[tuple[str, str, Database, Source]]:
    """The author's files, the sample first: each one's variant id and kind, its rows, and its text."""
    for name in sorted(ground.authored, key=lambda name: name != SAMPLE):
        id, kind = (SAMPLE, SAMPLE) if name == SAMPLE else (f"{AUTHOR}-{name}", AUTHOR)
        yield id, kind, ground.authored[name], pack.data[name]


def packed(
    pack: Pack,
    task: Task,
    made: Sequence[MadeVariant],
    checks: tuple[Check, ...],
    warnings: list[str],
    mutants: Sequence[Negative] = (),
) -> Generated:
    """Every mutant is among its negatives: `proof.sifted` sets apart those that pass."""
    solutions = pack.solutions[task.id]
    assert solutions.reference is not None
    declared = [Negative(label=label, sql=source.text.strip()) for label, source in solutions.wrongs.items()]
    materialization = Materialization(
        task_id=task.id,
        source_hash=task.source_hash,
        setup_sql=task.setup.strip() or None,
        solution_sql=solutions.reference.text.strip(),
        alts={label: source.text.strip() for label, source in solutions.alts.items()},
        variants=tuple(one.variant for one in made),
        checks=checks,
        expected={one.variant.id: one.expected for one in made},
        negatives=(*declared, *mutants),
        warnings=tuple(warnings),
    )
    data = {one.variant.id: Source(variant_path(pack.folder, task.id, one.variant), one.data) for one in made}
    return Generated(materialization, data)
