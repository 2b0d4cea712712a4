"""How much one student may ask of the site."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.exceptions import HTTPException

PAGES_PER_MINUTE = 240
_AT_ONCE = 4


class Allowance:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._waiting: Counter[tuple[str, str]] = Counter()

    @contextmanager
    def spend(self, student: str, kind: str, per_minute: int) -> Iterator[None]:
        if self._waiting[student, kind] >= _AT_ONCE:
            raise HTTPException(429, "Your earlier requests are still running. Wait for them.", {"retry-after": "5"})
        if not self._limiter.hit(RateLimitItemPerMinute(per_minute), kind, student):
            raise HTTPException(429, "That is too many requests. Wait a minute.", {"retry-after": "60"})
        self._waiting[student, kind] += 1
        try:
            yield
        finally:
            self._waiting[student, kind] -= 1
