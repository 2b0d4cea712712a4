"""What awaits the teacher's decision."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from packcore.exchange.built import Built, CountedAnswer
from packcore.exchange.releases.book import Book
from packcore.exchange.releases.moves import Mover, headline, movers_of
from packcore.exchange.site.mistakes import TaskReview
from packcore.grading.scoring.credit import CHANGED
from packcore.grading.scoring.scores import TaskScore


class Pending(NamedTuple):
    faults: list[str]
    unscored: list[TaskScore]
    moves: list[tuple[Book, str, list[Mover]]]
    """With a headline."""
    suspects: list[tuple[str, TaskReview]]
    """By pack, the tasks that nearly everyone fails."""
    overrides: list[str]
    strays: list[str]

    @property
    def counts(self) -> dict[str, int]:
        moved = sum(len(movers) for _, _, movers in self.moves)
        return {kind: moved if kind == "moves" else len(items) for kind, items in self._asdict().items() if items}


def pending_of(built: Built, books: Sequence[Book], reviews: Mapping[str, Sequence[TaskReview]]) -> Pending:
    return Pending(
        faults=built.summary.faults,
        unscored=[one for column in built.standings.columns.values() for one in column.scores if one.score is None],
        moves=[(book, headline(book, movers), movers) for book in books if (movers := movers_of(built, book))],
        suspects=[(pack, review) for pack, own in reviews.items() for review in own if review.suspects_reference],
        overrides=[note for note in built.summary.overrides if CHANGED in note],
        strays=built.summary.notes,
    )


def override_for(score: TaskScore, answer: CountedAnswer | None) -> str:
    """For course.toml. It is not valid until the teacher has filled in the score and the reason."""
    student, task = (json.dumps(name, ensure_ascii=False) for name in (score.student, f"{score.pack}:{score.task}"))
    fingerprint = answer.fingerprint if answer else "none"
    return f'[[overrides]]\nstudent = {student}\ntask = {task}\nanswer = "{fingerprint}"\nscore = \nreason = ""'
