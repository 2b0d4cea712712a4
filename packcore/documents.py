"""Files with a structure: parsed into frozen values, with every fault named by file and field."""

import json
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from packcore.digest import digest
from packcore.faults import Fault, Refusal, suggestion
from packcore.files import Source, write


class Document(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _take_null_for_the_default(cls, raw: Any) -> Any:
        """Programs write null for what they leave out. Where null is itself a value, it stays."""
        if not isinstance(raw, dict):
            return raw
        return {key: value for key, value in raw.items() if value is not None or not cls._has_default_for_null(key)}

    @classmethod
    def _has_default_for_null(cls, key: str) -> bool:
        field = cls.model_fields.get(key)
        return field is not None and not field.is_required() and type(None) not in get_args(field.annotation)

    def hash_without(self, *fields: str) -> str:
        """Defaults are left out, so a field added by a later release changes no stored hash."""
        return digest(self.model_dump(mode="json", exclude=set(fields), exclude_defaults=True))


D = TypeVar("D", bound=Document)


def read_json(path: Path) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            keys = [key for key, _ in pairs]
            repeated = next(key for key in keys if keys.count(key) > 1)
            raise Refusal(Fault(path, repeated, "This key is written twice in one object. Keep one."))
        found.pop("$schema", None)
        return found

    try:
        raw = json.loads(data := Source.read(path).data, object_pairs_hook=without_repeats, strict=False)
        if b"\\ud" in data.lower():
            json.dumps(raw, ensure_ascii=False).encode()
        return raw
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start]).strip("'")
        raise Refusal(Fault(path, half, "This is half of a character. Remove it.")) from error
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Refusal(Fault(path, place, f"Not valid JSON ({error.msg}). Check the commas and quotes.")) from error
    except UnicodeDecodeError as error:
        raise Refusal(Fault(path, f"byte {error.start}", "This is not UTF-8. Save the file as UTF-8.")) from error
    except RecursionError as error:
        raise Refusal(Fault(path, "", "The brackets nest too deeply to read. Flatten them.")) from error


def read(model: type[D], path: Path) -> D:
    return parse(model, read_json(path), path)


def parse(model: type[D], raw: Any, path: Path) -> D:
    value, faults = salvage(model, raw, path)
    if value is None or faults:
        raise Refusal(*faults)
    return value


def salvage(model: type[D], raw: Any, path: Path, place: str = "") -> tuple[D | None, list[Fault]]:
    """The faults, and the value too if unknown keys are all that is wrong, so that later checks can still run."""
    try:
        return model.model_validate(raw), []
    except ValidationError as invalid:
        errors = invalid.errors()
    by_place: dict[str, Fault] = {}
    for fault in (_fault(model, error, raw, path, place) for error in errors):
        by_place.setdefault(fault.place, fault)  # Each member of a union has its own complaint.
    faults = list(by_place.values())
    if all(error["type"] == "extra_forbidden" for error in errors):
        return model.model_validate(raw, extra="ignore"), faults
    return None, faults


def save(document: Document, path: Path) -> None:
    write(path, _laid_out(document.model_dump(mode="json", exclude_none=True)) + "\n")


def _laid_out(value: Any, indent: str = "") -> str:
    """Indented JSON that keeps a list of plain values, such as a row, on one line: it makes readable diffs."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = [f"{inner}{_laid_out(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        return "[\n" + ",\n".join(inner + _laid_out(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)


def _fault(model: type[Document], error: ErrorDetails, raw: Any, path: Path, place: str) -> Fault:
    steps = _written_steps(error, raw)
    place += "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    match error["type"]:
        case "extra_forbidden":
            problem = f"Unknown key. {suggestion(str(steps[-1]), _keys_at(model, steps[:-1]))}"
        case "missing":
            problem = "This is required. Add it."
        case "model_type" | "dict_type":
            problem = "This should be an object with keys and values."
        case "tuple_type":
            problem = "This should be a list, in square brackets."
        case "value_error":
            problem = str(error["ctx"]["error"])
        case _:
            problem = f"{error['msg'].replace('Input', 'This', 1)}, not {repr(error['input'])[:60]}."
    return Fault(path, place.removeprefix("."), problem)


def _written_steps(error: ErrorDetails, raw: Any) -> list[str | int]:
    """The error's location, less the names that pydantic adds for the members of a union."""
    steps: list[str | int] = []
    for step in error["loc"]:
        try:
            reduce(getitem, [*steps, step], raw)
        except (LookupError, TypeError):
            if error["type"] != "missing":
                continue
        steps.append(step)
    return steps


def _keys_at(model: type[Document], steps: list[str | int]) -> list[str]:
    for step in steps:
        if field := model.model_fields.get(str(step)):
            model = next(_documents_in(field.annotation), model)
    return list(model.model_fields)


def _documents_in(annotation: Any) -> Iterator[type[Document]]:
    if isinstance(annotation, type) and issubclass(annotation, Document):
        yield annotation
    for argument in get_args(annotation):
        yield from _documents_in(argument)


def json_text(value: object) -> str:
    """As a file that people read and edit."""
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"
