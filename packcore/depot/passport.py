"""What the depot knows of an object without opening it."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """An object's ID is its kind, then its place in the course: `solution/shop/t01/ann/undated`."""

    DOMAIN = "domain"
    TASK = "task"
    REFERENCE = "reference"
    HOMEWORK = "homework"
    CHECKER = "checker"
    POLICY = "policy"
    OVERRIDE = "override"
    RECORD = "doit"
    MATERIALIZATION = "materialization"
    SOLUTION = "solution"
    ROWS = "rows"
    CHECK = "check"
    HANDIN = "handin"
    COLLECTION = "collection"
    REPORT = "report"
    CHECK_RESULT = "result"
    LEDGER = "ledger"
    TASK_SCORE = "task-score"
    SHEET = "sheet"
    USER_SCORE = "user-score"
    FINAL_SCORE = "final-score"
    GRADEBOOK = "gradebook"

    def id(self, *place: str) -> str:
        return "/".join((self, *place))

    @property
    def level(self) -> int:
        return _LEVEL[self]

    @property
    def is_bookkeeping(self) -> bool:
        """Such an object only vouches for many others at once, so that a run need not open them."""
        return self in (Kind.RECORD, Kind.HANDIN, Kind.COLLECTION, Kind.LEDGER, Kind.SHEET)


LEVELS = (
    (Kind.DOMAIN, Kind.TASK, Kind.REFERENCE, Kind.HOMEWORK, Kind.CHECKER, Kind.POLICY, Kind.OVERRIDE, Kind.RECORD),
    (Kind.MATERIALIZATION, Kind.SOLUTION, Kind.ROWS),
    (Kind.CHECK, Kind.HANDIN, Kind.COLLECTION, Kind.REPORT),
    (Kind.CHECK_RESULT,),
    (Kind.LEDGER, Kind.TASK_SCORE),
    (Kind.SHEET, Kind.USER_SCORE),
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
        return kind_of(self.id)

    @property
    def level(self) -> int:
        return self.kind.level

    @property
    def place(self) -> list[str]:
        return self.id.split("/")[1:]

    @property
    def stamp(self) -> str:
        return f"{self.timestamp} {self.hash} {self.id}"

    @property
    def input_ids(self) -> list[str]:
        return [stamp.split(" ", 2)[2] for stamp in self.inputs.split("\n") if stamp]

    def is_made_from(self, *inputs: "Passport") -> bool:
        """False once any input is newer than, or hashes differently from, the one that was recorded."""
        return self.inputs == stamps(*inputs)


def kind_of(id: str) -> Kind:
    return Kind(id.partition("/")[0])


def stamps(*inputs: Passport) -> str:
    return "\n".join([passport.stamp for passport in inputs])
