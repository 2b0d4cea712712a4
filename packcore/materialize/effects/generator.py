"""Makes a dml or ddl task's materialization. The same sources give the same bytes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from packcore.checks.effects.recording import NUMBERED, record
from packcore.checks.normalize import Form
from packcore.digest import digest
from packcore.engine.inserts import inserts_of
from packcore.faults import Fault, Refusal
from packcore.materialize.checklist import checks_for
from packcore.materialize.drawing import samples
from packcore.materialize.effects.choosing import Case, Chooser
from packcore.materialize.effects.databases import drawn_for
from packcore.materialize.effects.scripts import scripts_of
from packcore.materialize.effects.sweeping import view_sweep
from packcore.materialize.ground import Ground, ground_of
from packcore.materialize.packing import MadeVariant, made_sweep, named_data, packed, variant_of
from packcore.materialize.wishing import seed_of, sweep_size, unmet_wish, wished
from packcore.pack.generated import Generated
from packcore.pack.materialization import SAMPLE, SWEEP, TARGETED, Check, Expected, Params, Variant
from packcore.pack.pack import Pack
from packcore.pack.sweep import Database
from packcore.pack.tasks import CheckType, Task

_VARIANTS = {"dml": 10, "ddl": 3}
_DRAWN_A_ROUND, _ROUNDS = 120, 3
_SAMPLE_TRIES = 12


def generate(pack: Pack, task: Task) -> Generated:
    return _Generator(pack, task).generated()


class _Named(NamedTuple):
    id: str
    kind: str
    seed: int | None
    case: Case
    script: str = ""
    """The author's own text of it."""


class _Generator:
    def __init__(self, pack: Pack, task: Task) -> None:
        self.pack, self.task = pack, task
        self.ground, self.scripts = ground_of(pack), scripts_of(pack, task)
        self.chooser, self.warnings = Chooser(self.scripts), list[str]()

    def generated(self) -> Generated:
        named = list(self._authored())
        if self.task.data == "generated":
            named += self._generated(has_sample=any(one.kind == SAMPLE for one in named))
        named.sort(key=lambda one: one.kind != SAMPLE)
        self._require_work(named)
        made = list(map(self._made, named))
        if self.task.kind == "ddl" and self.task.data == "generated":
            made += self._sweep(named[0].case)
        numbered = sorted({name for one in named for name in one.case.goal.standard.numbered})
        checks = tuple(_checks(self.task, [one.variant for one in made], self.scripts.exercise.listed, numbered))
        return packed(self.pack, self.task, made, checks, self.warnings, self.chooser.mutants)

    def _authored(self) -> Iterator[_Named]:
        for id, kind, database, source in named_data(self.pack, self.ground):
            case = self.chooser.case(database, generated=False)
            if isinstance(case, str):
                self.warnings.append(f"data/{source.path.name} is not used for this task: on it, {case}.")
            else:
                yield _Named(id, kind, None, case, source.text)

    def _generated(self, has_sample: bool) -> list[_Named]:
        named = []
        for id, kind, seed, databases in wished(self.pack, self.task, self.ground, self.scripts.trees, has_sample):
            case = self._best(databases)
            if case is None:
                raise unmet_wish(self.pack, self.task, id)
            named.append(_Named(id, kind, seed, case))
        seed = seed_of(self.pack, self.task, SWEEP)
        wanted = _VARIANTS["dml" if self.chooser.mutants else self.task.kind]
        chosen = self.chooser.chosen(self._drawn(seed, _ROUNDS), wanted)
        named += [_Named(f"{TARGETED}-{number}", TARGETED, seed, case) for number, case in enumerate(chosen, start=1)]
        if chosen and not has_sample and not any(one.kind == SAMPLE for one in named):
            seed = seed_of(self.pack, self.task, SAMPLE)
            named += [_Named(SAMPLE, SAMPLE, seed, case) for case in filter(None, [self._sample(seed)])]
        return named

    def _sample(self, seed: int) -> Case | None:
        """The pack's own sample if the task has work to do on it, else one drawn around the task's literals."""

        def databases() -> Iterator[Database]:
            yield samples.pack_sample(self.ground)
            yield from samples.realistic(self.ground, self.scripts.trees, seed, _SAMPLE_TRIES)
            # Nothing of a sealed variant or of the author's other files may be shown, so these are drawn anew.
            public = {name: rows for name, rows in self.ground.authored.items() if name == SAMPLE}
            tiny = self._drawn(seed, _ROUNDS, replace(self.ground, authored=public))
            yield from sorted(tiny, key=lambda database: -sum(map(len, database.values())))

        return self._best(databases())

    def _best(self, databases: Iterable[Database]) -> Case | None:
        """The first on which the reference has work to do, or else the first on which the task has one answer."""
        first = None
        for case in map(self.chooser.case, databases):
            if isinstance(case, Case) and case.is_fruitful:
                return case
            first = first or (case if isinstance(case, Case) else None)
        return first

    def _drawn(self, seed: int, rounds: int, ground: Ground | None = None) -> Iterator[Database]:
        endless = drawn_for(self.scripts.trees, ground or self.ground, self.scripts.schema, seed, _DRAWN_A_ROUND)
        return chain.from_iterable(islice(endless, rounds))

    def _require_work(self, named: Sequence[_Named]) -> None:
        path = self.pack.reference_path(self.task.id)
        if not named or named[0].kind != SAMPLE:
            reasons = [f"on generated databases, {reason}" for reason, _ in self.chooser.dropped.most_common(1)]
            why = next(iter(reasons), "it has no sample on which the reference runs")
            problem = f"The task has no one answer: {why}. Mend it, or add rows in data/sample.sql."
            raise Refusal(Fault(path, "", problem))
        if not any(one.case.is_fruitful for one in named):
            problem = "It changes nothing on any database, so an empty answer would pass. Add rows for it in data/."
            raise Refusal(Fault(path, "", problem))
        if not named[0].case.is_fruitful:
            self.warnings.append("The reference changes nothing on the sample, so students cannot see what it does.")

    def _made(self, one: _Named) -> MadeVariant:
        database = one.case.database
        data = one.script or inserts_of(database, self.ground.schema)
        expected = record(one.case.goal, self.scripts.exercise)
        return MadeVariant(variant_of(one.id, one.kind, one.seed, database), data.encode(), expected)

    def _sweep(self, sample: Case) -> Iterator[MadeVariant]:
        seed, size = seed_of(self.pack, self.task, SWEEP), sweep_size(self.pack, self.task)
        if databases := view_sweep(self.scripts, self.ground, sample.goal.start, seed, size):
            yield made_sweep(seed, databases, Expected(result_hash=digest(databases)))


def _checks(task: Task, variants: Sequence[Variant], tables: Collection[str], numbered: list[str]) -> Iterator[Check]:
    """Those of a select task, on the same variants, but comparing what a script leaves."""
    type: CheckType = "db_schema" if task.kind == "ddl" else "table_state"
    own = {"tables": tables or None, "precision": task.result.precision} | ({NUMBERED: numbered} if numbered else {})
    for check in checks_for(task, Form(), variants):
        if check.compares_results:
            params = Params.model_validate({"variants": check.params.variants} | own)
            yield Check(name=check.name, type=type, section=task.sections.get(type, check.section), params=params)
        elif check.type == "sql_constraints":
            yield check
