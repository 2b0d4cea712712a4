"""Kinds of value that several pack files share."""

import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt

from packcore.faults import Fault, Refusal

ID_PATTERN = r"\w[\w-]{0,79}"
_WINDOWS_DEVICES = r"(?i)con|prn|aux|nul|(com|lpt)\d"


def safe_id(name: str) -> str:
    """An id becomes a file name on every system, and part of a doit task's name."""
    if not re.fullmatch(ID_PATTERN, name) or re.fullmatch(_WINDOWS_DEVICES, name):
        raise ValueError(f'"{name}" is not safe as a file name. Use up to 80 letters, digits, "_" and "-".')
    return name


def require_safe_name(path: Path) -> None:
    try:
        safe_id(path.stem if path.is_file() else path.name)
    except ValueError as unsafe:
        raise Refusal(Fault(path, "", str(unsafe))) from unsafe


def _ascending(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise ValueError("The minimum is above the maximum. Write [min, max].")
    return span


def within_the_calendar(moment: datetime) -> datetime:
    """It has room to be moved by a time zone or an extension."""
    if not 100 <= moment.year <= 9000:
        raise ValueError("Use a year from 100 to 9000.")
    return moment


def _joined(text: Any) -> Any:
    is_lines = isinstance(text, list) and all(isinstance(line, str) for line in text)
    return "\n".join(text) if is_lines else text


Id = Annotated[str, AfterValidator(safe_id), Field(json_schema_extra={"pattern": r"^[^\s./\\:=*]{1,80}$"})]
Span = Annotated[tuple[NonNegativeInt, NonNegativeInt], AfterValidator(_ascending)]
Text = Annotated[str, BeforeValidator(_joined, json_schema_input_type=str | list[str])]
"""A string, or a list of lines, since JSON has no multi-line strings."""
