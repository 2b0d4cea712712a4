"""Makes one task's materialization. It runs in a worker, and the same sources give the same bytes."""

from collections.abc import Iterator
from dataclasses import dataclass

from packcore.checks.expected import record
from packcore.checks.ranked import Ranked
from packcore.digest import digest
from packcore.engine.batch import scratch
from packcore.engine.facts import table_named
from packcore.engine.inserts import inserts_of
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.result import Result
from packcore.engine.sandbox import DataError
from packcore.faults import Fault, Refusal
from packcore.files import Source
from packcore.materialize import cautions
from packcore.materialize.checklist import checks_for
from packcore.materialize.ground import ground_of, legal_database
from packcore.materialize.negatives import mutants_of
from packcore.materialize.outcomes import sweep_outcome
from packcore.materialize.question import question_of
from packcore.materialize.search import SWEEP_SIZE, Sweep, sweep_of
from packcore.materialize.unstated import unstated_facts
from packcore.materialize.variants import generated_sample, targeted, with_quotas
from packcore.pack.generated import Generated, variant_path
from packcore.pack.materialization import (
    AUTHOR,
    QUOTA,
    SAMPLE,
    SWEEP,
    TARGETED,
    Expected,
    Materialization,
    Negative,
    Variant,
)
from packcore.pack.pack import Pack
from packcore.pack.sweep import Database, pack_sweep
from packcore.pack.tasks import VariantWish
from packcore.pack.wishes import wishes_for
from packcore.verdict import Rejected

_FIXED_ROWS = 60_000
"""Every database of a sweep repeats the fixed tables, so large ones make for a smaller sweep."""
_SMALLEST_SWEEP = 50
_ROWS_OF_A_MUTANT = 5000


@dataclass(frozen=True)
class _Made:
    variant: Variant
    data: bytes
    expected: Expected


def generate(pack: Pack, task_id: str) -> Generated:
    """Every mutant that runs is among its negatives: `proof.sifted` sets apart those that pass."""
    return _Generator(pack, task_id).generated()


