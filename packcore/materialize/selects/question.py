"""Reads a task's solutions, and says which of them do not run."""

from packcore.checks.constructs import breaches
from packcore.checks.normalize import Form
from packcore.checks.selects.columns import wrong_columns
from packcore.checks.selects.fairness import Question
from packcore.checks.selects.ranked import Ranked
from packcore.engine.batch import scratch
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.query import Query, prepare
from packcore.engine.ranking import is_ordered
from packcore.engine.result import Result
from packcore.engine.schema import Schema
from packcore.faults import Fault, Refusal
from packcore.files import Source
from packcore.materialize.ground import does_not_run
from packcore.pack.materialization import Params
from packcore.pack.pack import Pack
from packcore.pack.tasks import Task
from packcore.verdict import Rejected


def question_of(pack: Pack, task: Task, schema: Schema) -> tuple[Question, dict[str, Ranked]]:
    """The task's right solutions, and its wrong ones by label. Refuses with all that is wrong in any of them."""
    solutions, path = pack.solutions[task.id], pack.reference(task.id).path
    faults, runs = [], {}
    for source in solutions.files:
        try:
            runs[source.path] = _tried(source, schema)
        except Rejected as rejected:
            faults.append(Fault(source.path, "", does_not_run(rejected)))
    if path in runs:
        faults += [Fault(path, "", problem) for problem in _misfits(task, *runs[path], schema)]
    if faults:
        raise Refusal(*faults)
    reference, _ = runs[path]
    form = Form(is_ordered(reference) if task.result.ordered is None else task.result.ordered, task.result.precision)

    def ranked(sources: dict[str, Source]) -> dict[str, Ranked]:
        return {label: Ranked(*runs[source.path], form) for label, source in sources.items()}

    right = Ranked(*runs[path], form)
    return Question(schema, right, ranked(solutions.alts), task.result.cardinality), ranked(solutions.wrongs)


def _tried(source: Source, schema: Schema) -> tuple[Query, Result]:
    query = prepare(source.text, schema)
    sandbox = scratch(schema, AUTHOR_LIMITS)
    sandbox.fill({})
    outcome = sandbox.attempt(query)
    return query, outcome if isinstance(outcome, Result) else sandbox.shape(query.sql)


def _misfits(task: Task, reference: Query, shape: Result, schema: Schema) -> list[str]:
    """Where the reference does not do what tasks.json asks of every answer."""
    problems = list(
        breaches(reference.written, Params(require=task.require_constructs, forbid=task.forbid_constructs), schema)
    )
    if problem := wrong_columns(shape.columns, len(shape.columns), task.result.columns):
        problems.append(problem)
    if task.result.ordered and not is_ordered(reference):
        problems.append("It has no top-level ORDER BY, though result.ordered is true.")
    if reference.is_volatile:
        problems.append("It returns random values, so no answer could match it.")
    return [f"{problem} Mend it, or the task in tasks.json." for problem in problems]
