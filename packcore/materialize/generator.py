"""Makes one task's materialization. It runs in a worker, and the same sources give the same bytes."""

from collections.abc import Iterator
from dataclasses import dataclass

from packcore.checks.expected import record
from packcore.checks.fairness import Question
from packcore.digest import digest
from packcore.engine.batch import scratch
from packcore.engine.inserts import inserts_of
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.result import Result
from packcore.faults import Fault, Refusal
from packcore.files import Source
from packcore.materialize.checklist import checks_for
from packcore.materialize.ground import Ground, ground_of
from packcore.materialize.outcomes import sweep_outcome
from packcore.materialize.question import question_of
from packcore.materialize.variants import SWEEP_SIZE, Sweep, generated_sample, sweep_of, targeted
from packcore.pack.generated import Generated, variant_path
from packcore.pack.materialization import AUTHOR, SAMPLE, SWEEP, TARGETED, Expected, Materialization, Negative, Variant
from packcore.pack.pack import Pack
from packcore.pack.sweep import Database, pack_sweep


@dataclass(frozen=True)
class _Made:
    variant: Variant
    data: bytes
    expected: Expected


def generate(pack: Pack, task_id: str) -> Generated:
    task, solutions, ground = pack.tasks[task_id], pack.solutions[task_id], ground_of(pack)
    question, wrongs = question_of(pack, task, ground.schema)
    assert solutions.reference is not None
    trees = [
        tree
        for solution in (question.reference, *question.alts.values(), *wrongs.values())
        for tree in solution.query.written
    ]
    seed = int(digest(task_id)[:7], 16)
    sweep = sweep_of(question, ground, trees, seed)
    if not sweep.cases:
        raise Refusal(Fault(solutions.reference.path, "", _why_empty(sweep)))

    warnings = list(_sweep_warnings(sweep))
    made = list(_authored(pack, question, ground, warnings))
    if not any(one.variant.kind == SAMPLE for one in made):
        sample = generated_sample(question, ground, trees, seed, sweep)
        made.insert(0, _named(SAMPLE, SAMPLE, seed, sample.database, question))
    for number, case in enumerate(targeted(question, sweep.cases, list(wrongs.values())), start=1):
        made.append(_named(f"{TARGETED}-{number}", TARGETED, seed, case.database, question))
    variant = Variant(id=SWEEP, kind=SWEEP, seed=seed, quotas={"databases": len(sweep.cases)})
    outcome = sweep_outcome((case.answer for case in sweep.cases), question.reference.form)
    made.append(_Made(variant, pack_sweep([case.database for case in sweep.cases]), outcome))

    variants = tuple(one.variant for one in made)
    materialization = Materialization(
        task_id=task_id,
        source_hash=task.source_hash,
        solution_sql=solutions.reference.text.strip(),
        alts={label: source.text.strip() for label, source in solutions.alts.items()},
        variants=variants,
        checks=checks_for(task, question.reference.form, variants),
        expected={one.variant.id: one.expected for one in made},
        negatives=tuple(Negative(label=label, sql=source.text.strip()) for label, source in solutions.wrongs.items()),
        warnings=tuple(warnings),
    )
    data = {one.variant.id: Source(variant_path(pack.folder, task_id, one.variant), one.data) for one in made}
    return Generated(materialization, data)


def _authored(pack: Pack, question: Question, ground: Ground, warnings: list[str]) -> Iterator[_Made]:
    for name in sorted(ground.authored, key=lambda name: name != SAMPLE):
        (answer,) = question.answers([ground.authored[name]], generated=False)
        if isinstance(answer, Result):
            id, kind = (SAMPLE, SAMPLE) if name == SAMPLE else (f"{AUTHOR}-{name}", AUTHOR)
            yield _named(id, kind, None, ground.authored[name], question, pack.data[name].text)
        else:
            warnings.append(f"data/{pack.data[name].path.name} is not used for this task: on it, {answer}.")


def _named(id: str, kind: str, seed: int | None, database: Database, question: Question, script: str = "") -> _Made:
    sandbox = scratch(question.schema, AUTHOR_LIMITS)
    sandbox.fill(database)
    variant = Variant(id=id, kind=kind, seed=seed, quotas={key: len(rows) for key, rows in database.items()})
    expected = record(question.reference.run(sandbox), question.reference.form)
    return _Made(variant, (script or inserts_of(database, question.schema)).encode(), expected)


def _sweep_warnings(sweep: Sweep) -> Iterator[str]:
    if all(not case.answer.rows for case in sweep.cases):
        yield "The reference returns no rows on any generated database, so the sweep catches little."
    if len(sweep.cases) < SWEEP_SIZE // 2:
        yield f"The sweep has only {len(sweep.cases)} databases."
    for reason, count in sweep.dropped.most_common(3):
        if count > len(sweep.cases) / 20:
            yield f"{count:,} generated databases were left out: on them, {reason}."


def _why_empty(sweep: Sweep) -> str:
    if not sweep.dropped:
        return "No legal database could be generated. Check that the invariants and CHECKs can all hold at once."
    return f"The task has no one answer: on generated databases, {sweep.dropped.most_common(1)[0][0]}. Mend it."
