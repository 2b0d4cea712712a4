"""When a version was handed in, whether it counts, and what its lateness costs."""

import math
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from packcore.grading.settings import Deadline, Extension

UNDATED = "undated"
VERSION_FORMAT = "%Y%m%dT%H%M%SZ"
_IN_TIME = timedelta()


def submitted_at(version: str) -> datetime | None:
    return None if version == UNDATED else datetime.fromisoformat(version)


class Due(NamedTuple):
    """One student's deadlines for one task, in UTC. An undated answer is never late."""

    soft: datetime | None
    hard: datetime | None

    def admits(self, version: str) -> bool:
        return not self.hard or (submitted_at(version) or self.hard) <= self.hard

    def lateness(self, version: str) -> timedelta:
        return max((submitted_at(version) or self.soft) - self.soft, _IN_TIME) if self.soft else _IN_TIME


def due_of(deadline: Deadline, extensions: Iterable[Extension], zone: tzinfo | None) -> Due:
    """Days are added on the local clock, so 23:59 stays 23:59 across a change to summer time."""
    soft, hard = deadline.soft, deadline.hard
    for extension in extensions:
        more = timedelta(days=extension.days, hours=extension.hours)
        soft = extension.soft or (soft and soft + more)
        hard = extension.hard or (hard and hard + more)
        if extension.soft and hard and not extension.hard:
            hard = max(_in_utc(hard, zone), _in_utc(extension.soft, zone))
    return Due(soft and _in_utc(soft, zone), hard and _in_utc(hard, zone))


def penalty_percent(deadline: Deadline, lateness: timedelta) -> float:
    """A step counts once it has begun.

    >>> stepped = Deadline(penalty_percent=[5, 20], cap_percent=50)
    >>> [penalty_percent(stepped, timedelta(hours=hours)) for hours in (0, 1, 24, 25, 49, 500)]
    [0, 5.0, 5.0, 25.0, 45.0, 50.0]
    """
    if not lateness or not deadline.penalty_percent:
        return 0
    steps, listed = math.ceil(lateness / timedelta(hours=deadline.step_hours)), deadline.penalty_percent
    return min(sum(listed[:steps]) + listed[-1] * max(steps - len(listed), 0), deadline.cap_percent)


def _in_utc(moment: datetime, zone: tzinfo | None) -> datetime:
    """A local time that the clocks show twice, or skip, is read as the later one."""
    return max(moment.replace(tzinfo=moment.tzinfo or zone, fold=fold).astimezone(UTC) for fold in (0, 1))
