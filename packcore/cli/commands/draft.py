import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from packcore.cli.terminal import say_aside
from packcore.faults import Fault, Refusal
from packcore.pack.tasks import Kind

if TYPE_CHECKING:
    from packcore.drafting.endpoint import Address

KINDS = get_args(Kind)


@click.command("draft")
@click.argument("pack")
@click.option("--task", metavar="ID", help="Redraft one task: its wording, or once approved, its solutions.")
@click.option("--remark", default="", help="With --task: tell the model what to change.")
@click.option("--reword", is_flag=True, help="With --task: redraft the wording even though it is approved.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), help="Draft only this kind; may be repeated.")
@click.option("--repairs", type=click.IntRange(0, 20), default=3, show_default=True, help="Tries after a bad reply.")
@click.option("--max-tokens", type=click.IntRange(1), help="The longest reply. By default, the server's limit.")
@click.option(
    "--timeout", type=click.FloatRange(0.01, 86400), default=600, show_default=True, help="Seconds for one reply."
)
@click.option("--record", is_flag=True, help="Save the model's replies into the pack's mock_llm/.")
@click.option("--mock", is_flag=True, help="Take the replies from mock_llm/, and contact nothing.")
def command(
    pack: str,
    task: str | None,
    remark: str,
    reword: bool,
    kinds: tuple[Kind, ...],
    repairs: int,
    max_tokens: int | None,
    timeout: float,
    record: bool,
    mock: bool,
) -> None:
    """Have a model draft what is due: tasks for an approved domain, then solutions for approved tasks.

    Every reply is checked, and nothing that you have edited is overwritten. The model is named in course.toml's
    [draft], or by OPENAI_BASE_URL and OPENAI_MODEL.
    """
    from packcore.cli.display import explained
    from packcore.cli.locate import ONE_WORKER, pack_folder
    from packcore.drafting.drafter import Drafter
    from packcore.drafting.endpoint import Endpoint
    from packcore.drafting.ledger import DraftLedger
    from packcore.drafting.sources import Live, Mock, Recorder, Replier
    from packcore.drafting.stages import draft_next, draftable, redraft

    if mock and record:
        raise click.UsageError("--record needs a model, and --mock uses none. Choose one.")
    if (remark or reword) and not task:
        raise click.UsageError("--remark and --reword are about one task. Name it with --task.")
    folder, kinds = pack_folder(pack), tuple(dict.fromkeys(kinds)) or KINDS
    with _alone_in(folder):
        found, ledger = draftable(folder, ONE_WORKER), DraftLedger(folder)
        replier: Replier = Mock(folder)
        if not mock:
            live = Live(folder, Endpoint(_address(folder, max_tokens, timeout), say_aside), say_aside)
            replier = Recorder(folder, live, ledger) if record else live
        drafter = Drafter(
            found, ledger, replier, ONE_WORKER, repairs, say_aside, lambda seen: click.unstyle(explained(seen))
        )
        try:
            progress = redraft(drafter, task, remark, reword) if task else draft_next(drafter, kinds)
        finally:
            if bill := replier.bill:
                say_aside(bill)
        replier.finish(whole_pack=not task)
    for fault in progress.faults:
        say_aside(f"\n{fault}\n")
    click.echo(progress.summary)
    raise SystemExit(1 if progress.faults else 0)


def _address(folder: Path, max_tokens: int | None, timeout: float) -> "Address":
    from packcore.cli.locate import root_of, settings_of
    from packcore.drafting.endpoint import Address
    from packcore.grading.course import SETTINGS_FILE

    draft = settings_of(folder).draft
    base_url = draft.base_url or os.environ.get("OPENAI_BASE_URL", "")
    model = draft.model or os.environ.get("OPENAI_MODEL", "")
    return Address(
        base_url.strip(),
        model.strip(),
        draft.api_key_env,
        root_of(folder) / SETTINGS_FILE,
        max_tokens,
        timeout,
    )


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Two runs on one pack would pay twice, and each would take the other's files for the author's."""
    from filelock import FileLock, Timeout

    from packcore.cli.locate import root_of
    from packcore.depot.store import FOLDER

    try:
        with FileLock(root_of(folder) / FOLDER / f"draft-{folder.name}.lock", blocking=False):
            yield
    except Timeout:
        raise Refusal(Fault(folder, "", "Another `packcore draft` is at work on this pack. Wait for it.")) from None
