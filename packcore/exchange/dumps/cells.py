"""What type a spreadsheet's column has, and its cells as SQL spells them."""

import re
import unicodedata
from collections.abc import Collection
from datetime import UTC
from decimal import Decimal
from typing import NamedTuple

from packcore.exchange.moments import Unclear, looks_like_date, read_moments

_NULLS = {"", "NULL", "\\N"}
_GAPS = re.compile(r"(?i)null|none|nan|n/?a|-|—|#[A-ZА-Я/0]+[!?]?")
"""What marks a missing value among numbers or dates. Among words it is a word."""
_WITH_POINT = re.compile(r"[-+]?((0|[1-9]\d*|[1-9]\d{0,2}([, ]\d{3})+)(\.\d+)?|\.\d+)([eE][-+]?\d{1,2})?")
_WITH_COMMA = re.compile(r"[-+]?(0|[1-9]\d*|[1-9]\d{0,2}([. ]\d{3})+)(,\d+)?([eE][-+]?\d{1,2})?")
_NEARLY_A_NUMBER = re.compile(r"[^\w\s]{0,2} ?[1-9][\d.,]* ?[^\d\s]{0,4}")
_TIME = re.compile(r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d)?")
_TRUTHS = {"true": "true", "false": "false", "истина": "true", "ложь": "false", "wahr": "true", "falsch": "false"}
_MOST_DIGITS = 18


class Typed(NamedTuple):
    type: str
    cells: dict[str, str]
    """By the text in the file. One that is not here is NULL."""
    odd: str | None = None
    """A cell that keeps a column of numbers or dates from being one."""


class AmbiguousNumber(Unclear):
    def __init__(self, text: str) -> None:
        ValueError.__init__(self, f'"{text}" may be a fraction, or thousands. Save numbers with no thousands mark.')
        self.text = text


def typed(texts: Collection[str], separator: str) -> Typed:
    """
    >>> typed(["1 234,5", "n/a", "-2"], ";")
    Typed(type='DECIMAL(10, 2)', cells={'1 234,5': '1234.5', '-2': '-2'}, odd=None)
    """
    words = {text: unicodedata.normalize("NFC", text).replace("\u00a0", " ") for text in texts if text not in _NULLS}
    values = {text: _plain(text) for text in words if not _GAPS.fullmatch(text)}
    if values and (found := _numbers(values, separator) or _moments(values) or _others(values)):
        return found
    fitting = {text for text, value in values.items() if _is_number(value) or looks_like_date(value)}
    is_nearly = 2 * len(fitting) >= len(values) or all(map(_NEARLY_A_NUMBER.fullmatch, values.values()))
    longest = max(map(len, words.values()), default=0)
    odd = next((text for text in values if text not in fitting), None) if is_nearly else None
    return Typed("VARCHAR(255)" if longest <= 255 else "TEXT", words, odd)


def _plain(text: str) -> str:
    """Accountants write -4 as (4), or as 4-."""
    value = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    return re.sub(r"^\(([\d., ]+)\)$|^([\d., ]+)-$", r"-\1\2", value)


def _is_number(value: str) -> bool:
    return bool(_WITH_POINT.fullmatch(value) or _WITH_COMMA.fullmatch(value))


def _numbers(values: dict[str, str], separator: str) -> Typed | None:
    readings = [
        {text: Decimal(re.sub(f"[ {thousands}]", "", value).replace(",", ".")) for text, value in values.items()}
        for form, thousands in ((_WITH_POINT, ","), (_WITH_COMMA, "."))
        if all(map(form.fullmatch, values.values()))
    ]
    if not readings or all(value.startswith("+") for value in values.values()):  # those are telephones
        return None
    numbers = readings[0]
    doubtful = next((text for text in values if numbers[text] != readings[-1][text]), None)
    if doubtful and (separator == ";" or "," in doubtful):
        raise AmbiguousNumber(doubtful)
    scale = max(-min(int(number.normalize().as_tuple().exponent), 0) for number in numbers.values())
    digits = max(number.adjusted() + 1 for number in numbers.values())
    if not scale:
        whole = {text: str(int(number)) for text, number in numbers.items()}
        return Typed("INTEGER" if digits < 10 else "BIGINT", whole) if digits <= _MOST_DIGITS else None
    cells = {text: f"{number:f}" for text, number in numbers.items()}
    scale = max(scale, 2)
    size = max(digits + 2, 8) + scale
    return Typed(f"DECIMAL({size}, {scale})" if scale <= 6 and size <= _MOST_DIGITS else "DOUBLE PRECISION", cells)


def _moments(values: dict[str, str]) -> Typed | None:
    if not all(map(looks_like_date, values.values())):
        return None
    moments = read_moments(values.values())
    if not any(":" in value for value in values.values()):
        return Typed("DATE", {text: str(moments[value].date()) for text, value in values.items()})
    in_utc = {value: at.astimezone(UTC).replace(tzinfo=None) if at.tzinfo else at for value, at in moments.items()}
    return Typed("TIMESTAMP", {text: str(in_utc[value]) for text, value in values.items()})


def _others(values: dict[str, str]) -> Typed | None:
    if all(value.lower() in _TRUTHS for value in values.values()):
        return Typed("BOOLEAN", {text: _TRUTHS[value.lower()] for text, value in values.items()})
    return Typed("TIME", values) if all(map(_TIME.fullmatch, values.values())) else None
