"""Rebuilds a pack with today's engine and generator, and says what that moved."""

from collections.abc import Iterator
from contextlib import suppress

from packcore.documents import save
from packcore.engine.workers import Workers
from packcore.faults import Fault, Refusal
from packcore.materialize import jobs
from packcore.materialize.refresh import regenerated
from packcore.pack.generated import Generated, fresh_generated, is_only_copy, materialization_path, read_generated
from packcore.pack.manifest import installed
from packcore.pack.pack import Pack
from packcore.verdict import Rejected


def upgrade(pack: Pack, workers: Workers) -> Iterator[str]:
    """A line for each task. The manifest changes last, and only if every task came through."""
    faults: list[Fault] = []
    for task_id in pack.tasks:
        try:
            yield f"{task_id}: {_upgraded(pack, task_id, workers)}"
        except Refusal as refusal:
            faults += refusal.faults
        except Rejected as rejected:
            faults.append(
                Fault(materialization_path(pack.folder, task_id), "solution_sql", f"It does not run: {rejected}")
            )
    if faults:
        raise Refusal(*dict.fromkeys(faults))
    save(installed(), pack.folder / "manifest.json")


def _upgraded(pack: Pack, task_id: str, workers: Workers) -> str:
    if is_only_copy(pack, task_id):
        moved = workers.call(jobs.moved_outcomes, pack.domain, fresh_generated(pack, task_id))
        if moved:
            problem = f"It moved, and cannot be rebuilt. Copy solution_sql to solutions/{task_id}.sql."
            raise Refusal(*(Fault(materialization_path(pack.folder, task_id), f"expected.{v}", problem) for v in moved))
        return "made elsewhere and left as it is; no expected outcome moved"
    if pack.solutions[task_id].reference is None:
        return "it has no reference, and nothing to rebuild"
    old: Generated | None = None
    moved = []
    with suppress(Refusal, Rejected):
        old = read_generated(pack.folder, task_id)
        moved = workers.call(jobs.moved_outcomes, pack.domain, old)
    new = regenerated(pack, task_id, workers)
    if old is None:
        return "materialized"
    changed = [
        id
        for id in new.data
        if old.materialization.expected.get(id) != new.materialization.expected[id]
        or old.data_hashes.get(id) != new.data_hashes[id]
    ]
    notes = [f"the expected outcome moved on {', '.join(moved)}" if moved else "no expected outcome moved"]
    if renewed := [id for id in changed if id not in moved]:
        notes.append(f"new data or a new reference for {', '.join(renewed)}")
    return "; ".join(notes)