class _Generator:
    def __init__(self, pack: Pack, task_id: str) -> None:
        self.pack, self.task, self.solutions = pack, pack.tasks[task_id], pack.solutions[task_id]
        self.ground = ground_of(pack)
        self.question, self.wrongs = question_of(pack, self.task, self.ground.schema)
        self.mutants = mutants_of(self.question)
        written = (self.question.reference, *self.question.alts.values(), *self.wrongs.values())
        self.trees = [tree for solution in written for tree in solution.query.written]
        self.wishes = {wish.id: wish for wish in wishes_for(self.task, self.solutions)}
        self.warnings = list(cautions.of_reference(self.task, self.question))

    def generated(self) -> Generated:
        assert self.solutions.reference is not None
        made = list(self._authored())
        made = self._alone(made) if self.task.data == "author" else self._with_generated(made)
        variants = tuple(one.variant for one in made)
        declared = [Negative(label=label, sql=source.text.strip()) for label, source in self.solutions.wrongs.items()]
        materialization = Materialization(
            task_id=self.task.id,
            source_hash=self.task.source_hash,
            solution_sql=self.solutions.reference.text.strip(),
            alts={label: source.text.strip() for label, source in self.solutions.alts.items()},
            variants=variants,
            checks=checks_for(self.task, self.question.reference.form, variants),
            expected={one.variant.id: one.expected for one in made},
            negatives=(*declared, *self.mutants),
            unstated={} if self.task.data == "author" else unstated_facts(self.trees, self.ground),
            warnings=tuple(self.warnings),
        )
        folder = self.pack.folder
        data = {one.variant.id: Source(variant_path(folder, self.task.id, one.variant), one.data) for one in made}
        return Generated(materialization, data)

    def _authored(self) -> Iterator[_Made]:
        for name in sorted(self.ground.authored, key=lambda name: name != SAMPLE):
            source, database = self.pack.data[name], self.ground.authored[name]
            (answer,) = self.question.answers([database], generated=False)
            if isinstance(answer, Result):
                id, kind = (SAMPLE, SAMPLE) if name == SAMPLE else (f"{AUTHOR}-{name}", AUTHOR)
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

    def _alone(self, authored: list[_Made]) -> list[_Made]:
        if not authored or authored[0].variant.kind != SAMPLE:
            problem = (
                " ".join(w for w in self.warnings if w.startswith("data/sample")) or "There is no data/sample.sql."
            )
            raise self._refusal("data", f'{problem} Mend that, or remove "data": "author".')
        if len(authored) == 1:
            self.warnings.append("The task is graded on the public sample alone, so a hard-coded result passes.")
        return authored

    def _with_generated(self, authored: list[_Made]) -> list[_Made]:
        seed, size = self._seed(SWEEP), self._sweep_size()
        negatives = [*self.wrongs.values(), *self.mutants.values()]
        sweep = sweep_of(self.question, self.ground, self.trees, negatives, seed, size)
        if not sweep.cases:
            assert self.solutions.reference is not None
            raise Refusal(Fault(self.solutions.reference.path, "", _why_empty(sweep)))
        if self.ground.schema.tables_read(self.question.reference.query.tree):
            self.warnings += cautions.of_sweep(sweep, size)
        made = [*self._sample(authored, sweep), *authored]  # which may take a database out of the sweep
        made += [self._wished(wish, QUOTA) for id, wish in self.wishes.items() if id not in (SAMPLE, SWEEP)]
        for number, case in enumerate(targeted(sweep.cases), start=1):
            made.append(self._named(f"{TARGETED}-{number}", TARGETED, seed, case.database))
        made += self._found()
        variant = Variant(id=SWEEP, kind=SWEEP, seed=seed, quotas={"databases": len(sweep.cases)})
        outcome = sweep_outcome((case.answer for case in sweep.cases), self.question.reference.form)
        return [*made, _Made(variant, pack_sweep([case.database for case in sweep.cases]), outcome)]

    def _found(self) -> Iterator[_Made]:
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

    def _sample(self, authored: list[_Made], sweep: Sweep) -> Iterator[_Made]:
        is_authored = any(one.variant.kind == SAMPLE for one in authored)
        if SAMPLE in self.wishes and is_authored:
            raise self._refusal("variants[sample]", "The sample is data/sample.sql, and is not generated. Remove this.")
        if SAMPLE in self.wishes:
            yield self._wished(self.wishes[SAMPLE], SAMPLE)
        elif not is_authored:
            case = generated_sample(self.question, self.ground, self.trees, self._seed(SAMPLE), sweep.cases)
            sweep.cases = [sealed for sealed in sweep.cases if sealed is not case] or sweep.cases
            yield self._named(SAMPLE, SAMPLE, self._seed(SAMPLE), case.database)

    def _wished(self, wish: VariantWish, kind: str) -> _Made:
        place = f"variants[{wish.id}].quotas"
        try:
            quotas = {table_named(name, self.ground.schema).key: count for name, count in wish.quotas.items()}
        except Rejected as rejected:
            raise self._refusal(place, rejected.message) from rejected
        case = with_quotas(self.question, self.ground, self.trees, self._seed(wish.id), quotas)
        if case is None:
            problem = "No legal database of this size was found on which the task has one answer."
            raise self._refusal(place, f"{problem} Check the sizes against the keys, the facts and the fixed tables.")
        return self._named(wish.id, kind, self._seed(wish.id), case.database)

    def _named(self, id: str, kind: str, seed: int | None, database: Database, script: str = "") -> _Made:
        reference, sandbox = self.question.reference, scratch(self.ground.schema, AUTHOR_LIMITS)
        sandbox.fill(database)
        result = reference.run(sandbox)
        self.warnings += cautions.of_sample(result) if kind == SAMPLE else ()
        variant = Variant(id=id, kind=kind, seed=seed, quotas={key: len(rows) for key, rows in database.items()})
        data = script or inserts_of(database, self.ground.schema)
        return _Made(variant, data.encode(), record(result, reference.form))

    def _seed(self, variant: str) -> int:
        wish = self.wishes.get(variant)
        return wish.seed if wish and wish.seed is not None else int(digest([self.task.id, variant])[:7], 16)

    def _sweep_size(self) -> int:
        if SWEEP in self.wishes and self.wishes[SWEEP].quotas:
            return self.wishes[SWEEP].quotas["databases"]
        if set(self.ground.schema.tables_read(self.question.reference.query.tree)) <= set(self.ground.fixed):
            return _SMALLEST_SWEEP
        fixed_rows = sum(map(len, self.ground.fixed.values()))
        return max(_SMALLEST_SWEEP, min(SWEEP_SIZE, _FIXED_ROWS // max(fixed_rows, 1)))

    def _refusal(self, field: str, problem: str) -> Refusal:
        return Refusal(Fault(self.pack.folder / "tasks.json", f"[{self.task.id}].{field}", problem))


def _why_empty(sweep: Sweep) -> str:
    if not sweep.dropped:
        return "No legal database could be generated. Check that the invariants and CHECKs can all hold at once."
    return f"The task has no one answer: on generated databases, {sweep.dropped.most_common(1)[0][0]}. Mend it."
