"""Prompts are made from templates/. A file of the same name in a pack's drafting/templates/ takes one's place."""

import json
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, FileSystemLoader, PackageLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from packcore.drafting.ledger import FOLDER
from packcore.faults import Fault, Refusal
from packcore.pack.constructs import CONSTRUCTS, meaning
from packcore.pack.materialization import SAMPLE
from packcore.pack.pack import Pack

_SAMPLE_LINES, _LINE_WIDTH, _SAMPLE_CHARACTERS = 8, 300, 6000


class Prompts:
    def __init__(self, pack: Pack) -> None:
        self._own = pack.folder / FOLDER / "templates"
        self._templates = SandboxedEnvironment(
            loader=ChoiceLoader([FileSystemLoader(self._own, "utf-8-sig"), PackageLoader("packcore.drafting")]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        sample = _glimpse(pack.data[SAMPLE].text) if SAMPLE in pack.data else ""
        self._templates.globals |= {"domain": pack.domain, "sample": sample, "constructs": CONSTRUCTS}
        self._templates.filters |= {"json": _as_json, "meaning": meaning}

    def render(self, name: str, facts: dict[str, Any]) -> str:
        file = f"{name}.md.jinja"
        try:
            return self._templates.get_template(file).render(facts)
        except (TemplateError, UnicodeDecodeError) as error:
            path = Path(getattr(error, "filename", None) or self._own)
            place = f"line {line}" if (line := getattr(error, "lineno", None)) else ""
            raise Refusal(Fault(path, place, f"The prompt {file} cannot be made: {error}. Mend it.")) from error


def _as_json(value: Any) -> str:
    return json.dumps(
        value, ensure_ascii=False, default=lambda part: part.model_dump(mode="json", exclude_defaults=True)
    )


def _glimpse(script: str) -> str:
    """The first few rows of each table: enough to show how values are spelt, however large the sample."""
    lines: list[str] = []
    heading, count = "", 0
    for line in filter(str.strip, script.splitlines()):
        words = line.upper().replace("(", " ").split()[:3]
        if words[:1] == ["INSERT"] and " ".join(words) != heading:
            heading, count = " ".join(words), 0
        count += 1
        if count <= _SAMPLE_LINES:
            lines.append(line[:_LINE_WIDTH])
    return "\n".join(lines)[:_SAMPLE_CHARACTERS]
