"""Reads a dml or ddl task's setup and solutions, and says which of them do not run."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp

from packcore.checks.constructs import breaches
from packcore.checks.effects.exercise import Exercise
from packcore.checks.effects.structure import differences
from packcore.engine.bench import Bench, bench
from packcore.engine.ddl import DEFINITIONS, schema_of
from packcore.engine.facts import table_named
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.sandbox import DataError
from packcore.engine.schema import Schema, draws_lots
from packcore.engine.session import Script, State
from packcore.faults import Fault, Refusal
from packcore.materialize.ground import does_not_run
from packcore.pack.materialization import Params
from packcore.pack.pack import Pack
from packcore.pack.tasks import Task
from packcore.verdict import Rejected


@dataclass(frozen=True)
class Scripts:
    exercise: Exercise
    schema: Schema
    """After the setup."""
    reference: Script
    alts: dict[str, Script]
    wrongs: dict[str, Script]

    @property
    def trees(self) -> list[exp.Expr]:
        every = [self.exercise.setup, self.reference, *self.alts.values(), *self.wrongs.values()]
        return [tree for script in every if script for tree in script.written]


def author_bench(schema: Schema) -> Bench:
    return bench(schema, AUTHOR_LIMITS, 1)


def scripts_of(pack: Pack, task: Task) -> Scripts:
    """Refuses with all that is wrong in any of them."""
    schema, solutions = schema_of(pack.domain), pack.solutions[task.id]
    reference = pack.reference(task.id)
    setup, prepared = setup_of(pack, task)
    try:
        listed = [table_named(name, prepared).key for name in task.state_tables if task.kind == "dml"]
    except Rejected as rejected:
        raise Refusal(Fault(pack.folder / "tasks.json", f"[{task.id}].state_tables", rejected.message)) from rejected
    exercise = Exercise(task.kind, schema, setup, listed, task.result.precision)
    faults, scripts = [], {}
    for source in solutions.files:
        try:
            scripts[source.path] = Script(source.text, schema.dialect)
            after = schema_after(scripts[source.path], prepared, author_bench(schema))
        except Rejected as rejected:
            faults.append(Fault(source.path, "", does_not_run(rejected)))
            continue
        if source is reference:
            problems = _misfits(task, scripts[source.path], exercise, prepared, after)
            faults += [Fault(source.path, "", f"{problem} Mend it, or the task in tasks.json.") for problem in problems]
    if faults:
        raise Refusal(*faults)
    alts, wrongs = (
        {label: scripts[s.path] for label, s in some.items()} for some in (solutions.alts, solutions.wrongs)
    )
    return Scripts(exercise, prepared, scripts[reference.path], alts, wrongs)


def setup_of(pack: Pack, task: Task) -> tuple[Script | None, Schema]:
    """The task's setup, and the schema that it leaves."""
    schema = schema_of(pack.domain)
    if not task.setup.strip():
        return None, schema
    try:
        setup = Script(task.setup, schema.dialect)
        return setup, schema_after(setup, schema, author_bench(schema))
    except Rejected as rejected:
        problem = does_not_run(rejected)
        raise Refusal(Fault(pack.folder / "tasks.json", f"[{task.id}].setup", problem)) from rejected


def schema_after(script: Script, schema: Schema, bench: Bench) -> Schema:
    """Runs it on empty tables. An error that other rows may not raise, such as a missing parent, stops nothing."""
    with suppress(DataError):
        return script.run(State.of(schema, {}), bench).state.schema
    for step in script.steps:
        if isinstance(step.tree, DEFINITIONS):
            schema = script.only(step).run(State.of(schema, {}), bench).state.schema
    return schema


def _misfits(task: Task, reference: Script, exercise: Exercise, before: Schema, after: Schema) -> Iterator[str]:
    yield from breaches(
        reference.written, Params(require=task.require_constructs, forbid=task.forbid_constructs), before
    )
    bench = author_bench(exercise.schema)
    moved = differences(exercise.snapshot(before, bench), after, bench) if after is not before else []
    if task.kind == "dml" and moved:
        yield f'It changes the schema, at "{moved[0].subject}", so its kind is "ddl".'
    if task.kind == "ddl" and not moved and after.views == before.views:
        yield "It leaves the schema as it was."
    if any(draws_lots(tree) for tree in reference.written if isinstance(tree, exp.DML)):
        yield "It writes random values, so no answer could match it."
