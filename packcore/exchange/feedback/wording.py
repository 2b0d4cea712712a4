"""The words of feedback, in the language that the pack was written in."""

import re
from collections.abc import Iterator, Sequence
from typing import get_args

from packcore.checks.wording import say
from packcore.exchange.feedback.results import PackResult, TaskResult
from packcore.exchange.figures import figure, out_of
from packcore.pack.mistakes import Language
from packcore.verdict import Verdict

HIDDEN = "It is right on the sample, but fails a hidden check. Think of NULLs, repeats, ties and boundaries."
_HEADING, _TOTAL = "Automatic check", "Total"
_VERDICTS = {
    Verdict.PASSED: "Right.",
    Verdict.FAILED: "Not right.",
    Verdict.ERROR: "It does not run.",
    Verdict.LIMIT: "It runs over a limit of time, memory or size.",
    Verdict.MISSING: "Nothing was handed in on time.",
}


def sentences(result: TaskResult, language: Language, why: Sequence[str] = ()) -> Iterator[str]:
    if result.score is None:
        yield say(language, "Your teacher has yet to mark it.")
        return
    if result.is_kept:
        yield say(language, "Your earlier score stands.")
    else:
        yield say(language, "Your teacher set this score." if result.is_overridden else _VERDICTS[result.verdict])
    yield from (*why, *result.remarks)
    if result.late_percent:
        yield say(language, "Late: {}% off.", figure(result.late_percent))
    if result.is_dropped:
        yield say(language, "It is left out of the total.")
    yield from (say(language, "Advice: {}", advice) for advice in result.advice)


def summary(result: PackResult) -> Iterator[str]:
    """A line for each task, between a heading and the total."""
    language = result.pack.language
    yield f"{say(language, _HEADING)}:"
    for task, own in result.tasks.items():
        yield f"{title_of(result, task)}: {out_of(own.score, own.max_score)}. {' '.join(sentences(own, language))}"
    yield total_of(result)


def around_summary(text: str) -> tuple[str, str] | None:
    """What is before and after a `summary` in other text, even after a platform has taken its line breaks out.

    >>> around_summary("See me. Automatic check:t1: 1/2. Not right.Total: 1/2 Thanks."), around_summary("Total: 1/2")
    (('See me. ', ' Thanks.'), None)
    """
    for language in get_args(Language):
        before, _, rest = text.partition(f"{say(language, _HEADING)}:")
        if totals := list(re.finditer(rf"{say(language, _TOTAL)}: -?[\d.]+/\d+(\.\d+)?", rest)):
            return before, rest[totals[-1].end() :]
    return None


def total_of(result: PackResult) -> str:
    return f"{say(result.pack.language, _TOTAL)}: {out_of(result.score, result.max_score)}"


def title_of(result: PackResult, task: str) -> str:
    return result.pack.tasks[task].task.title or task
