from datetime import datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

import click

from packcore.cli.terminal import listed, say

if TYPE_CHECKING:
    from packcore.exchange.submissions.importing import Account

_MOST_UNUSED = 20


@click.command("import")
@click.argument("pack")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--worksheet",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Moodle's grading worksheet, Canvas's gradebook or GitHub Classroom's grades: it says who is who.",
)
@click.option("--timezone", metavar="ZONE", help="Of times that name none. By default, that of course.toml.")
@click.option("--at", metavar="TIME", help="Date what has no trustworthy time, as 2027-01-31T18:00.")
@click.option("--late-at", metavar="TIME", help="Date what Canvas marks as late.")
@click.option("--supersede", is_flag=True, help="Take a changed answer that no time marks as newer. The old one stays.")
@click.option("--dry-run", is_flag=True, help="Say what would be placed, and write no homework.")
def command(
    pack: str,
    source: Path,
    worksheet: Path | None,
    timezone: str | None,
    at: str | None,
    late_at: str | None,
    supersede: bool,
    dry_run: bool,
) -> None:
    """Add a class's submissions to homework/.

    SOURCE is a zip from Moodle, Canvas or Gradescope, GitHub Classroom's checkouts, or a folder with a folder for each
    student. It can be run again, and overwrites nothing. It exits with 1 if something could not be placed.
    """
    from packcore.cli.locate import pack_folder, root_of
    from packcore.exchange.submissions.importing import Choices, import_submissions
    from packcore.grading.course import load_course

    folder = pack_folder(pack)
    course = load_course(root_of(folder))
    found = course.pack(folder.name)
    zone = _zone(timezone) if timezone else course.settings.timezone
    choices = Choices(worksheet, zone, _time(at, zone, "--at"), _time(late_at, zone, "--late-at"), supersede, dry_run)
    account = import_submissions(course, found, source, choices)
    _show(account, dry_run)
    if account.unplaced:
        raise SystemExit(1)


def _zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        problem = f'"{name}" is no time zone. Name one like Europe/Berlin.'
        raise click.BadParameter(problem, param_hint="--timezone") from error


def _time(text: str | None, zone: tzinfo | None, option: str) -> datetime | None:
    if text is None:
        return None
    try:
        at = datetime.fromisoformat(text)
    except ValueError as error:
        raise click.BadParameter(f'"{text}" is no time. Write it as 2027-01-31T18:00.', param_hint=option) from error
    if not at.tzinfo and not zone:
        raise click.BadParameter("It has no zone. Add an offset such as +03:00, or give --timezone.", param_hint=option)
    return at.replace(tzinfo=at.tzinfo or zone)


def _show(account: "Account", is_dry: bool) -> None:
    from packcore.faults import counted

    answers = ", ".join(f"{count:,} {placement.value}" for placement, count in account.placements.items() if count)
    click.echo(f"Read {account.platform}: {counted(len(account.students), 'student')}. Answers: {answers or 'none'}.")
    for note in account.notes:
        say(note)
    unused = sorted(account.unused)
    if unused[_MOST_UNUSED:] and not is_dry:
        unused[_MOST_UNUSED:] = [f"and {len(unused) - _MOST_UNUSED:,} more, which --dry-run lists"]
    for title, lines in (("Not used, since they hold no answer:", unused), ("Not placed:", account.unplaced)):
        if lines:
            say(listed(title, lines))
    if is_dry:
        click.echo("This was a dry run: no homework was written.")
