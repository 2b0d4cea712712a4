"""What can be said of an answer."""

from enum import StrEnum


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"
    LIMIT = "limit"
    MISSING = "missing"
    UNSUPPORTED = "unsupported"
    INTERNAL = "internal"

    @property
    def is_scored(self) -> bool:
        """A gap or a fault of ours is never a student's zero."""
        return self not in (Verdict.UNSUPPORTED, Verdict.INTERNAL)


class Rejected(Exception):
    """SQL that gave no result. `FAILED` means that it is valid, but raised an error on the rows that it met."""

    def __init__(self, verdict: Verdict, message: str) -> None:
        super().__init__(verdict, message)
        self.verdict = verdict
        self.message = message

    def __str__(self) -> str:
        return self.message
