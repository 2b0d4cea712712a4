"""The reference's outcome on each variant, as this engine gives it today."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from packcore.checks.effects.judge import EffectJudge
from packcore.checks.effects.recording import is_readable, recorded_goal
from packcore.checks.exam import Exam
from packcore.checks.normalize import Form, normalize
from packcore.checks.selects.expected import matches
from packcore.checks.selects.judge import form_of
from packcore.checks.selects.ranked import Ranked
from packcore.digest import digest
from packcore.engine.batch import Batch
from packcore.engine.ddl import schema_of
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.loading import loaded
from packcore.engine.query import prepare
from packcore.engine.result import Result
from packcore.pack.domain import Domain
from packcore.pack.generated import Generated
from packcore.pack.materialization import SWEEP, Expected, Params
from packcore.pack.sweep import unpack_sweep
from packcore.verdict import Rejected


def sweep_outcome(results: Iterable[Result | Rejected], form: Form) -> Expected:
    hashes = [normalize(result, form, result.ranks).hash if isinstance(result, Result) else None for result in results]
    return Expected(result_hash=digest(hashes))


def moved_outcomes(domain: Domain, generated: Generated) -> list[str]:
    """The variants on which the reference no longer gives what was recorded."""
    exam = Exam(domain, generated, AUTHOR_LIMITS)
    if generated.materialization.kind != "select":
        return list(_moved_effects(EffectJudge(exam)))
    materialization, schema = generated.materialization, schema_of(exam.prepared.domain)
    query = prepare(materialization.solution_sql, schema)
    params = next((check.params for check in materialization.checks if check.compares_results), Params())
    shape = loaded(generated.sample.text, schema, AUTHOR_LIMITS).run(query)
    reference = Ranked(query, shape, form_of(params, query))
    moved = []
    for variant in materialization.variants:
        source, recorded = generated.data[variant.id], materialization.expected.get(variant.id, Expected())
        if variant.kind == SWEEP:
            batch = Batch(unpack_sweep(source.data), schema, AUTHOR_LIMITS)
            holds = recorded == sweep_outcome(reference.outcomes(batch), reference.form)
        else:
            holds = matches(recorded, reference.run(loaded(source.text, schema, AUTHOR_LIMITS)), reference.form)
        if not holds:
            moved.append(variant.id)
    return moved


def _moved_effects(judge: EffectJudge) -> Iterator[str]:
    """The reference is judged by the record, as an answer in a students' copy would be."""
    for id, (_, database, _, bench) in judge.venues.items():
        recorded = judge.materialization.expected.get(id, Expected())
        if judge.reference and is_readable(recorded, judge.exercise):
            goal = recorded_goal(recorded, judge.params, judge.exercise, database, bench)
            if replace(judge.exercise).shortfall(judge.reference, goal, bench):
                yield id
