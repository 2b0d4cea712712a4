"""What a worker is given to judge by. Plain values, so that the doit process needs no engine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.metadata import version

from packcore.checks.finding import Findings
from packcore.checks.marking import Judging, Request, mark_at_once
from packcore.digest import digest
from packcore.engine.limits import Limits
from packcore.engine.workers import Workers
from packcore.extras import require_extra
from packcore.pack.domain import Domain
from packcore.pack.generated import Generated
from packcore.pack.manifest import installed
from packcore.pack.materialization import Check
from packcore.verdict import Rejected

RULES_VERSION = 2
"""Raise it with any change to packcore that can change a verdict: every answer is then checked again."""


@dataclass(frozen=True, eq=False)
class Exam:
    """All that decides the verdicts on one task."""

    domain: Domain
    generated: Generated
    limits: Limits
    server: str | None = None
    """The environment variable with the URL of a PostgreSQL server, which has the last word in a postgres pack."""

    @property
    def checks(self) -> tuple[Check, ...]:
        return self.generated.materialization.checks

    @property
    def has_server(self) -> bool:
        """A students' copy has no reference to run there."""
        return bool(self.server and self.domain.dialect == "postgres" and self.generated.materialization.solution_sql)

    def judge(self) -> Judging:
        if not (self.server and self.has_server):
            return self._embedded_judge()
        require_extra("postgres", "psycopg")
        from packcore.checks.server.judge import ServerJudge

        return ServerJudge(self, self._embedded_judge(), self.server)

    def _embedded_judge(self) -> Judging:
        try:
            return self._judge_of_its_kind()
        except Rejected as rejected:
            task = self.generated.materialization.task_id
            place = f"materializations/{task}.json or migrations/tasks/{task}/"
            raise Rejected(rejected.verdict, f"{place}: {rejected.message}") from rejected

    def _judge_of_its_kind(self) -> Judging:
        if self.generated.materialization.kind != "select":
            from packcore.checks.effects.judge import EffectJudge

            return EffectJudge(self)
        from packcore.checks.selects.judge import Judge

        return Judge(self.prepared)

    @property
    def prepared(self) -> "Exam":
        """For a select task, in a worker. Its variants hold what its setup leaves, so the domain gets that DDL."""
        from packcore.engine.setup import domain_after

        setup = self.generated.materialization.setup_sql
        return replace(self, domain=domain_after(self.domain, setup)) if setup else self

    @cached_property
    def hash(self) -> str:
        return digest([self._setting, self.domain.content_hash, self.generated.hash])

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
        return digest(
            [self._setting, check.hash_without(), materialization.setup_sql, materialization.solution_sql, data]
        )

    @cached_property
    def _setting(self) -> list[object]:
        database = [self.domain.dialect, self.domain.collation, self.domain.ddl, self.domain.now.isoformat()]
        judges = [RULES_VERSION, *_library_versions(), self.has_server]
        return [judges, self.limits.model_dump(), database]

    def __hash__(self) -> int:
        return hash(self.hash)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Exam) and other.hash == self.hash


@cache
def _library_versions() -> list[str]:
    return [installed().engine.version, version("sqlglot")]


def mark_texts(exam: Exam, texts: Sequence[str], workers: Workers, explain: bool = False) -> list[Findings]:
    """Every check's finding on each text."""
    requests = [Request(text, tuple(check.name for check in exam.checks), explain) for text in texts]
    marked = mark_at_once(exam, requests, workers)
    return [marked[request] for request in requests]
