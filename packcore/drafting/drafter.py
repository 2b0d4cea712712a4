"""What every step of a drafting run works with."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from packcore.checks.finding import Findings
from packcore.documents import Document
from packcore.drafting.ledger import DraftLedger
from packcore.drafting.names import Names, names_in
from packcore.drafting.prompts import Prompts
from packcore.drafting.replies import Reply
from packcore.drafting.sources import ModelRequest, Replier
from packcore.engine.workers import Workers
from packcore.pack.pack import Pack
from packcore.pack.tasks import Task

_PROBLEMS_SHOWN = 12


@dataclass(frozen=True)
class Rejection:
    """What a repair starts from. Each request stands alone, so that repairs fit a small model's context."""

    reply: Reply
    problems: list[str]


class Unsettled(Exception):
    """Why a task got no solutions that can be trusted. It stops no other task."""

    def __init__(self, headline: str, *details: str, step: str = "") -> None:
        super().__init__(headline, *details)
        self.headline, self.details, self.step = headline, details, step


@dataclass
class Drafter:
    pack: Pack
    """As it was when the run began."""
    ledger: DraftLedger
    replier: Replier
    workers: Workers
    repairs: int
    say: Callable[[str], None]
    explain: Callable[[Findings], str]
    """Puts a verdict and its counterexample into words, for the author and the model alike."""
    _asked: Counter[str] = field(default_factory=Counter)

    @cached_property
    def names(self) -> Names:
        return self.workers.call(names_in, self.pack.domain)

    @cached_property
    def _prompts(self) -> Prompts:
        return Prompts(self.pack)

    def ask(self, subject: str, template: str, shape: type[Document], **facts: Any) -> Reply:
        self._asked[subject] += 1
        name = f"{subject}.{self._asked[subject]}"
        self.say(f"  Asking for {name}")
        return self.replier.reply(ModelRequest(f"{name}.json", self._prompts.render(template, facts), shape))

    def ask_about(self, task: Task, template: str, shape: type[Document], **facts: Any) -> Reply:
        return self.ask(f"{task.id}/{template}", template, shape, task=task, **facts)

    def reject(self, reply: Reply, problems: list[str]) -> Rejection:
        problems = list(dict.fromkeys(problems))
        for problem in problems[:_PROBLEMS_SHOWN]:
            self.say(f"  Rejected: {problem.splitlines()[0]}")
        return Rejection(reply, problems)
