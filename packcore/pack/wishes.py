"""Wishes for a task's variants. One that is written in a solution, like the solution itself, needs no approval."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json

from packcore.documents import salvage
from packcore.faults import Fault, Refusal
from packcore.files import Source
from packcore.pack.pack import Pack
from packcore.pack.tasks import Task, VariantWish

_COMMENT = re.compile(r"\s*--\s*variant:\s*(\{.*)", re.IGNORECASE)


class Wish(NamedTuple):
    """What is asked for, and where that is written."""

    variant: VariantWish
    file: Path
    place: str

    def refusal(self, problem: str) -> Refusal:
        return Refusal(Fault(self.file, self.place, problem))


def wishes_for(pack: Pack, task: Task) -> dict[str, Wish]:
    """By variant id. Of two with one id, the one in tasks.json wins, and then the reference's."""
    wishes = [Wish(one, pack.folder / "tasks.json", f"[{task.id}].variants[{one.id}]") for one in task.variants]
    if task.data != "author":
        wishes += [wish for source in pack.solutions[task.id].files for wish in _wishes_in(source)]
    firsts: dict[str, Wish] = {}
    for wish in wishes:
        firsts.setdefault(wish.variant.id.lower(), wish)
    return {wish.variant.id: wish for wish in firsts.values()}


def as_comment(wish: VariantWish) -> str:
    """
    >>> as_comment(VariantWish(id="crowded", quotas={"loans": 30}))
    '-- variant: {"id":"crowded","quotas":{"loans":30}}'
    """
    return f"-- variant: {wish.model_dump_json(exclude_defaults=True)}"


def _wishes_in(source: Source) -> Iterator[Wish]:
    for number, line in enumerate(source.text.split("\n"), start=1):
        if comment := _COMMENT.match(line):
            place = f"line {number}: variant"
            try:
                wish, faults = salvage(VariantWish, from_json(comment[1]), source.path, place)
            except ValueError as error:
                problem = 'Not valid JSON. Write it on one line: -- variant: {"id": "big", "quotas": {"TABLE": 30}}'
                raise Refusal(Fault(source.path, f"line {number}", problem)) from error
            if wish is None or faults:
                raise Refusal(*faults)
            yield Wish(wish, source.path, place)
