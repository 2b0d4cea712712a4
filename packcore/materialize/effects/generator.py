"""Makes a dml or ddl task's materialization. The same sources give the same bytes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from packcore.checks.effects.recording import NUMBERED, record
from packcore.checks.exam import Exam
from packcore.checks.finding import overall
from packcore.checks.marking import Request, judge_all
from packcore.digest import digest
from packcore.engine.inserts import inserts_of
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.faults import Fault, Refusal
from packcore.materialize import candidates
from packcore.materialize.effects.choosing import Case, Chooser
from packcore.materialize.effects.databases import drawn_for
from packcore.materialize.effects.packing import Made, named_data, packed, seed_of, variant_of
from packcore.materialize.effects.scripts import Scripts, scripts_of
from packcore.materialize.effects.sweeping import view_sweep
from packcore.materialize.ground import Ground, ground_of
from packcore.pack.generated import Generated
from packcore.pack.materialization import AUTHOR, SAMPLE, SWEEP, TARGETED, Check, Expected, Negative, Params, Variant
from packcore.pack.pack import Pack
from packcore.pack.sweep import pack_sweep
from packcore.pack.tasks import CheckType, Section, Task
from packcore.verdict import Verdict

_VARIANTS = {"dml": 10, "ddl": 3}
_DRAWN_A_ROUND, _ROUNDS = 120, 3
_SAMPLE_TRIES = 12


def generate(pack: Pack, task: Task) -> Generated:
    ground, scripts = ground_of(pack), scripts_of(pack, task)
    chooser, warnings = Chooser(scripts), list[str]()
    cases = dict(_authored(pack, chooser, ground, warnings))
    if task.data == "generated":
        cases |= _generated(task, scripts, chooser, ground, has_sample=any(v.kind == SAMPLE for v, _ in cases.values()))
    _require_work(pack, task, cases, chooser)
    ordered = sorted(cases.values(), key=lambda pair: pair[0].kind != SAMPLE)
    texts = {id: source.text for id, _, source in named_data(pack)}
    made = [
        Made(
            variant,
            (texts.get(variant.id, "") if variant.seed is None else inserts_of(case.database, ground.schema)).encode(),
            record(case.goal, scripts.exercise),
        )
        for variant, case in ordered
    ]
    sample = ordered[0][1]
    if not sample.is_fruitful:
        warnings.append("The reference changes nothing on the sample, so students cannot see what it should do.")
    if task.kind == "ddl" and task.data == "generated":
        made += _sweep(task, scripts, ground, sample)
    numbered = sorted({name for _, case in ordered for name in case.goal.standard.numbered})
    checks = tuple(_checks(task, [one.variant for one in made], scripts, numbered))
    return _with_mutants(pack, packed(pack, task, made, checks, warnings), chooser.mutants)


def _authored(
    pack: Pack, chooser: Chooser, ground: Ground, warnings: list[str]
) -> Iterator[tuple[str, tuple[Variant, Case]]]:
    for id, name, source in named_data(pack):
        case = chooser.case(ground.authored[name], generated=False)
        if isinstance(case, str):
            warnings.append(f"data/{source.path.name} is not used for this task: on it, {case}.")
        else:
            yield id, (variant_of(id, SAMPLE if id == SAMPLE else AUTHOR, None, case.database), case)


def _generated(
    task: Task, scripts: Scripts, chooser: Chooser, ground: Ground, has_sample: bool
) -> dict[str, tuple[Variant, Case]]:
    seed = seed_of(task, SWEEP)
    rounds = islice(drawn_for(scripts.trees, ground, scripts.schema, seed, _DRAWN_A_ROUND), _ROUNDS)
    chosen = chooser.chosen(chain.from_iterable(rounds), _VARIANTS["dml" if chooser.mutants else task.kind])
    found = {f"{TARGETED}-{number}": (TARGETED, seed, case) for number, case in enumerate(chosen, start=1)}
    if not has_sample and chosen:
        found[SAMPLE] = SAMPLE, seed_of(task, SAMPLE), _sample(scripts, chooser, ground, seed_of(task, SAMPLE), chosen)
    return {id: (variant_of(id, kind, own, case.database), case) for id, (kind, own, case) in found.items()}


def _sample(scripts: Scripts, chooser: Chooser, ground: Ground, seed: int, chosen: Sequence[Case]) -> Case:
    """The pack's own sample if the task has work to do on it, else one drawn around the task's literals."""
    shared = chooser.case(candidates.pack_sample(ground))
    if isinstance(shared, Case) and shared.is_fruitful:
        return shared
    drawn = map(chooser.case, candidates.realistic(ground, scripts.trees, seed, _SAMPLE_TRIES))
    fruitful = (case for case in drawn if isinstance(case, Case) and case.is_fruitful)
    if found := next(fruitful, None):
        return found
    # No sealed variant may be shown, so the last resort is drawn anew.
    (others,) = islice(drawn_for(scripts.trees, ground, scripts.schema, seed + 2, _DRAWN_A_ROUND), 1)
    cases = [case for case in map(chooser.case, others) if isinstance(case, Case)] or chosen
    return max(cases, key=lambda case: (case.is_fruitful, case.size))


def _require_work(pack: Pack, task: Task, cases: dict[str, tuple[Variant, Case]], chooser: Chooser) -> None:
    path = pack.folder / "solutions" / f"{task.id}.sql"
    if SAMPLE not in cases:
        reasons = [f"on generated databases, {reason}" for reason, _ in chooser.dropped.most_common(1)]
        why = next(iter(reasons), "it has no sample on which the reference runs")
        raise Refusal(Fault(path, "", f"The task has no one answer: {why}. Mend it, or add rows in data/sample.sql."))
    if not any(case.is_fruitful for _, case in cases.values()):
        problem = "It changes nothing on any database, so an empty answer would pass. Add rows for it in data/."
        raise Refusal(Fault(path, "", problem))


def _sweep(task: Task, scripts: Scripts, ground: Ground, sample: Case) -> Iterator[Made]:
    seed = seed_of(task, SWEEP)
    if databases := view_sweep(scripts, ground, sample.goal.start, seed):
        variant = Variant(id=SWEEP, kind=SWEEP, seed=seed, quotas={"databases": len(databases)})
        yield Made(variant, pack_sweep(databases), Expected(result_hash=digest(databases)))


def _checks(task: Task, variants: Sequence[Variant], scripts: Scripts, numbered: list[str]) -> Iterator[Check]:
    def check(name: str, type: CheckType, section: Section, params: Params) -> Check:
        return Check(name=name, type=type, section=task.sections.get(type, section), params=params)

    if task.require_constructs or task.forbid_constructs:
        yield check(
            "constructs",
            "sql_constraints",
            "public",
            Params(require=task.require_constructs, forbid=task.forbid_constructs),
        )
    shared = {"tables": scripts.exercise.listed or None, "precision": task.result.precision}
    for name, kinds in (("sample", [SAMPLE]), ("author-data", [AUTHOR]), ("generated-data", [TARGETED, SWEEP])):
        if ids := [variant.id for variant in variants if variant.kind in kinds]:
            params = Params.model_validate(shared | {"variants": ids} | ({NUMBERED: numbered} if numbered else {}))
            type: CheckType = "db_schema" if task.kind == "ddl" else "table_state"
            yield check(name, type, "public" if name == "sample" else "sealed", params)


def _with_mutants(pack: Pack, generated: Generated, mutants: Sequence[Negative]) -> Generated:
    """Each is judged as an answer would be. Those that are not valid SQL are dropped."""
    exam = Exam(pack.domain, generated, AUTHOR_LIMITS)
    names = tuple(check.name for check in exam.checks)
    found = judge_all(exam, [Request(mutant.sql, names) for mutant in mutants]) if mutants else []
    verdicts = [overall(findings.values()).verdict for findings in found]
    failing, passing = (
        tuple(mutant for mutant, verdict in zip(mutants, verdicts, strict=True) if verdict == wanted)
        for wanted in (Verdict.FAILED, Verdict.PASSED)
    )
    update = {"negatives": generated.materialization.negatives + failing, "survivors": passing}
    return replace(generated, materialization=generated.materialization.model_copy(update=update))
