"""Which student of the course a platform means. A doubtful match is no match."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from packcore.grading.roster import NAME_HEADERS, Roster, folded

_NAME_PARTS = (
    *("first name", "given name", "middle name", "last name", "family name", "surname"),
    *("имя", "фамилия", "отчество", "vorname", "nachname"),
)
_KEY_HEADER = re.compile(r"student|студент|login|логин|user|mail|почт|\bs?id\b|identifier|github|canvas|moodle|number")
_PLATFORM_HEADER = re.compile(r"canvas|moodle|gradescope|\bsid\b|id number|\bsis\b")
_MOST_WORDS = 4
"""Of a name whose every order is tried."""


class Person(NamedTuple):
    """Somebody as a platform shows them."""

    name: str = ""
    keys: tuple[str, ...] = ()
    """Whatever is theirs alone: an email, a login, a student number, "Participant 17"."""

    def __str__(self) -> str:
        keys = ", ".join(filter(None, self.keys))
        return f"{self.name} ({keys})" if self.name and keys else self.name or keys


@dataclass(frozen=True)
class Unmatched:
    reason: str


def own_folder(person: Person, has_namesake: bool) -> str:
    """What a course without a roster calls them.

    >>> own_folder(Person("Anna Lee", ("Participant 7",)), has_namesake=True)
    'Anna Lee (Participant 7)'
    """
    key = next(filter(None, person.keys), "")
    name = f"{person.name[:60]} ({key})" if has_namesake and person.name else (person.name or key)[:100]
    return re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", unicodedata.normalize("NFC", name)).strip(". ")


def match(people: Iterable[Person], roster: Roster) -> dict[Person, str | Unmatched]:
    """Each person's student. Without a roster, pass `{folder: {} for folder in …}`.

    Keys decide before names do, and a name gives nobody a student whom another person may be.
    """
    register = _Register(roster)
    by_key = {person: register.by_key(person) for person in people}
    taken = {student: person for person, student in by_key.items() if isinstance(student, str)}
    found = {person: student or register.by_name(person) for person, student in by_key.items()}
    claims = defaultdict(list)
    for person, student in found.items():
        claims[student].append(person)
    for person, student in found.items():
        if isinstance(student, str) and not by_key[person] and len(claims[student]) > 1:
            rival = taken.get(student) or next(other for other in claims[student] if other != person)
            found[person] = Unmatched(f'Its name fits "{student}", but so does {rival}.')
    return found


def name_key(name: str) -> str:
    """Blind to case, accents, spaces and punctuation, as Canvas's file names are.

    >>> name_key("O'Néil, Ann-Marie"), name_key("Пётр")
    ('oneilannmarie', 'петр')
    """
    return "".join(letter for letter in unicodedata.normalize("NFKD", name.casefold()) if letter.isalnum())


class _Register:
    def __init__(self, roster: Roster) -> None:
        self.keys: dict[str, set[str]] = defaultdict(set)
        self.names: dict[str, set[str]] = defaultdict(set)
        self.short_names: dict[str, set[str]] = defaultdict(set)
        self.sure: set[tuple[str, str]] = set()
        self.roster = roster
        for student, row in roster.items():
            for key in (student, *re.findall(r"\((.+)\)$", student)):
                self.keys[_plain(key)].add(student)
            for header, key in row.items():
                if key and _KEY_HEADER.search(header):
                    self.keys[_plain(key)].add(student)
                    if _PLATFORM_HEADER.search(header):
                        self.sure.add((student, _plain(key)))
            for name in (student, *names_in(row)):
                self._add_name(student, name)

    def by_key(self, person: Person) -> str | Unmatched | None:
        keys = [_plain(key) for key in person.keys if key]
        found = {one for key in keys for one in self.keys.get(key, ()) if self._is_meant(one, key, person)}
        if len(found) > 1:
            return Unmatched(f"It fits several students: {', '.join(sorted(found))}.")
        return next(iter(found), None)

    def by_name(self, person: Person) -> str | Unmatched:
        found = sorted(self._named(person))
        if len(found) > 1:
            return Unmatched(f"Several students have this name: {', '.join(found)}.")
        return found[0] if found else Unmatched("No student has this name or id.")

    def _add_name(self, student: str, name: str) -> None:
        """Platforms differ on which name comes first, and may leave out a middle name or a patronymic."""
        words = [key for word in re.split(r"[\s,_]+", name) if (key := name_key(word))]
        for spelling in _orders(words):
            self.names[spelling].add(student)
        for spelling in _orders(words[:2]) | _orders(words[::2]) if len(words) == 3 else ():
            self.short_names[spelling].add(student)

    def _named(self, person: Person) -> set[str]:
        key = name_key(person.name)
        return self.names.get(key) or self.short_names.get(key, set())

    def _is_meant(self, student: str, key: str, person: Person) -> bool:
        """A platform's own number for somebody may happen to be another's student number."""
        if not key.isdigit() or (student, key) in self.sure or not name_key(person.name):
            return True
        return student in self._named(person) or not any(names_in(self.roster[student]))


def names_in(row: Mapping[str, str]) -> Iterator[str]:
    yield from (row[header] for header in (*NAME_HEADERS, "student", "студент") if " " in row.get(header, ""))
    yield from (row[header] for header in NAME_HEADERS if row.get(header))
    yield " ".join(row[header] for header in _NAME_PARTS if row.get(header))


def _plain(key: str) -> str:
    """A spreadsheet may have dressed an id up as a number.

    >>> {_plain(key) for key in ("20231", "20231.0", "20 231", "20,231")}
    {'20231'}
    """
    plain = folded(unicodedata.normalize("NFKC", key))
    is_number = re.fullmatch(r"\d+[.,]0|\d{1,3}([., ]\d{3})+", plain)
    return re.sub(r"[.,]0$|\D", "", plain) if is_number else plain


def _orders(words: list[str]) -> set[str]:
    rotations = (words[place:] + words[:place] for place in range(len(words)))
    return set(map("".join, rotations if len(words) > _MOST_WORDS else permutations(words))) - {""}
