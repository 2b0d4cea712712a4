"""The files that `packcore init` writes."""

import json
from collections.abc import Iterator
from pathlib import Path

from packcore.faults import Fault, Refusal
from packcore.files import write
from packcore.pack.fields import safe_id
from packcore.pack.schemas import SCHEMA_FILES, SCHEMAS_FOLDER

_STARTER = Path(__file__).with_name("starter")
_IGNORED = (".depot/", "out/", "__pycache__/")


def scaffold(root: Path, pack: str, dialect: str) -> Iterator[Path]:
    try:
        safe_id(pack)
    except ValueError as unsafe:
        raise Refusal(Fault(root / "packs", "--pack", str(unsafe))) from unsafe
    if (root / "packs" / pack).exists():
        raise Refusal(Fault(root / "packs" / pack, "", "This pack already exists. Name a new one with --pack."))
    for name, text in _files(pack, dialect, with_homework=not (root / "homework").exists()):
        if not (root / name).exists():
            write(root / name, text)
            yield root / name


def _files(pack: str, dialect: str, with_homework: bool) -> Iterator[tuple[Path, str]]:
    yield Path("dodo.py"), "from packcore.dodo import *\n"
    yield Path(".gitignore"), "".join(f"{line}\n" for line in _IGNORED)
    for part in ("packs", "homework") if with_homework else ("packs",):
        for path in sorted(filter(Path.is_file, (_STARTER / part).rglob("*"))):
            text = path.read_text(encoding="utf-8").replace('"dialect": "duckdb"', f'"dialect": "{dialect}"')
            yield Path(part, pack, path.relative_to(_STARTER / part)), text
    for name in SCHEMA_FILES:
        yield Path(".vscode", name), (SCHEMAS_FOLDER / name).read_text(encoding="utf-8")
    schemas = [{"fileMatch": [pattern], "url": f"./.vscode/{name}"} for name, pattern in SCHEMA_FILES.items()]
    yield Path(".vscode", "settings.json"), json.dumps({"json.schemas": schemas}, indent=2) + "\n"
