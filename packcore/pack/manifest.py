"""`manifest.json`: which format and engine a pack was made for."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from pydantic import Field

from packcore.documents import Document, parse, read_json
from packcore.faults import Fault, Refusal

FORMAT_VERSION = 1
ENGINE = "duckdb"


class Engine(Document):
    name: str
    version: str = Field(pattern=r"^\d+(\.|$)")

    @property
    def major(self) -> tuple[str, int]:
        return self.name, int(self.version.partition(".")[0])


class Manifest(Document):
    """Which format and engine a pack was made for."""

    format_version: int
    engine: Engine


@cache
def installed() -> Manifest:
    return Manifest(format_version=FORMAT_VERSION, engine=Engine(name=ENGINE, version=version(ENGINE)))


def read_manifest(path: Path) -> Manifest:
    """The version is read first: another format may have keys that this one does not know."""
    raw = read_json(path)
    written = raw.get("format_version") if isinstance(raw, dict) else None
    if isinstance(written, int) and written != FORMAT_VERSION:
        step = "Install a newer packcore." if written > FORMAT_VERSION else "No release wrote it: restore the file."
        problem = f"This pack has format version {written}, and this packcore reads {FORMAT_VERSION}. {step}"
        raise Refusal(Fault(path, "format_version", problem))
    return parse(Manifest, raw, path)


def require_engine(manifest: Manifest, path: Path) -> None:
    made, here = manifest.engine, installed().engine
    if made.major != here.major:
        problem = (
            f"This pack was made with {made.name} {made.version}, and {here.name} {here.version} may give other "
            f"results. Run `packcore upgrade {path.parent.name}`, which says what moves."
        )
        raise Refusal(Fault(path, "engine", problem))
