"""The course as the site last read it. It is read again when a file changes, and never written."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from packcore.depot.seal import identity
from packcore.faults import Refusal
from packcore.grading.course import CHECKERS_FOLDER, ROSTER_FILE, SCORING_FILE, SETTINGS_FILE, Course, load_course
from packcore.runner.links import LINKS_FILE, Links, read_links
from packcore.runner.offer import Offer, offer_of

_WATCHED = ("packs", CHECKERS_FOLDER, SETTINGS_FILE, ROSTER_FILE, SCORING_FILE, LINKS_FILE)


@dataclass(frozen=True)
class Shelf:
    course: Course
    links: Links | None
    """None when the site is for one person."""
    offers: dict[str, Offer] = field(default_factory=dict)
    closed: dict[str, Refusal] = field(default_factory=dict)
    """The packs that cannot be served, and why."""

    @property
    def url(self) -> str | None:
        return self.links.url if self.links else None

    def holder(self, token: str) -> str | None:
        """As the roster spells them. Whoever has left it has no link."""
        holder = self.links.holder(token) if self.links else None
        return (self.course.enrolled or {}).get(holder) if holder else None


def read_shelf(root: Path, names: Collection[str], is_class: bool) -> Shelf:
    """With no `names`, every pack."""
    course = load_course(root)
    shelf = Shelf(course, read_links(root) if is_class else None)
    for name in filter(lambda name: not names or name in names, [*course.packs, *course.unreadable]):
        try:
            shelf.offers[name] = offer_of(course, course.pack(name))
        except Refusal as refusal:
            shelf.closed[name] = refusal
    return shelf


def state_of(root: Path) -> list[tuple[str, str]]:
    """Changes whenever a file that the shelf is read from does."""
    state = []
    for path in _files(root):
        with suppress(OSError):
            status = os.stat(path)  # noqa: PTH116 - this runs every second, over every file
            state.append((path, identity(status)))
    return sorted(state)


def _files(root: Path) -> Iterator[str]:
    for watched in (root / name for name in _WATCHED):
        if not watched.is_dir():
            yield str(watched)
        for folder, inner, names in os.walk(watched, followlinks=True):
            inner[:] = [name for name in inner if name not in ("report", "__pycache__") or folder == str(watched)]
            yield from (f"{folder}/{name}" for name in names if not name.startswith("."))
