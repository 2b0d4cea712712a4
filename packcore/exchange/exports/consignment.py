"""What every format is given, and what it hands back."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from packcore.exchange.built import Built
from packcore.exchange.feedback.reports import Report, reports_on
from packcore.exchange.feedback.results import Results
from packcore.exchange.releases.book import Book
from packcore.exchange.releases.record import TOTAL


@dataclass(frozen=True, eq=False)
class Consignment:
    built: Built
    books: list[Book]
    """The packs', and then perhaps the final grade's."""
    students: dict[str, None]
    """Those whose grades are to go out, in the gradebook's order."""

    @property
    def main(self) -> Book:
        """For a format that takes one grade a student."""
        return self.books[-1]

    @property
    def packs(self) -> list[Book]:
        return [book for book in self.books if book.shelf.pack]

    @cached_property
    def results(self) -> list[Results]:
        return [Results(self.built, book) for book in self.packs]

    def reports(self, students: Collection[str]) -> dict[str, list[Report]]:
        """By student, one for each pack. This runs wrong answers on the public sample."""
        limits, workers = self.built.course.settings.limits, self.built.course.workers
        packs = [reports_on({one: results.of(one) for one in students}, limits, workers) for results in self.results]
        return {student: [reports[student] for reports in packs] for student in students}

    @cached_property
    def unscored(self) -> dict[str, str]:
        """Those who have no grade yet, and why."""
        return {student: why for student in self.students if (why := self._why_unscored(student))}

    def _why_unscored(self, student: str) -> str | None:
        if self.main.grades[student][TOTAL].score is not None:
            return None
        names = {book.shelf.pack for book in self.packs}
        scores = self.built.standings.students[student].tasks
        waiting = [
            f"{one.pack}:{one.task} ({one.verdict})" for one in scores if one.score is None and one.pack in names
        ]
        return f"{student}: No grade yet, since there is no score for {', '.join(waiting) or 'the total'}."


@dataclass
class Dispatch:
    path: Path
    sent: set[str] = field(default_factory=set)
    """The students whose grade is in it."""
    held: list[str] = field(default_factory=list)
    """Why each of the others is not."""
    notes: list[str] = field(default_factory=list)
