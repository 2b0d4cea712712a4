"""What a teacher's checker is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlglot import exp

from packcore.engine.result import Result
from packcore.pack.tasks import Kind
from packcore.verdict import Rejected

__all__ = ["Answer", "Rating", "Rejected", "Version"]


class Rating(NamedTuple):
    value: float
    """From 0 to 1; True and False will do. Anything under 1 fails the check."""
    message: str = ""
    """Shown when the value is under 1."""


class Version(NamedTuple):
    text: str
    submitted_at: datetime | None
    """In UTC. None for an undated answer."""


@dataclass(frozen=True)
class Answer:
    """An answer that runs. A checker is not asked about one that does not."""

    text: str
    kind: Kind
    dialect: str
    statements: tuple[exp.Expr, ...]
    """The syntax tree of each statement, as sqlglot reads it."""
    versions: tuple[Version, ...]
    """What the student handed in for this task so far, oldest first. The last is this answer."""
    reference: str
    query: Callable[[str], Result]
    """Runs SQL in the pack's dialect on the task's public sample, after its setup. Raises `Rejected` if it fails.

    For a select task it takes a query. For the other kinds it takes a script, and gives its last statement's result.
    """

    @property
    def tree(self) -> exp.Expr:
        """The last query, or the last statement if none is a query."""
        return next((tree for tree in reversed(self.statements) if isinstance(tree, exp.Query)), self.statements[-1])
