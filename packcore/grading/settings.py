"""`course.toml`: the teacher's choices. Everything in it has a default."""

import tomllib
from pathlib import Path

from pydantic import Field

from packcore.documents import Document, parse
from packcore.engine.limits import Limits
from packcore.faults import Fault, Refusal
from packcore.files import Source


class Settings(Document):
    """The teacher's choices for a course."""

    workers: int | None = Field(default=None, ge=1, le=256)
    """Processes that run SQL. By default one a core, up to 8."""
    limits: Limits = Limits()


def read_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    try:
        return parse(Settings, tomllib.loads(Source.read(path).text), path)
    except tomllib.TOMLDecodeError as error:
        raise Refusal(Fault(path, "", f"Not valid TOML: {error}. Mend that line.")) from error
