"""Quoted constants, which PostgreSQL reads as whatever type their place calls for, before it reads any row."""

import re
from contextlib import suppress
from datetime import datetime, time, timedelta

from sqlglot import exp

from packcore.engine.dialects import arithmetic, nodes
from packcore.engine.dialects.expressions import numeral
from packcore.engine.dialects.postgres import intervals
from packcore.engine.dialects.postgres.types import held_as, type_of
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.values import FREE_DECIMAL, INTEGERS, MOMENTS, NUMBERS, Kind, Type, Value
from packcore.verdict import Rejected

READ_ONCE = "read once"
"""The key in the `meta` of a constant such as 'now'. In a default, it stays at the moment when the table is made."""
WHOLE = r"\s*[-+]?\d+\s*"
NUMBER = r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?\s*"
_RARE_NUMBER = re.compile(r"(?i)\s*[-+]?(nan|inf|infinity|0[xob]\w+|[\d.]+_[\d._]+|[\d.]+e[-+]?\d{3,})\s*")
_CLOCK = r"(\d\d?):(\d\d?)(?::(\d\d?)(?:\.(\d{1,6}))?)?\s*(am|pm)?"
_MOMENT = re.compile(rf"(.+?)(?:(?:\s+|t){_CLOCK}\s*(?:z|utc|gmt|([-+])(\d\d?)(?::?(\d\d))?)?)?")
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d{4})()(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_WITH_MONTH_NAME = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%Y %B %d")
_LISTED = re.compile(r"'((?:\\.|[^'\\])*)'|([^, ][^,]*)", re.DOTALL)
_ELEMENT = re.compile(r'\s*(?:"((?:\\.|[^"\\])*)"|([^,"{}\\]*[^\s,"{}\\]))\s*(?:,(?!\s*$)|$)', re.DOTALL)
_RELATIVE = {"now": "now()", "today": "today()", "tomorrow": "today() + 1", "yesterday": "today() - 1"}
_TRUTHS = {
    **dict.fromkeys(("t", "tr", "tru", "true", "y", "ye", "yes", "on", "1"), True),
    **dict.fromkeys(("f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0"), False),
}


def read(text: str, type: Type) -> Value:
    if type.kind in NUMBERS:
        return _number(text, type)
    if type.kind in MOMENTS:
        return Value(nodes.cast(_moment(text, type), held_as(type)), type)
    match type.kind:
        case Kind.TEXT | Kind.CHAR:
            return Value(nodes.string(text), Type(type.kind))
        case Kind.BOOL:
            if (truth := _TRUTHS.get(text.strip().lower())) is None:
                raise _misfit(text, type)
            return Value(exp.Boolean(this=truth), type)
        case Kind.INTERVAL:
            return intervals.constant(text)
        case Kind.ARRAY if type.element:
            return Value(nodes.cast(nodes.call("list_value", *_elements(text, type.element)), held_as(type)), type)
        case Kind.TIME:
            text = _time(text, type)
        case Kind.ENUM if text not in type.labels:
            raise _misfit(text, type)
    return Value(nodes.cast(nodes.string(text), held_as(type)), type)


def spelt(cell: str, declared: exp.DataType) -> str:
    r"""The other way: DuckDB's text of a value, as a constant.

    >>> print(spelt(r"[a, 'it\'s, too', NULL]", exp.DataType.build("TEXT[]")))
    {"a","it's, too",NULL}
    >>> spelt("10.5000000000", exp.DataType.build("NUMERIC"))
    '10.5'
    """
    type = type_of(declared)
    if type == FREE_DECIMAL and "." in cell:
        return cell.rstrip("0").removesuffix(".")
    if type.element is None or type.element.element:
        return cell.translate(str.maketrans("[]", "{}")) if type.element else cell
    items = (None if bare == "NULL" else bare or _unescaped(quoted) for quoted, bare in _LISTED.findall(cell[1:-1]))
    texts = ("NULL" if item is None else '"' + re.sub(r'(["\\])', r"\\\1", item) + '"' for item in items)
    return f"{{{','.join(texts)}}}"


def _misfit(text: str, type: Type) -> Rejected:
    return invalid(f"'{text}' is not a valid value of type {type.kind}.")


def _number(text: str, type: Type) -> Value:
    if not re.fullmatch(WHOLE if type.kind in INTEGERS else NUMBER, text, re.ASCII):
        raise unsupported(f"'{text}' as a number") if _RARE_NUMBER.fullmatch(text) else _misfit(text, type)
    value = numeral(text.strip().lstrip("+-"))
    value = arithmetic.minus(value) if text.strip().startswith("-") else value
    if type.kind in (Kind.DECIMAL, Kind.NUMERIC):
        return value if value.kind not in INTEGERS else Value(value.node, Type(Kind.DECIMAL))
    return Value(nodes.cast(value.node, held_as(type)), type)


def _moment(text: str, type: Type) -> exp.Expr:
    spelling = text.strip().lower()
    if spelling in _RELATIVE:
        relative = nodes.fill(_RELATIVE[spelling])
        relative.meta[READ_ONCE] = True
        return relative
    parts = _MOMENT.fullmatch(spelling)
    try:
        day = _day(parts[1]) if parts else None
        if parts is None or day is None:
            # Too few parts for any date style, as in '2020-03', or no date at all.
            is_no_date = re.fullmatch(r"\d{0,4}([-/.]\d\d?)?|\d\d?[-/.]\d{4}|.*%.*|\d+ (day|month|year)s?", spelling)
            raise _misfit(text, type) if is_no_date else unsupported(f"'{text}' as a date, unlike '2024-01-31'")
        moment = day + _since_midnight(*parts.groups()[1:6]) if parts[2] and type.kind != Kind.DATE else day
    except (ValueError, OverflowError) as error:
        raise _misfit(text, type) from error
    if parts[7] and type.kind == Kind.ZONED:
        moment -= int(f"{parts[7]}1") * timedelta(hours=int(parts[8]), minutes=int(parts[9] or 0))
    return nodes.string(str(moment.date() if type.kind == Kind.DATE else moment))


def _day(text: str) -> datetime | None:
    """None unless it reads alike under every DateStyle that takes it."""
    if found := _YEAR_FIRST.fullmatch(text):
        year, _, month, day = (part for part in found.groups() if part is not None)
        return datetime(int(year), int(month), int(day))
    if found := _YEAR_LAST.fullmatch(text):
        month_first, day_last = sorted(map(int, found.group(1, 2)))
        is_clear = day_last > 12 or day_last == month_first
        return datetime(int(found[3]), month_first, day_last) if is_clear else None
    for format in _WITH_MONTH_NAME:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[-/,\s]+", " ", text), format)
    return None


def _since_midnight(hour: str, minute: str, second: str | None, fraction: str | None, half: str | None) -> timedelta:
    hours = int(hour) % 12 + 12 * (half == "pm") if half and int(hour) <= 12 else int(hour)
    span = timedelta(hours=hours, minutes=int(minute), seconds=float(f"{second or 0}.{fraction or 0}"))
    if int(minute) > 59 or int(second or 0) > 60 or span > timedelta(days=1):
        raise ValueError("not a time of day")
    return span


def _time(text: str, type: Type) -> str:
    parts = re.fullmatch(_CLOCK, text.strip().lower())
    if parts is None:
        raise unsupported(f"'{text}' as a time")
    try:
        span = _since_midnight(*parts.groups())
    except ValueError as error:
        raise _misfit(text, type) from error
    return "24:00:00" if span.days else str((datetime.combine(datetime.min, time()) + span).time())


def _elements(text: str, element: Type) -> list[exp.Expr]:
    if "{" not in text:
        raise _misfit(text, Type(Kind.ARRAY))
    inside = text.strip()[1:-1].strip()
    items = list(_ELEMENT.finditer(inside))
    if "".join(item[0] for item in items) != inside:
        raise unsupported(f"'{text}' as an array of one dimension")
    return [
        exp.Null() if (item[2] or "").upper() == "NULL" else read(item[2] or _unescaped(item[1]), element).node
        for item in items
    ]


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text, flags=re.DOTALL)
