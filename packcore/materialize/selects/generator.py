"""Makes one task's materialization. It runs in a worker, and the same sources give the same bytes."""

from collections.abc import Iterator
from dataclasses import replace

from packcore.checks.selects.ranked import Ranked
from packcore.engine.batch import scratch
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.result import Result
from packcore.engine.sandbox import DataError
from packcore.faults import Fault, Refusal
from packcore.materialize.checklist import checks_for
from packcore.materialize.ground import ground_of, legal_database
from packcore.materialize.outcomes import sweep_outcome
from packcore.materialize.packing import MadeVariant, holds_sample, made_sweep, named_data, packed
from packcore.materialize.selects import cautions
from packcore.materialize.selects.negatives import mutants_of
from packcore.materialize.selects.question import question_of
from packcore.materialize.selects.search import SWEEP_SIZE, Sweep, sweep_of
from packcore.materialize.selects.unstated import unstated_facts
from packcore.materialize.selects.variants import TRIES, generated_sample, most_telling, named, targeted
from packcore.materialize.wishing import seed_of, sweep_size, unmet_wish, wished
from packcore.pack.generated import Generated
from packcore.pack.materialization import SAMPLE, SWEEP, TARGETED
from packcore.pack.pack import Pack
from packcore.pack.sweep import Database
from packcore.verdict import Rejected

_FIXED_ROWS = 60_000
"""Every database of a sweep repeats the fixed tables, so large ones make for a smaller sweep."""
_SMALLEST_SWEEP = 50
_ROWS_OF_A_MUTANT = 5000


def generate(pack: Pack, task_id: str) -> Generated:
    """Every mutant that runs is among its negatives: `proof.sifted` sets apart those that pass."""
    return _Generator(pack, task_id).generated()


