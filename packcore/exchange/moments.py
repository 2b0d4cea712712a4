"""A column of dates as people and platforms spell them. All of it is read one way, and never by a guess."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime

_CLOCK = r"(?:[T, ]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?\s*(?P<half>[AaPp][Mm])?)?"
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")
_YEAR_FIRST = re.compile(rf"(?P<year>\d{{4}})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?){_CLOCK}")
_DAY_FIRST = re.compile(rf"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{{4}}){_CLOCK}")
_MONTH_FIRST = re.compile(rf"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/](?P<year>\d{{4}}){_CLOCK}")
_SHORT_YEAR = re.compile(rf"\d\d?(?P<mark>[-/.])\d\d?(?P=mark)\d\d{_CLOCK}")


class Unclear(ValueError):
    def __init__(self, text: str, why: str) -> None:
        super().__init__(f'"{text}" {why}. Write dates as 2027-01-31, and times as 2027-01-31 18:00.')
        self.text = text


def looks_like_date(text: str) -> bool:
    """In figures, or with an English month's name."""
    forms = (_ISO, _YEAR_FIRST, _DAY_FIRST, _SHORT_YEAR)
    months = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
    worded = rf"(?i)(\d\d?[- ]({months})[a-z]*[- ]|({months})[a-z]* \d\d?, )\d{{4}}{_CLOCK}"
    return any(form.fullmatch(text) for form in forms) or bool(re.fullmatch(worded, text))


def read_moments(texts: Iterable[str]) -> dict[str, datetime]:
    """
    >>> [str(moment) for moment in read_moments(["1/2/2027 6:05 PM", "1/31/2027"]).values()]
    ['2027-01-02 18:05:00', '2027-01-31 00:00:00']
    """
    distinct = list(dict.fromkeys(texts))
    in_order = [text for text in distinct if _DAY_FIRST.fullmatch(text)]
    others = {text: _unmistakable(text) for text in distinct if not _DAY_FIRST.fullmatch(text)}
    by_day, by_month = ({text: _in_figures(form, text) for text in in_order} for form in (_DAY_FIRST, _MONTH_FIRST))
    readings = [reading for reading in (by_day, by_month) if all(reading.values())]
    if len(readings) == 2 and (text := _first(in_order, lambda text: by_day[text] != by_month[text])):
        raise Unclear(text, "may have the day or the month first")
    found = others | (readings[0] if readings else by_day)
    if text := _first(distinct, lambda text: not found[text]):
        raise Unclear(text, "is not a date with a full year")
    return {text: moment for text, moment in found.items() if moment}


def _first(texts: list[str], test: Callable[[str], bool]) -> str | None:
    return next(filter(test, texts), None)


def _unmistakable(text: str) -> datetime | None:
    if _ISO.fullmatch(text):
        try:
            return datetime.fromisoformat(re.sub(r"\s+(?=[-+Z])", "", text.replace("UTC", "Z")))
        except ValueError:
            return None
    if re.search(r"[^\W\d_]{3}|[年년]", text) and re.search(r"\d{4}", text):
        return _in_words(text)
    return _in_figures(_YEAR_FIRST, text)


def _in_figures(form: re.Pattern[str], text: str) -> datetime | None:
    if not (found := form.fullmatch(text)):
        return None
    year, month, day, hour, minute, second = (
        int(found[part] or 0) for part in ("year", "month", "day", "hour", "minute", "second")
    )
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].lower() == "pm")
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None


def _in_words(text: str) -> datetime | None:
    import dateparser

    return dateparser.parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
