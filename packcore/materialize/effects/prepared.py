"""A select task with a setup. Its variants hold what the setup leaves, so checking an answer need not run it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from sqlglot import exp

from packcore.checks.expected import record
from packcore.checks.fairness import Question
from packcore.engine.batch import scratch
from packcore.engine.ddl import schema_of
from packcore.engine.inserts import inserts_of
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.result import Result
from packcore.engine.sandbox import DataError
from packcore.engine.session import Script, State
from packcore.engine.setup import domain_after, touches_tables
from packcore.faults import Fault, Refusal
from packcore.materialize import candidates, generator
from packcore.materialize.checklist import checks_for
from packcore.materialize.effects.databases import drawn_for
from packcore.materialize.effects.packing import Made, named_data, packed, seed_of, variant_of
from packcore.materialize.effects.scripts import author_bench, setup_of
from packcore.materialize.ground import Ground, ground_of
from packcore.materialize.outcomes import sweep_outcome
from packcore.materialize.question import question_of
from packcore.pack.generated import Generated
from packcore.pack.materialization import AUTHOR, SAMPLE, SWEEP, Variant
from packcore.pack.pack import Pack
from packcore.pack.sweep import Database, pack_sweep
from packcore.pack.tasks import Task

_SIZE, _DRAWN_A_ROUND, _ROUNDS = 1000, 1000, 2


def generate(pack: Pack, task: Task) -> Generated:
    setup, _ = setup_of(pack, task)
    after = replace(pack, domain=domain_after(pack.domain, task.setup))
    if setup is None or not touches_tables(setup):
        generated = generator.generate(after, task.id)
        return replace(
            generated, materialization=generated.materialization.model_copy(update={"setup_sql": task.setup.strip()})
        )
    question, wrongs = question_of(after, task, schema_of(after.domain))
    ground, warnings, made = ground_of(pack), list[str](), list[Made]()
    for id, name, source in named_data(pack):
        if found := _answered([ground.authored[name]], setup, ground, question, generated=False):
            made.append(_named(id, SAMPLE if id == SAMPLE else AUTHOR, None, found[0][0], question))
        else:
            warnings.append(
                f"data/{source.path.name} is not used for this task: the setup or the reference fails on it."
            )
    if task.data == "generated":
        solutions = (question.reference, *question.alts.values(), *wrongs.values())
        made += _generated(task, setup, [t for one in solutions for t in one.query.written], ground, question, made)
    if not any(one.variant.kind == SAMPLE for one in made):
        problem = "It fails on every database, or the task has no one answer after it. Add rows in data/sample.sql."
        raise Refusal(Fault(pack.folder / "tasks.json", f"[{task.id}].setup", problem))
    made.sort(key=lambda one: one.variant.kind != SAMPLE)
    return packed(pack, task, made, checks_for(task, question.reference.form, [one.variant for one in made]), warnings)


def _generated(
    task: Task, setup: Script, trees: list[exp.Expr], ground: Ground, question: Question, made: list[Made]
) -> list[Made]:
    seed, cases = seed_of(task, SWEEP), list[tuple[Database, Result]]()
    for drawn in islice(drawn_for([*setup.written, *trees], ground, question.schema, seed, _DRAWN_A_ROUND), _ROUNDS):
        cases += _answered(drawn, setup, ground, question)
        if len(cases) >= _SIZE:
            break
    if not cases:
        return []
    cases.sort(key=lambda case: not case[1].rows)
    more = []
    if not any(one.variant.kind == SAMPLE for one in made):
        shared = [case for case in _answered([candidates.pack_sample(ground)], setup, ground, question) if case[1].rows]
        sample = (
            shared[0] if shared else max(cases, key=lambda case: (bool(case[1].rows), sum(map(len, case[0].values()))))
        )
        cases = [case for case in cases if case is not sample] or cases
        more.append(_named(SAMPLE, SAMPLE, seed, sample[0], question))
    databases, answers = zip(*cases[:_SIZE], strict=True)
    variant = Variant(id=SWEEP, kind=SWEEP, seed=seed, quotas={"databases": len(databases)})
    return [*more, Made(variant, pack_sweep(databases), sweep_outcome(answers, question.reference.form))]


def _answered(
    databases: list[Database], setup: Script, ground: Ground, question: Question, generated: bool = True
) -> list[tuple[Database, Result]]:
    """What the setup makes of each database, if the task has one answer there."""
    prepared = list(_set_up(databases, setup, ground))
    answers = question.answers(prepared, generated) if prepared else []
    return [
        (database, answer) for database, answer in zip(prepared, answers, strict=True) if isinstance(answer, Result)
    ]


def _set_up(databases: list[Database], setup: Script, ground: Ground) -> Iterator[Database]:
    schema = schema_of(ground.domain)
    for database in databases:
        with suppress(DataError):
            state = setup.run(State.of(schema, database), author_bench(schema)).state
            yield {key: state.rows[key] for key in state.schema.tables if state.rows.get(key)}


def _named(id: str, kind: str, seed: int | None, database: Database, question: Question) -> Made:
    sandbox = scratch(question.schema, AUTHOR_LIMITS)
    sandbox.fill(database)
    expected = record(question.reference.run(sandbox), question.reference.form)
    return Made(variant_of(id, kind, seed, database), inserts_of(database, question.schema).encode(), expected)
