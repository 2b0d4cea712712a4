"""What a platform handed out, in terms that are the same for all of them."""

from dataclasses import dataclass, field
from datetime import datetime

from packcore.exchange.people import Person
from packcore.exchange.submissions.archives import Files


@dataclass
class Submission:
    person: Person
    states: dict[datetime | None, Files]
    """All of their files as they were at each time, oldest first. The time is None where the source has none."""
    is_late: bool = False
    """As marked by a platform that gives no time."""
    is_history: bool = False
    """Whether the states are steps of the work, so that only the last one need be clear."""


@dataclass
class Delivery:
    platform: str
    submissions: list[Submission] = field(default_factory=list)
    classmates: list[Person] = field(default_factory=list)
    """Everyone whom the platform knows. A namesake who handed in nothing still makes a name doubtful."""
    unplaced: dict[str, str] = field(default_factory=dict)
    """Why, by file or person."""
    unused: list[str] = field(default_factory=list)
    """Files that are nobody's."""
    notes: list[str] = field(default_factory=list)
    how_to_date: str = "Give --at to date them."
