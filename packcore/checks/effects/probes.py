"""Values that tell two expressions apart: those on and around every literal in either."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import permutations
from random import Random

from rstr.xeger import Xeger
from sqlglot import exp

from packcore.engine.schema import Column

_NUMBERS = ("0", "1", "2", "-1", "3", "5", "10", "12", "100", "-100", "999", "30000", "1000000", "2000000000")
_TEXTS = ("", " ", "a", "b", "A", "ab", "Ab", " a", "a ", "a b", "1", "12", "a1", "@", "a@b.c", "Я", "_", "a" * 30)
_OTHERS = ("true", "false", "00:00:00", "09:00:00", "23:59:59", "{}", "[]", "[1]", "[1, 2]", '{"a": 1}', "-1 day")
_MOST_LITERALS = 60
_LONGEST_TEXT = 2000


def probes(column: Column, trees: Sequence[exp.Expr], now: datetime) -> list[str]:
    """Some will not fit the column, and are for the caller to drop."""
    literals = list(dict.fromkeys(literal for tree in trees for literal in tree.find_all(exp.Literal)))
    numbers = [Decimal(one.name) for one in literals if re.fullmatch(r"-?\d{1,18}(\.\d+)?", one.name)][:_MOST_LITERALS]
    texts = [literal.name for literal in literals if literal.is_string][:_MOST_LITERALS]
    if column.declared.is_type(*exp.DataType.NUMERIC_TYPES):
        values = _numbers(numbers, column)
    elif column.declared.is_type(exp.DType.ENUM):
        values = (label.name for label in column.declared.expressions)
    elif column.declared.is_type(exp.DType.TIME, exp.DType.TIMETZ):
        values = _times(texts, numbers)
    elif column.declared.is_type(*exp.DataType.TEMPORAL_TYPES):
        values = _moments(texts, numbers, now)
    else:
        values = _texts(texts, numbers)
    return list(dict.fromkeys(values))


def _numbers(literals: list[Decimal], column: Column) -> Iterator[str]:
    yield from _NUMBERS
    steps = [Decimal(1), Decimal("0.5"), Decimal(10) ** -column.scale]
    mixed = [value for a, b in permutations(literals[:5], 2) if b for value in (a * b, a / b, a + b, a - b)]
    for number in (Decimal(0), *literals, *mixed):
        for centre in (number, -number):
            yield from (f"{centre + sign * step:.10f}" for step in steps for sign in (0, -1, 1))


def _moments(texts: list[str], numbers: list[Decimal], now: datetime) -> Iterator[str]:
    counts = [int(n) for n in (*numbers, *(digits for text in texts for digits in re.findall(r"^\d{1,4}\b", text)))]
    centres = [now, now.replace(hour=0, minute=0, second=0), datetime(1900, 1, 1), datetime(2100, 6, 15)]
    for text in texts:
        with suppress(ValueError):
            centres.append(datetime.fromisoformat(text))
    for count in counts:
        with suppress(ValueError, OverflowError):
            if count > 1000:
                centres += [datetime(count, 1, 1), datetime(count, 12, 31)]
            else:
                centres += [now + timedelta(days=count), now - timedelta(days=count), now + timedelta(hours=count)]
                centres.append(now.replace(year=now.year - count))
    for centre in centres:
        with suppress(OverflowError):
            yield from (str(centre + timedelta(seconds=shift)) for shift in (0, -1, 1, -86400, 86400))


def _times(texts: list[str], numbers: list[Decimal]) -> Iterator[str]:
    clocks = [found.groups("0") for text in texts if (found := re.match(r"\s*(\d\d?):(\d\d?)(?::(\d\d?))?", text))]
    centres = [int(hours) * 3600 + int(minutes) * 60 + int(seconds) for hours, minutes, seconds in clocks]
    for centre in (0, 12 * 3600, *centres, *(int(number) * 3600 for number in numbers)):
        yield from (str(timedelta(seconds=(centre + shift) % 86400)).zfill(8) for shift in (0, -1, 1, 3600))


def _texts(texts: list[str], numbers: list[Decimal]) -> Iterator[str]:
    yield from (*_TEXTS, *_OTHERS)
    for number in numbers:
        lengths = range(int(number) - 1, int(number) + 2) if number < _LONGEST_TEXT else ()
        yield from (letter * length for length in lengths for letter in "a1A ")
    for text in texts:
        for match in (text, *_matches(text)):
            yield from (match, match.upper(), match.lower())
            yield from (f"{match}x", f"x{match}", f"{match} ", match[1:], match[:-1])
            yield from (f"{match[:place]}!{match[place + 1 :]}" for place in range(min(len(match), 12)))
            yield from (re.sub(pattern, other, match) for pattern, other in ((r"\d", "a"), (r"[^\W\d]", "1")))


def _matches(pattern: str) -> Iterator[str]:
    """What a literal would match, if it is a pattern of either kind."""
    if re.search("[%_]", pattern):
        yield from (pattern.replace("%", filler).replace("_", "x") for filler in ("", "a", "a.b"))
    if re.search(r"[\[\\^$*+?|{]", pattern) and not re.search(r"\d{3}|\)[*+{]", pattern):
        writer = Xeger(Random(0))
        with suppress(re.error, KeyError, ValueError, IndexError):
            short = re.sub(r"(?<![\\(])[*+]", "{1,3}", pattern)
            yield from (match for _ in range(8) if (match := writer.xeger(short)).isprintable())
