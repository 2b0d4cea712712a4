"""The files that `packcore init` writes."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from packcore.documents import json_text
from packcore.faults import Fault, Refusal
from packcore.files import write_together
from packcore.pack.fields import safe_id
from packcore.pack.schemas import SCHEMA_FILES, SCHEMAS_FOLDER

_STARTER = Path(__file__).with_name("starter")
_IGNORED = (".depot/", "out/", "__pycache__/")


def require_new(root: Path, pack: str) -> None:
    try:
        safe_id(pack)
    except ValueError as unsafe:
        raise Refusal(Fault(root / "packs", "--pack", str(unsafe))) from unsafe
    if (root / "packs" / pack).exists():
        raise Refusal(Fault(root / "packs" / pack, "", "This pack already exists. Name a new one with --pack."))


def scaffold(root: Path, files: Mapping[Path, str]) -> list[Path]:
    """Writes those of these files, and of a course's own, that are not there yet."""
    wanted = {root / name: text for name, text in (*_course_files(), *files.items())}
    new = {path: [text.encode()] for path, text in wanted.items() if not path.exists()}
    write_together(new)
    return list(new)


def example_files(root: Path, pack: str, dialect: str) -> Iterator[tuple[Path, str]]:
    """Example students are added only to a course that has no homework."""
    for part in ("packs",) if (root / "homework").exists() else ("packs", "homework"):
        for path in sorted(filter(Path.is_file, (_STARTER / part).rglob("*"))):
            text = path.read_text(encoding="utf-8").replace('"dialect": "duckdb"', f'"dialect": "{dialect}"')
            yield Path(part, pack, path.relative_to(_STARTER / part)), text


def _course_files() -> Iterator[tuple[Path, str]]:
    yield Path("dodo.py"), "from packcore.dodo import *\n"
    yield Path(".gitignore"), "".join(f"{line}\n" for line in _IGNORED)
    for name in SCHEMA_FILES:
        yield Path(".vscode", name), (SCHEMAS_FOLDER / name).read_text(encoding="utf-8")
    schemas = [{"fileMatch": [pattern], "url": f"./.vscode/{name}"} for name, pattern in SCHEMA_FILES.items()]
    yield Path(".vscode", "settings.json"), json_text({"json.schemas": schemas})
