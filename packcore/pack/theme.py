"""`theme/theme.json`: how a pack looks to students. Token names are a contract with its own version."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from packcore.documents import Document, parse, read_json
from packcore.faults import Fault, Refusal

THEME_VERSION = 1

Token = Annotated[str | None, Field(pattern=r"""^[\w\s#%.,()'"-]{1,200}$""")]
"""A CSS value, without the characters that could end a declaration or spell a URL."""


class Tokens(Document):
    """Each token that is set replaces the default."""

    background: Token = None
    surface: Token = None
    text: Token = None
    muted: Token = None
    border: Token = None
    accent: Token = None
    success: Token = None
    danger: Token = None
    font: Token = None
    code_font: Token = None
    radius: Token = None


class Theme(Document):
    """How a pack looks to students."""

    version: int
    tokens: Tokens = Tokens()
    dark: Tokens = Tokens()
    """What differs in dark mode."""


def read_theme(path: Path) -> Theme:
    raw = read_json(path)
    written = raw.get("version") if isinstance(raw, dict) else None
    if written not in (None, THEME_VERSION):
        problem = (
            f"This theme has version {written!r}, and this packcore reads {THEME_VERSION}. "
            f"Install a packcore that reads it, or use the token names of version {THEME_VERSION} and set that."
        )
        raise Refusal(Fault(path, "version", problem))
    return parse(Theme, raw, path)
