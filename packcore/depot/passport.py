"""What the depot knows of an object without opening it."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """An object's ID is its kind, then its place in the course: `solution/shop/t01/ann/undated`."""

    DOMAIN = "domain"
    TASK = "task"
    REFERENCE = "reference"
    HOMEWORK = "homework"
    MATERIALIZATION = "materialization"
    SOLUTION = "solution"
    CHECK = "check"
    HANDIN = "handin"
    COLLECTION = "collection"
    REPORT = "report"
    CHECK_RESULT = "result"
    LEDGER = "ledger"
    TASK_SCORE = "task-score"
    USER_SCORE = "user-score"
    FINAL_SCORE = "final-score"
    GRADEBOOK = "gradebook"

    def id(self, *place: str) -> str:
        return "/".join((self, *place))

    @property
    def level(self) -> int:
        return _LEVEL[self]


LEVELS = (
    (Kind.DOMAIN, Kind.TASK, Kind.REFERENCE, Kind.HOMEWORK),
    (Kind.MATERIALIZATION, Kind.SOLUTION),
    (Kind.CHECK, Kind.HANDIN, Kind.COLLECTION, Kind.REPORT),
    (Kind.CHECK_RESULT,),
    (Kind.LEDGER, Kind.TASK_SCORE),
    (Kind.USER_SCORE,),
    (Kind.FINAL_SCORE,),
    (Kind.GRADEBOOK,),
)
"""An object is made only from objects of lower levels."""
_LEVEL = {kind: level for level, kinds in enumerate(LEVELS) for kind in kinds}


class Passport(NamedTuple):
    id: str
    timestamp: int
    """Moves when, and only when, the hash does; and only forwards, whatever the clock says."""
    hash: str
    inputs: str
    """The stamp of each object that this one was made from, a line each."""

    @property
    def kind(self) -> Kind:
        return Kind(self.id.partition("/")[0])

    @property
    def level(self) -> int:
        return self.kind.level

    @property
    def place(self) -> list[str]:
        return self.id.split("/")[1:]

    @property
    def stamp(self) -> str:
        return f"{self.timestamp} {self.hash} {self.id}"

    def is_made_from(self, *inputs: "Passport") -> bool:
        """False once any input is newer than, or hashes differently from, the one that was recorded."""
        return self.inputs == stamps(*inputs)


def stamps(*inputs: Passport) -> str:
    return "\n".join([passport.stamp for passport in inputs])
