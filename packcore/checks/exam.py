"""What goes to a worker and what comes back. Plain values, so that the doit process needs no engine."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import NamedTuple

from packcore.checks.diff import Diff
from packcore.checks.normalize import Row
from packcore.digest import digest
from packcore.engine.limits import Limits
from packcore.pack.domain import Domain
from packcore.pack.generated import Generated
from packcore.pack.manifest import installed
from packcore.pack.materialization import Check
from packcore.verdict import Verdict

RULES_VERSION = 1
"""Raise it with any change to packcore that can change a verdict: every answer is then checked again."""

_WORST_FIRST = (Verdict.INTERNAL, Verdict.ERROR, Verdict.LIMIT, Verdict.FAILED, Verdict.UNSUPPORTED, Verdict.PASSED)


@dataclass(frozen=True, eq=False)
class Exam:
    """All that decides the verdicts on one task."""

    domain: Domain
    generated: Generated
    limits: Limits

    @property
    def checks(self) -> tuple[Check, ...]:
        return self.generated.materialization.checks

    @cached_property
    def hash(self) -> str:
        return digest([self._setting, self.generated.hash])

    def hash_of(self, check: Check) -> str:
        """Covers all that can change this check's verdict, and nothing else."""
        materialization = self.generated.materialization
        # Every answer runs on the sample first, whatever the check.
        variants = [materialization.sample, *materialization.variants_of(check)]
        data = [
            (variant.id, self.generated.data_hashes[variant.id], expected and expected.hash_without())
            for variant in variants
            for expected in [materialization.expected.get(variant.id)]
        ]
        return digest([self._setting, check.hash_without(), materialization.solution_sql, data])

    @cached_property
    def _setting(self) -> list[object]:
        database = [self.domain.dialect, self.domain.ddl, self.domain.now.isoformat()]
        return [RULES_VERSION, installed().engine.version, version("sqlglot"), self.limits.model_dump(), database]

    def __hash__(self) -> int:
        return hash(self.hash)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Exam) and other.hash == self.hash


class Table(NamedTuple):
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Counterexample:
    """A legal database on which a plain run of the answer differs from the reference. Sealed."""

    inserts: str
    expected: Table
    actual: Table | str
    """The result, or the error."""
    diff: Diff | None


class Finding(NamedTuple):
    """What one check found in one answer."""

    verdict: Verdict
    message: str = ""
    counterexample: Counterexample | None = None
    """Only when asked for."""


Findings = dict[str, Finding]
"""By the check's name."""


def overall(findings: Iterable[Finding]) -> Finding:
    """An answer's verdict, with the message of the first check that reached it."""
    return min(findings, key=lambda finding: _WORST_FIRST.index(finding.verdict))
