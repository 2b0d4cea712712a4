"""English and Russian. The source speaks English, and `russian/` says each phrase again.

A check's message arrives whole, with names and numbers in it, so each sentence is matched against patterns.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import count
from typing import NamedTuple

from packcore.pack.mistakes import Language

_GAP = re.compile(r"(\{[…#]?\})")
_SENTENCE_BREAK = re.compile(r'(?<=[.?!]) (?=(?!Candidate)[A-Z"])')
_DEEPEST = 12


class _Catalog(NamedTuple):
    phrases: dict[str, str]
    patterns: list[tuple[re.Pattern[str], str]]


def say(language: Language, text: str, *values: object) -> str:
    """A phrase with values for its gaps, or a whole message. What has no translation stays in English.

    >>> say("ru", "rows: {}", 3)
    'строк: 3'
    >>> say("ru", "On the sample, 2 rows missing and 1 row extra.")
    'На примере: не хватает строк: 2, лишних строк: 1.'
    """
    if values:
        return (_catalog().phrases.get(text, text) if language == "ru" else text).format(*values)
    if language != "ru":
        return text
    return _catalog().phrases.get(text) or " ".join(_russian(one, _DEEPEST) for one in _SENTENCE_BREAK.split(text))


def _russian(text: str, depth: int) -> str:
    for pattern, russian in _catalog().patterns if depth else ():
        if found := pattern.fullmatch(text):
            parts = found.groupdict().items()
            return russian.format(*(_russian(part, depth - 1) if "words" in name else part for name, part in parts))
    return text


@cache
def _catalog() -> _Catalog:
    def table(name: str) -> dict[str, str]:
        return tomllib.loads(files(__package__).joinpath(f"russian/{name}.toml").read_text(encoding="utf-8"))

    messages = table("errors") | table("rules") | table("checks")
    return _Catalog(table("site"), [(_pattern(english), russian) for english, russian in messages.items()])


def _pattern(english: str) -> re.Pattern[str]:
    """{} is kept as it is, {#} is a number, {…} is translated in its turn, and "(s)" may be an "s".

    A gap ends at the first place where it can, so that matching a student's text takes linear time.
    """
    first, *rest = (part if _GAP.fullmatch(part) else _literal(part) for part in _GAP.split(english))
    steps = [first]
    for number, gap, literal in zip(count(), rest[::2], rest[1::2]):
        name = f"{'words' if gap == '{…}' else 'value'}{number}"
        end = r"\Z" if 2 * number + 2 == len(rest) else ""
        steps.append(f"(?>(?P<{name}>{'[0-9][0-9,.]*' if gap == '{#}' else '.+?'}){literal}{end})")
    return re.compile("".join(steps), re.DOTALL)


def _literal(text: str) -> str:
    return re.escape(text).replace(re.escape("(s)"), "s?")