class _Generator:
    def __init__(self, pack: Pack, task_id: str) -> None:
        self.pack, self.task = pack, pack.tasks[task_id]
        self.ground = ground_of(pack)
        self.question, self.wrongs = question_of(pack, self.task, self.ground.schema)
        self.mutants = mutants_of(self.question)
        written = (self.question.reference, *self.question.alts.values(), *self.wrongs.values())
        self.trees = [tree for solution in written for tree in solution.query.written]
        self.warnings = list(cautions.of_reference(self.task, self.question))

    def generated(self) -> Generated:
        made, is_alone = list(self._authored()), self.task.data == "author"
        made = self._alone(made) if is_alone else self._with_generated(made)
        checks = checks_for(self.task, self.question.reference.form, [one.variant for one in made])
        generated = packed(self.pack, self.task, made, checks, self.warnings, list(self.mutants))
        facts = {"unstated": {} if is_alone else unstated_facts(self.trees, self.ground)}
        return replace(generated, materialization=generated.materialization.model_copy(update=facts))

    def _authored(self) -> Iterator[MadeVariant]:
        for id, kind, database, source in named_data(self.pack, self.ground):
            (answer,) = self.question.answers([database], generated=False)
            if isinstance(answer, Result):
                yield self._named(id, kind, None, database, source.text)
                most = _ROWS_OF_A_MUTANT + 2 * len(answer.rows)
                self.mutants = {n: query for n, query in self.mutants.items() if self._is_light(query, database, most)}
            else:
                self.warnings.append(f"data/{source.path.name} is not used for this task: on it, {answer}.")

    def _is_light(self, mutant: Ranked, database: Database, most_rows: int) -> bool:
        """A join without its condition can be huge on the author's data, and would slow every `verify`."""
        if sum(map(len, database.values())) < 100:
            return True
        sandbox = scratch(self.ground.schema, AUTHOR_LIMITS)
        sandbox.fill(database)
        try:
            sandbox.select(mutant.query.sql, most_rows)
        except Rejected as rejected:
            return isinstance(rejected, DataError)
        return True

    def _alone(self, authored: list[MadeVariant]) -> list[MadeVariant]:
        if not holds_sample(authored):
            problem = (
                " ".join(w for w in self.warnings if w.startswith("data/sample")) or "There is no data/sample.sql."
            )
            step = 'Mend that, or remove "data": "author".'
            raise Refusal(Fault(self.pack.folder / "tasks.json", f"[{self.task.id}].data", f"{problem} {step}"))
        if len(authored) == 1:
            self.warnings.append("The task is graded on the public sample alone, so a hard-coded result passes.")
        return authored

    def _with_generated(self, authored: list[MadeVariant]) -> list[MadeVariant]:
        seed, size = seed_of(self.pack, self.task, SWEEP), sweep_size(self.pack, self.task, self._usual_size())
        negatives = [*self.wrongs.values(), *self.mutants.values()]
        sweep = sweep_of(self.question, self.ground, self.trees, negatives, seed, size)
        if not sweep.cases:
            raise Refusal(Fault(self.pack.reference_path(self.task.id), "", _why_empty(sweep)))
        if self.ground.schema.tables_read(self.question.reference.query.tree):
            self.warnings += cautions.of_sweep(sweep, size)
        made = [*authored, *self._wished(has_sample=holds_sample(authored))]
        made += [] if holds_sample(made) else [self._sample(sweep)]
        made.sort(key=lambda one: one.variant.kind != SAMPLE)
        for number, case in enumerate(targeted(sweep.cases), start=1):
            made.append(self._named(f"{TARGETED}-{number}", TARGETED, seed, case.database))
        made += self._found()
        outcome = sweep_outcome((case.answer for case in sweep.cases), self.question.reference.form)
        return [*made, made_sweep(seed, [case.database for case in sweep.cases], outcome)]

    def _found(self) -> Iterator[MadeVariant]:
        """These rows were generated too, so a later fact or alt rules them out as it does the sweep's."""
        for id, source in self.pack.found.get(self.task.id, {}).items():
            try:
                database = legal_database(source, self.ground)
            except Rejected as rejected:
                self.warnings.append(f"data/{source.path.name} is not used, and can be deleted. {rejected}")
                continue
            (answer,) = self.question.answers([database])
            if isinstance(answer, Result):
                yield self._named(id, TARGETED, None, database)
            else:
                self.warnings.append(f"data/{source.path.name} is not used, and can be deleted: on it, {answer}.")

    def _sample(self, sweep: Sweep) -> MadeVariant:
        """If it has to be one of the sweep's databases, that leaves the sweep: nothing sealed is shown."""
        seed = seed_of(self.pack, self.task, SAMPLE)
        case = generated_sample(self.question, self.ground, self.trees, seed, sweep.cases)
        sweep.cases = [sealed for sealed in sweep.cases if sealed is not case] or sweep.cases
        return self._named(SAMPLE, SAMPLE, seed, case.database)

    def _wished(self, has_sample: bool) -> Iterator[MadeVariant]:
        for id, kind, seed, databases in wished(self.pack, self.task, self.ground, self.trees, has_sample, TRIES):
            case = most_telling(self.question, self.ground, databases, seed)
            if case is None:
                raise unmet_wish(self.pack, self.task, id)
            yield self._named(id, kind, seed, case.database)

    def _named(self, id: str, kind: str, seed: int | None, database: Database, script: str = "") -> MadeVariant:
        made = named(self.question, id, kind, seed, database, script)
        self.warnings += cautions.of_sample(made.expected) if kind == SAMPLE else ()
        return made

    def _usual_size(self) -> int:
        if set(self.ground.schema.tables_read(self.question.reference.query.tree)) <= set(self.ground.fixed):
            return _SMALLEST_SWEEP
        fixed_rows = sum(map(len, self.ground.fixed.values()))
        return max(_SMALLEST_SWEEP, min(SWEEP_SIZE, _FIXED_ROWS // max(fixed_rows, 1)))


def _why_empty(sweep: Sweep) -> str:
    if not sweep.dropped:
        return "No legal database could be generated. Check that the invariants and CHECKs can all hold at once."
    return f"The task has no one answer: on generated databases, {sweep.dropped.most_common(1)[0][0]}. Mend it."
