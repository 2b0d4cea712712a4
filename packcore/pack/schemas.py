"""JSON Schemas of the pack's files, for editors. `tools/write_generated.py` keeps the shipped copies current."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from packcore.documents import json_text
from packcore.pack.domain import Domain
from packcore.pack.manifest import Manifest
from packcore.pack.materialization import Materialization
from packcore.pack.state import State
from packcore.pack.tasks import Task
from packcore.pack.theme import Theme

SCHEMAS_FOLDER = Path(__file__).with_name("json-schemas")
SCHEMA_FILES = {
    "domain.schema.json": "packs/*/domain.json",
    "tasks.schema.json": "packs/*/tasks.json",
    "theme.schema.json": "packs/*/theme/theme.json",
}
"""Those for the files that authors write, with the files that each describes."""

_MODELS: dict[str, Any] = {
    "domain": Domain,
    "tasks": list[Task],
    "theme": Theme,
    "materialization": Materialization,
    "manifest": Manifest,
    "state": State,
}


def json_schemas() -> dict[Path, str]:
    return {SCHEMAS_FOLDER / f"{name}.schema.json": _text(model) for name, model in _MODELS.items()}


def _text(model: Any) -> str:
    schema: dict[str, Any] = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    schema |= TypeAdapter(model).json_schema()
    if "properties" in schema:
        schema["properties"]["$schema"] = {"type": "string"}
    return json_text(schema)
