"""A task's solutions as files that are not on disk yet, and what the sandbox makes of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from packcore.checks.exam import Exam
from packcore.drafting.names import Names, table_in
from packcore.drafting.replies import DraftedSolutions, has_words, shaped
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.workers import Workers
from packcore.faults import Fault, Refusal, suggestion
from packcore.files import Source
from packcore.materialize import refresh
from packcore.pack.fields import safe_id
from packcore.pack.materialization import SAMPLE, SWEEP
from packcore.pack.pack import Pack
from packcore.pack.solutions import Solutions
from packcore.pack.tasks import Task, VariantWish
from packcore.pack.wishes import as_comment

_MOST_WRONG, _MOST_VARIANTS, _MOST_ROWS = 8, 3, 200


def files_of(drafted: DraftedSolutions, task: Task, pack: Pack, own: Sequence[Source]) -> list[Source]:
    """Only for a reply in which `problems_in` finds nothing: labels become file names. The author's names win."""
    texts = {f"{task.id}.sql": drafted.reference} if drafted.reference else {}
    for wrong in drafted.wrong:
        hint = " ".join(wrong.hint.split())
        comment = f"-- hint: {hint}\n" if has_words(hint) else ""
        texts[f"{task.id}.wrong-{wrong.label}.sql"] = comment + wrong.sql.strip()
    taken = {file.path.name.casefold() for file in own}
    texts = {name: text for name, text in texts.items() if name.casefold() not in taken}
    if texts and takes_wishes(task):
        first = next(iter(texts))
        wishes = [as_comment(VariantWish.model_validate(wish)) for wish in _wishes(drafted)]
        texts[first] = "\n".join([*wishes, texts[first].strip()])
    return [Source(pack.folder / "solutions" / name, f"{text.strip()}\n".encode()) for name, text in texts.items()]


def takes_wishes(task: Task) -> bool:
    return task.data == "generated"


def problems_in(drafted: DraftedSolutions, own: Solutions, names: Names) -> Iterator[str]:
    if not own.reference and not has_words(drafted.reference or ""):
        yield "reference: Write it."
    if not (drafted.wrong or own.wrongs) or len(drafted.wrong) > _MOST_WRONG:
        yield f"wrong: Give from 1 to {_MOST_WRONG} wrong solutions."
    if len({wrong.label.casefold() for wrong in drafted.wrong}) < len(drafted.wrong):
        yield "wrong: Two have the same label. Rename one."
    for wrong in drafted.wrong:
        try:
            safe_id(wrong.label)
        except ValueError as unsafe:
            yield f"wrong.label: {unsafe}"
    yield from _wish_problems(drafted, names)


def _wish_problems(drafted: DraftedSolutions, names: Names) -> Iterator[str]:
    if len(drafted.variants) > _MOST_VARIANTS or any(q.rows > _MOST_ROWS for v in drafted.variants for q in v.quotas):
        yield f"variants: Ask for at most {_MOST_VARIANTS}, with at most {_MOST_ROWS} rows a table."
    for table in {quota.table: None for variant in drafted.variants for quota in variant.quotas}:
        if not table_in(names, table):
            yield f'variants: The schema has no table "{table}". {suggestion(table, names)}'
    for wish in _wishes(drafted):
        yield from (f"variants: {problem}" for problem in shaped(VariantWish, wish)[1])
        if str(wish["id"]).lower() in (SAMPLE, SWEEP):
            yield f'variants: The id "{wish["id"]}" is taken. Choose another.'


def solutions_in(files: Sequence[Source]) -> Solutions:
    solutions = Solutions()
    for file in sorted(files, key=lambda file: file.path.name):
        role, _, label = file.path.stem.partition(".")[2].partition("-")
        if role:
            (solutions.alts if role.lower() == "alt" else solutions.wrongs)[label] = file
        else:
            solutions.reference = file
    return solutions


def proved(pack: Pack, task: Task, files: Sequence[Source], workers: Workers) -> Exam:
    """Materialize the task from these files in memory, as `doit` will from disk. Refuses with all that is wrong."""
    solutions = solutions_in(files)
    assert solutions.reference is not None
    alone = replace(pack, tasks={task.id: task}, solutions={task.id: solutions})
    exam = Exam(pack.domain, refresh.proved(alone, task.id, workers), AUTHOR_LIMITS)
    outcomes = exam.generated.materialization.expected.values()
    if task.kind == "select" and not any(outcome.result_rows for outcome in outcomes):
        problem = "It returns no row on any database, so it checks nothing. Mend it."
        raise Refusal(Fault(solutions.reference.path, "", problem))
    return exam


def _wishes(drafted: DraftedSolutions) -> list[dict[str, object]]:
    return [{"id": wish.id, "quotas": {quota.table: quota.rows for quota in wish.quotas}} for wish in drafted.variants]
