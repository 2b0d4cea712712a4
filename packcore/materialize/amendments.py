"""What a review can add to a pack's sources: counterexamples to answers that passed, and an alt."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from packcore.checks.finding import Counterexample
from packcore.digest import digest
from packcore.engine.worker import outcome
from packcore.engine.workers import Workers
from packcore.faults import Fault, Refusal
from packcore.files import Source, write
from packcore.materialize.refresh import proved, store
from packcore.pack.generated import Generated, fresh_generated, is_only_copy
from packcore.pack.materialization import FOUND, SWEEP, Materialization
from packcore.pack.pack import Pack
from packcore.verdict import Rejected

DEPTH = 100
_SWEEPS_A_PART = 10


def why_not_deep(pack: Pack, generated: Generated) -> str | None:
    materialization = generated.materialization
    if is_only_copy(pack, materialization.task_id):
        return "it has no reference in solutions/"
    if materialization.setup_sql or materialization.kind != "select":
        return "only select tasks without a setup are"
    return None if SWEEP in generated.data else "it is graded on the author's data alone"


def refutations(
    pack: Pack,
    generated: Generated,
    texts: Sequence[str],
    workers: Workers,
    depth: int = DEPTH,
    tick: Callable[[int], object] = lambda sweeps: None,
) -> dict[str, Counterexample]:
    """Searches `depth` times as many databases as the sweep has for counterexamples to these passing answers."""
    (sweep,) = (variant for variant in generated.materialization.variants if variant.kind == SWEEP)
    size = int(str(sweep.quotas["databases"]))
    shares = [min(_SWEEPS_A_PART, depth - done) for done in range(0, depth, _SWEEPS_A_PART)]
    jobs = [workers.submit(_search_part, pack, generated, texts, n, size * share) for n, share in enumerate(shares)]
    refuted: dict[str, Counterexample] = {}
    for job, share in zip(jobs, shares, strict=True):
        try:
            refuted = outcome(job) | refuted
        except Rejected as rejected:
            path = pack.reference_path(generated.materialization.task_id)
            raise Refusal(Fault(path, "", f"The deep search stopped. {rejected}")) from rejected
        tick(share)
    return refuted


def _search_part(
    pack: Pack, generated: Generated, texts: Sequence[str], part: int, size: int
) -> dict[str, Counterexample]:
    from packcore.materialize.selects.deep import search_part

    return search_part(pack, generated, texts, part, size)


def add_found(pack: Pack, task_id: str, counterexamples: Iterable[Counterexample]) -> list[Path]:
    """As source data, they are there for every answer and in every clone."""
    paths = []
    for inserts in dict.fromkeys(shown.inserts for shown in counterexamples):
        paths.append(pack.folder / "data" / f"{task_id}.{FOUND}{digest(inserts)[:8]}.sql")
        write(paths[-1], f"-- A deep review found an answer that passed, and is wrong on these rows.\n{inserts}")
    return paths


class Acceptance(NamedTuple):
    path: Path
    freed: list[str]
    """The labels of the mutants that were failed before, and now pass."""
    warnings: list[str]
    """Those that the task did not have before."""


def accept(pack: Pack, task_id: str, text: str, workers: Workers) -> Acceptance:
    """Makes an answer an alt, and materializes the task anew. Nothing is written if that would spoil the task."""
    path = pack.folder / "solutions" / f"{task_id}.alt-accepted-{digest(text.split())[:6]}.sql"
    if is_only_copy(pack, task_id):
        raise Refusal(Fault(path, "", f"Not accepted: the task has no reference. Write solutions/{task_id}.sql."))
    before, source = fresh_generated(pack, task_id).materialization, Source(path, f"{text.strip()}\n".encode())
    solutions = pack.solutions[task_id]
    alts = dict(sorted((solutions.alts | {path.stem.partition(".alt-")[2]: source}).items(), key=_file_name))
    amended = replace(pack, solutions=pack.solutions | {task_id: replace(solutions, alts=alts)})
    try:
        generated = proved(amended, task_id, workers)
    except Refusal as refusal:
        problem = "Not accepted, and nothing was changed. With this alt:"
        raise Refusal(Fault(path, "", problem), *refusal.faults) from refusal
    after = generated.materialization
    if _has_rows(before) and not _has_rows(after):
        raise Refusal(Fault(path, "", "Not accepted: it agrees with the reference only where that returns no rows."))
    write(path, source.data)
    store(amended, generated)
    freed = [mutant.label for mutant in after.survivors if mutant in before.negatives]
    return Acceptance(path, freed, [warning for warning in after.warnings if warning not in before.warnings])


def _file_name(alt: tuple[str, Source]) -> str:
    return alt[1].path.name


def _has_rows(materialization: Materialization) -> bool:
    return any(expected.result_rows for expected in materialization.expected.values())
