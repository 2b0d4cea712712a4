"""`theme/theme.json`: how a pack looks to students. Token names are a contract with its own version."""

import re
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from packcore.documents import Document, parse, read_json
from packcore.faults import Fault, Refusal

THEME_VERSION = 1

_WORDS = r"[\w #%.,/-]"
_VALUE = re.compile(rf"""({_WORDS}|[()]|'{_WORDS}*'|"{_WORDS}*")+""")


def _plain_value(value: str) -> str:
    """It is written into a style sheet, so it must neither end its declaration nor fetch anything."""
    depths = list(accumulate((sign == "(") - (sign == ")") for sign in value))
    if not _VALUE.fullmatch(value) or min(depths) < 0 or depths[-1] or re.search(r"(?i)(url|src|image)[\w-]*\(", value):
        raise ValueError('This is not a plain CSS value. Write one like "#0b7a62", "6px" or "Georgia, serif".')
    return value


Token = Annotated[str, Field(max_length=200), AfterValidator(_plain_value)] | None


class Tokens(Document):
    """Each token that is set replaces the default."""

    background: Token = None
    surface: Token = None
    text: Token = None
    muted: Token = None
    border: Token = None
    accent: Token = None
    success: Token = None
    warning: Token = None
    danger: Token = None
    font: Token = None
    code_font: Token = None
    radius: Token = None


class Theme(Document):
    """How a pack looks to students."""

    version: int
    tokens: Tokens = Field(default_factory=Tokens)
    dark: Tokens = Field(default_factory=Tokens)
    """What differs in dark mode."""


@cache
def _default() -> Theme:
    return Theme(
        version=THEME_VERSION,
        tokens=Tokens(
            background="#f5f6f8",
            surface="#ffffff",
            text="#1b2130",
            muted="#5c6577",
            border="#dfe3ea",
            accent="#3355cc",
            success="#17753b",
            warning="#8f5a00",
            danger="#c02b33",
            font="system-ui, 'Segoe UI', Roboto, sans-serif",
            code_font="ui-monospace, 'Cascadia Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace",
            radius="10px",
        ),
        dark=Tokens(
            background="#11141a",
            surface="#1a1e27",
            text="#e5e8ef",
            muted="#9aa3b5",
            border="#2e3442",
            accent="#8fa8ff",
            success="#5fd088",
            warning="#eebb55",
            danger="#ff8a8f",
        ),
    )


def css_variables(theme: Theme | None, *, dark: bool) -> dict[str, str]:
    """Fonts and the radius carry over into dark mode. A colour chosen for a light page might be unreadable there.

    >>> theme = Theme(version=1, tokens=Tokens(text="black", code_font="Hack"))
    >>> [css_variables(theme, dark=True)[name] for name in ("--text", "--code-font")]
    ['#e5e8ef', 'Hack']
    """
    own = theme or _default()
    values = _set(_default().tokens) | _set(own.tokens)
    if dark:
        lightened = {"accent": f"color-mix(in oklab, {own.tokens.accent} 55%, white)"} if own.tokens.accent else {}
        values |= _set(_default().dark) | lightened | _set(own.dark)
    return {f"--{name.replace('_', '-')}": value for name, value in values.items()}


def _set(tokens: Tokens) -> dict[str, str]:
    return tokens.model_dump(exclude_none=True)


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
