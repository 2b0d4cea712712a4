"""The options that `export` and `release` share: which grades, and what to do about those that have moved."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from packcore.exchange.releases.decision import Choice, Scope

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = (
    click.option("--pack", "packs", metavar="PACK", multiple=True, help="By default, all that have answers."),
    click.option("--final", is_flag=True, help="The final percent of the whole course."),
    click.option("--accept", is_flag=True, help="Take every grade that has moved since its release."),
    click.option("--never-lower", is_flag=True, help="Keep each released score that would go down."),
)


def deciding_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def decision(packs: Sequence[str], final: bool, accept: bool, never_lower: bool) -> tuple["Scope", "Choice"]:
    from packcore.exchange.releases.decision import Choice, Scope

    if packs and final:
        raise click.UsageError("Give --pack or --final, not both.")
    if accept and never_lower:
        raise click.UsageError("Give --accept or --never-lower, not both.")
    scope = Scope(packs, final)
    if accept:
        return scope, Choice.ACCEPT
    return scope, Choice.NEVER_LOWER if never_lower else Choice.UNDECIDED
