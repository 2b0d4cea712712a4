"""The seeds and sizes that an author asks of a task's variants."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from packcore.digest import digest
from packcore.engine.facts import table_named
from packcore.faults import Refusal
from packcore.materialize.drawing import samples
from packcore.materialize.ground import Ground
from packcore.materialize.selects.search import SWEEP_SIZE
from packcore.pack.materialization import QUOTA, SAMPLE, SWEEP
from packcore.pack.pack import Pack
from packcore.pack.sweep import Database
from packcore.pack.tasks import Task, VariantWish
from packcore.pack.wishes import wishes_for
from packcore.verdict import Rejected


def seed_of(pack: Pack, task: Task, variant: str) -> int:
    seed = _wish(pack, task, variant).seed
    return int(digest([task.id, variant])[:7], 16) if seed is None else seed


def sweep_size(pack: Pack, task: Task, usual: int = SWEEP_SIZE) -> int:
    return _wish(pack, task, SWEEP).quotas.get("databases", usual)


def wished(
    pack: Pack, task: Task, ground: Ground, trees: Sequence[exp.Expr], has_sample: bool, tries: int = 8
) -> Iterator[tuple[str, str, int, list[Database]]]:
    """Each named variant's id, kind and seed, with databases to choose it from. Sizes are those before the setup."""
    for id, wish in wishes_for(pack, task).items():
        if id == SWEEP:
            continue
        if id == SAMPLE and has_sample:
            raise wish.refusal("The sample is data/sample.sql, and is not generated. Remove this.")
        try:
            quotas = {table_named(name, ground.schema).key: count for name, count in wish.variant.quotas.items()}
        except Rejected as rejected:
            raise wish.refusal(rejected.message) from rejected
        seed, kind = seed_of(pack, task, id), SAMPLE if id == SAMPLE else QUOTA
        yield id, kind, seed, samples.realistic(ground, trees, seed, tries, quotas)


def unmet_wish(pack: Pack, task: Task, variant: str) -> Refusal:
    problem = "No legal database of this size was found on which the task has one answer."
    step = "Check the sizes against the keys, the facts and the fixed tables."
    return wishes_for(pack, task)[variant].refusal(f"{problem} {step}")


def _wish(pack: Pack, task: Task, variant: str) -> VariantWish:
    wish = wishes_for(pack, task).get(variant)
    return wish.variant if wish else VariantWish(id=variant)
