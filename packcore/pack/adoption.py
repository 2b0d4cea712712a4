"""Reads a materialization that another generator made, whichever choices the format left to it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from packcore.documents import parse
from packcore.faults import Fault, Refusal
from packcore.files import Source, visible
from packcore.pack.materialization import SAMPLE, SWEEP, Check, Expected, Materialization, Params, Variant
from packcore.pack.tasks import Task

_PUBLIC_WORDS = {SAMPLE, "public", "open", "visible", "demo", "example"}
_SEALED_WORDS = {"sealed", "hidden", "private", "secret"}
_VARIANT_KEYS = ("variant_id", "variant", "id")


def adopted(raw: dict[str, Any], path: Path, task: Task, folder: Path) -> tuple[Materialization, dict[str, Source]]:
    """The materialization as we would have spelt it, and by variant its data, which is in `folder`."""
    made = parse(Materialization, _respelt(raw, task), path)
    if made.task_id != task.id:
        raise Refusal(Fault(path, "task_id", f'It was made for "{made.task_id}". Mend that, or rename the file.'))
    if made.kind != task.kind and made.solution_sql:
        problem = f"These are the checks of a {made.kind} task, and this is a {task.kind} task. Mend one of them."
        raise Refusal(Fault(path, "checks", problem))
    sample = _sample(made, path)
    variants = tuple(one.model_copy(update={"kind": _kind(one, sample, folder)}) for one in made.variants)
    made = made.model_copy(update={"variants": variants, "checks": tuple(_told(one, task) for one in made.checks)})
    made = made.model_copy(update={"checks": (*made.checks, *_check_of_the_rest(made))})
    return made, {variant.id: _data(variant, made, folder) for variant in variants}


def _respelt(raw: dict[str, Any], task: Task) -> dict[str, Any]:
    variants = raw.get("variants") or ([{"id": SAMPLE, "kind": SAMPLE}] if task.kind == "ddl" else [])
    if not isinstance(variants, list) or not all(isinstance(one, dict) and "id" in one for one in variants):
        return raw
    ids, expected = [str(one["id"]) for one in variants], raw.get("expected")
    if isinstance(expected, list) and all(isinstance(one, dict) for one in expected):
        by_place = dict(enumerate(ids))
        expected = {
            str(next((one[key] for key in _VARIANT_KEYS if key in one), by_place.get(place))): one
            for place, one in enumerate(expected)
        }
    if isinstance(expected, dict):
        raw = raw | {"expected": {id: _outcome(one) if isinstance(one, dict) else one for id, one in expected.items()}}
    return raw | {"variants": [one | {"id": id} for one, id in zip(variants, ids, strict=True)]}


def _outcome(raw: dict[str, Any]) -> dict[str, Any]:
    """Rows may be lists, objects, or only a count. Answers are compared with the reference, so a count is dropped."""
    outcome = {key: value for key, value in raw.items() if key in Expected.model_fields}
    match outcome.get("result_rows"):
        case int():
            del outcome["result_rows"]
        case [dict() as first, *_] as rows if all(isinstance(row, dict) for row in rows):
            outcome |= {"result_columns": list(first), "result_rows": [list(map(row.get, first)) for row in rows]}
    if isinstance(tables := outcome.get("table_state_rows"), dict) and not all(map(_are_lists, tables.values())):
        del outcome["table_state_rows"]
    return outcome


def _are_lists(rows: object) -> bool:
    return isinstance(rows, list) and all(isinstance(row, list) for row in rows)


def _sample(made: Materialization, path: Path) -> Variant:
    """The variant that says it is public, or that a public check names, or else the first that is not called sealed."""
    named = {id for check in made.checks if check.section == "public" for id in check.params.variants or ()}
    called = [(one, {*_words(one.kind), *_words(one.id)}) for one in made.variants if one.kind != SWEEP]
    choices = [
        *(one for one, _ in called if one.kind == SAMPLE),
        *(one for one, words in called if words & _PUBLIC_WORDS),
        *(one for one, _ in called if one.id in named),
        *(one for one, words in called if not words & _SEALED_WORDS),
    ]
    if not choices:
        raise Refusal(Fault(path, "variants", 'All are sealed. Give the kind "sample" to one that students may see.'))
    return choices[0]


def _kind(variant: Variant, sample: Variant, folder: Path) -> str:
    is_one_database = variant.kind == SWEEP and not (folder / variant.file_name).exists()
    return SAMPLE if variant is sample else "sealed" if is_one_database else variant.kind


def _told(check: Check, task: Task) -> Check:
    """What a check's parameters leave unsaid, or say in words of their own, is read from the task."""
    shape = task.result
    by_type: dict[str, dict[str, Any]] = {
        "schema": {"columns": shape.columns},
        "cardinality": {"cardinality": shape.cardinality},
        "sql_constraints": {"require": task.require_constructs or None, "forbid": task.forbid_constructs or None},
    }
    compared = {"ordered": shape.ordered, "precision": shape.precision, "tables": task.state_tables or None}
    asked = by_type.get(check.type, compared)
    params = Params.model_validate(asked | check.params.model_dump(exclude_none=True))
    return check.model_copy(update={"params": params})


def _check_of_the_rest(made: Materialization) -> Iterator[Check]:
    """Checks that name no variants are meant for all, so a sealed one is added for any that they would leave out."""
    comparing = [check for check in made.checks if check.reads_rows]
    tried = {variant.id for check in comparing for variant in made.variants_of(check)}
    rest = tuple(variant.id for variant in made.variants if variant.id not in tried)
    if rest and (model := next((check for check in comparing if check.params.variants is None), None)):
        params = model.params.model_copy(update={"variants": rest})
        yield Check(name="other-variants", type=model.type, section="sealed", params=params)


def _data(variant: Variant, made: Materialization, folder: Path) -> Source:
    """From `ID.sql`; or else from what has the id in its name, as `001_ID.sql` and the folder `ID/` have."""
    usual = folder / variant.file_name
    if usual.exists():
        return Source.read(usual)
    ids = [one.id for one in made.variants]
    paths = [path for path in _scripts(folder) if _owner(path.relative_to(folder).parts[0], ids) == variant.id]
    if not paths and made.kind != "ddl":
        raise Refusal(Fault(usual, "", f'The variant "{variant.id}" has no data. Save its INSERTs under this name.'))
    return Source(usual, "\n;\n".join(Source.read(path).text for path in paths).encode())


def _scripts(folder: Path) -> Iterator[Path]:
    for path in visible(folder):
        if path.is_dir():
            yield from _scripts(path)
        elif path.suffix.lower() == ".sql" and not path.stem.lower().endswith(".down"):
            yield path


def _owner(name: str, ids: Sequence[str]) -> str | None:
    """The id that a name holds: of several, the longest, and then the last, since a name may start with its place.

    >>> [_owner(name, ["edge", "edge-2", "1", "2"]) for name in ("01_edge.sql", "2_edge_2.sql", "02_variant_1.sql")]
    ['edge', 'edge-2', '1']
    """
    words = f" {' '.join(_words(name))} "
    places = {id: words.rfind(f" {' '.join(_words(id))} ") for id in ids}
    return max((id for id in ids if places[id] >= 0), key=lambda id: (len(id), places[id]), default=None)


def _words(name: str) -> list[str]:
    return [word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", name.casefold())]
