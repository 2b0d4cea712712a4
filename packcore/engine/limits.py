"""What one answer may spend."""

from pydantic import Field

from packcore.documents import Document


class Limits(Document):
    cpu_seconds: float = Field(default=2, gt=0, le=600)
    """CPU time for one run on one database."""
    total_cpu_seconds: float = Field(default=60, gt=0, le=3600)
    """CPU time for all of an answer's runs together."""
    memory_mb: int = Field(default=256, ge=64, le=2**20)
    rows: int = Field(default=100_000, ge=1, le=10**9)
    """Rows in one result."""
    answer_kb: int = Field(default=64, ge=1, le=2000)
    nesting: int = Field(default=40, ge=1, le=200)
    """Brackets inside brackets."""


AUTHOR_LIMITS = Limits(cpu_seconds=20, total_cpu_seconds=300, memory_mb=512, answer_kb=1024)
"""A pack's files must not depend on a course's settings, so materializing has limits of its own."""
