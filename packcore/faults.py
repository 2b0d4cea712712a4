"""What is wrong with a user's files, said so that they can mend it."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path


@dataclass(frozen=True)
class Fault:
    """One problem: its file, the place in that file, and words that end with the next step."""

    file: Path
    place: str
    problem: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.file.as_posix(), self.place, self.problem)))


class Refusal(Exception):
    """Work that cannot go on until these faults are mended. Commands print it, without a traceback."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """The next step for a name that is not among the known ones.

    >>> suggestion("statment", ["kind", "statement"])
    'Did you mean "statement"?'
    >>> suggestion("colour", ["kind", "statement"])
    'Use one of: kind, statement.'
    """
    names = sorted(known)
    if close := get_close_matches(wrong.lower(), names, n=1):
        return f'Did you mean "{close[0]}"?'
    if not names:
        return "There are none to choose from."
    return f"Use one of: {', '.join(names[:20])}{', …' if names[20:] else '.'}"


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
