"""The two ways in which translation gives up. Telling them apart is the first promise."""

from packcore.verdict import Rejected, Verdict

FAILS = "packcore fails: "
"""Starts the text of a run-time error that the real server raises on the same rows."""
DOUBTS = "packcore doubts: "
"""Starts the text of a run-time error that stands for rows on which we cannot tell what the real server does."""


def invalid(message: str) -> Rejected:
    """Only for what the real server surely refuses, in every version that is still taught."""
    return Rejected(Verdict.ERROR, message.strip())


def unsupported(what: str) -> Rejected:
    return Rejected(Verdict.UNSUPPORTED, f"It may be valid, but packcore cannot faithfully run {what}.")
