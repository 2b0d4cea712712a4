"""A select task with a setup. Its variants hold what the setup leaves, so checking an answer need not run it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from packcore.engine.ddl import schema_of
from packcore.engine.result import Result
from packcore.engine.sandbox import DataError
from packcore.engine.session import Script, State
from packcore.engine.setup import domain_after, touches_tables
from packcore.faults import Fault, Refusal
from packcore.materialize.checklist import checks_for
from packcore.materialize.drawing import samples
from packcore.materialize.effects.databases import drawn_for
from packcore.materialize.effects.scripts import author_bench, setup_of
from packcore.materialize.ground import Ground, ground_of
from packcore.materialize.outcomes import sweep_outcome
from packcore.materialize.packing import MadeVariant, holds_sample, made_sweep, named_data, packed
from packcore.materialize.selects import generator
from packcore.materialize.selects.negatives import mutants_of
from packcore.materialize.selects.question import question_of
from packcore.materialize.selects.variants import named
from packcore.materialize.wishing import seed_of, sweep_size, unmet_wish, wished
from packcore.pack.generated import Generated
from packcore.pack.materialization import SAMPLE, SWEEP
from packcore.pack.pack import Pack
from packcore.pack.sweep import Database
from packcore.pack.tasks import Task

_ROUNDS = 2
Case = tuple[Database, Result]


def generate(pack: Pack, task: Task) -> Generated:
    setup, _ = setup_of(pack, task)
    after = replace(pack, domain=domain_after(pack.domain, task.setup))
    if setup and touches_tables(setup):
        return _Generator(pack, after, task, setup).generated()
    generated = generator.generate(after, task.id)
    materialization = generated.materialization.model_copy(update={"setup_sql": task.setup.strip()})
    return replace(generated, materialization=materialization)


class _Generator:
    def __init__(self, pack: Pack, after: Pack, task: Task, setup: Script) -> None:
        self.pack, self.task, self.setup, self.ground = pack, task, setup, ground_of(pack)
        self.question, wrongs = question_of(after, task, schema_of(after.domain))
        solutions = (self.question.reference, *self.question.alts.values(), *wrongs.values())
        self.trees = [*setup.written, *(tree for one in solutions for tree in one.query.written)]
        self.warnings: list[str] = []

    def generated(self) -> Generated:
        made = list(self._authored())
        if self.task.data == "generated":
            made += list(self._wished(holds_sample(made)))
            made += list(self._swept(holds_sample(made)))
        if not holds_sample(made):
            problem = "It fails on every database, or the task has no one answer after it. Add rows in data/sample.sql."
            raise Refusal(Fault(self.pack.folder / "tasks.json", f"[{self.task.id}].setup", problem))
        made.sort(key=lambda one: one.variant.kind != SAMPLE)
        checks = checks_for(self.task, self.question.reference.form, [one.variant for one in made])
        return packed(self.pack, self.task, made, checks, self.warnings, list(mutants_of(self.question)))

    def _authored(self) -> Iterator[MadeVariant]:
        for id, kind, database, source in named_data(self.pack, self.ground):
            if cases := self._cases([database], generated=False):
                yield named(self.question, id, kind, None, cases[0][0])
            else:
                problem = "the setup or the reference fails on it"
                self.warnings.append(f"data/{source.path.name} is not used for this task: {problem}.")

    def _wished(self, has_sample: bool) -> Iterator[MadeVariant]:
        for id, kind, seed, databases in wished(self.pack, self.task, self.ground, self.trees, has_sample):
            cases = self._cases(databases)
            if not cases:
                raise unmet_wish(self.pack, self.task, id)
            yield named(self.question, id, kind, seed, cases[0][0])

    def _swept(self, has_sample: bool) -> Iterator[MadeVariant]:
        seed, size, cases = seed_of(self.pack, self.task, SWEEP), sweep_size(self.pack, self.task), list[Case]()
        for drawn in islice(drawn_for(self.trees, self.ground, self.question.schema, seed, size), _ROUNDS):
            cases += self._cases(drawn)
            if len(cases) >= size:
                break
        if not has_sample:
            own = seed_of(self.pack, self.task, SAMPLE)
            public = [samples.pack_sample(self.ground), *samples.realistic(self.ground, self.trees, own, 12)]
            yield from (named(self.question, SAMPLE, SAMPLE, own, rows) for rows, _ in self._cases(public)[:1])
        if cases:
            databases, answers = zip(*sorted(cases, key=lambda case: not case[1].rows)[:size], strict=True)
            yield made_sweep(seed, databases, sweep_outcome(answers, self.question.reference.form))

    def _cases(self, databases: list[Database], generated: bool = True) -> list[Case]:
        """What the setup makes of each database, if the task has one answer there. Those with rows in it come first."""
        prepared = list(_set_up(databases, self.setup, self.ground))
        answers = self.question.answers(prepared, generated) if prepared else []
        cases = [(rows, answer) for rows, answer in zip(prepared, answers, strict=True) if isinstance(answer, Result)]
        return sorted(cases, key=lambda case: not case[1].rows)


def _set_up(databases: list[Database], setup: Script, ground: Ground) -> Iterator[Database]:
    schema = schema_of(ground.domain)
    for database in databases:
        with suppress(DataError):
            state = setup.run(State.of(schema, database), author_bench(schema)).state
            yield {key: state.rows[key] for key in state.schema.tables if state.rows.get(key)}
