import click

from packcore.cli.deciding import deciding_options, decision
from packcore.cli.terminal import say


@click.command("release")
@deciding_options
@click.option("--dry-run", is_flag=True, help="Show who has moved since the last release, and why. Record nothing.")
@click.option("--today", is_flag=True, help="Record today's grades, even if others were exported.")
def command(packs: tuple[str, ...], final: bool, accept: bool, never_lower: bool, dry_run: bool, today: bool) -> None:
    """Record in releases/ the grades that went out, so that no regrading changes them unseen.

    These are the ones that were last exported to a platform or, if none were, today's.
    """
    from packcore.cli.locate import course_root
    from packcore.exchange.built import read_built
    from packcore.exchange.releases.releasing import preview, release
    from packcore.grading.course import load_course

    scope, choice = decision(packs, final, accept, never_lower)
    course = load_course(course_root())
    if dry_run:
        say("\n".join(preview(read_built(course), scope)))
    else:
        release(course, scope, choice, today, say)
