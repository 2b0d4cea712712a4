"""A database on which a task has one answer, with the wrong solutions that it fails."""

from dataclasses import dataclass, field

from packcore.engine.result import Result
from packcore.pack.sweep import Database


@dataclass(eq=False)
class Case:
    database: Database
    answer: Result
    kills: set[int] = field(default_factory=set)
    """The numbers of the negatives that it is known to fail."""

    @property
    def is_barren(self) -> bool:
        return not any(cell for row in self.answer.rows for cell in row)

    @property
    def size(self) -> int:
        return sum(map(len, self.database.values()))
