"""Wishes for a task's variants. One that is written in a solution, like the solution itself, needs no approval."""

import re

from pydantic_core import from_json

from packcore.documents import salvage
from packcore.faults import Fault, Refusal
from packcore.files import Source
from packcore.pack.solutions import Solutions
from packcore.pack.tasks import Task, VariantWish

_COMMENT = re.compile(r"\s*--\s*variant:\s*(\{.*)", re.IGNORECASE)


def wishes_for(task: Task, solutions: Solutions) -> tuple[VariantWish, ...]:
    """Of two with one id, the one in tasks.json wins, and then the reference's."""
    written = [wish for source in solutions.files for wish in _wishes_in(source)] if task.data != "author" else []
    by_id: dict[str, VariantWish] = {}
    for wish in (*task.variants, *written):
        by_id.setdefault(wish.id.lower(), wish)
    return tuple(by_id.values())


def as_comment(wish: VariantWish) -> str:
    """
    >>> as_comment(VariantWish(id="crowded", quotas={"loans": 30}))
    '-- variant: {"id":"crowded","quotas":{"loans":30}}'
    """
    return f"-- variant: {wish.model_dump_json(exclude_defaults=True)}"


def _wishes_in(source: Source) -> list[VariantWish]:
    wishes = []
    for number, line in enumerate(source.text.split("\n"), start=1):
        if comment := _COMMENT.match(line):
            try:
                wish, faults = salvage(VariantWish, from_json(comment[1]), source.path, f"line {number}: variant")
            except ValueError as error:
                problem = 'Not valid JSON. Write it on one line: -- variant: {"id": "big", "quotas": {"TABLE": 30}}'
                raise Refusal(Fault(source.path, f"line {number}", problem)) from error
            if wish is None or faults:
                raise Refusal(*faults)
            wishes.append(wish)
    return wishes
