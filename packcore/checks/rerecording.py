"""Another generator's record is in its own spelling. Students are shown ours, made by running its reference."""

from dataclasses import replace

from packcore.checks.effects import recording
from packcore.checks.effects.judge import EffectJudge
from packcore.checks.exam import Exam
from packcore.checks.selects.expected import record
from packcore.checks.selects.judge import form_of
from packcore.checks.selects.ranked import Ranked
from packcore.engine.ddl import schema_of
from packcore.engine.loading import loaded
from packcore.engine.query import prepare
from packcore.pack.generated import Generated
from packcore.pack.materialization import Expected, Params


def rerecorded(exam: Exam) -> Generated:
    """With the outcome on the sample, and the parameters that only the reference can tell, as we would record them."""
    made = exam.generated.materialization
    expected, told = _of_query(exam) if made.kind == "select" else _of_script(exam)
    checks = tuple(
        check.model_copy(update={"params": check.params.model_copy(update=told)}) if check.reads_rows else check
        for check in made.checks
    )
    made = made.model_copy(update={"checks": checks, "expected": made.expected | {made.sample.id: expected}})
    return replace(exam.generated, materialization=made)


def _of_query(exam: Exam) -> tuple[Expected, dict[str, object]]:
    made, schema = exam.generated.materialization, schema_of(exam.prepared.domain)
    query, sample = (
        prepare(made.solution_sql, schema),
        loaded(exam.generated.sample.text, schema, exam.limits),
    )
    form = form_of(next((check.params for check in made.checks if check.compares_results), Params()), query)
    return record(Ranked(query, sample.run(query), form).run(sample), form), {"ordered": form.ordered}


def _of_script(exam: Exam) -> tuple[Expected, dict[str, object]]:
    judge = EffectJudge(exam)
    goal = judge.sample.goal
    return recording.record(goal, judge.exercise), {recording.NUMBERED: list(goal.standard.numbered)}
