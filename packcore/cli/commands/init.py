from pathlib import Path
from typing import TYPE_CHECKING

import click

from packcore.cli.terminal import listed

if TYPE_CHECKING:
    from packcore.pack.domain import Dialect


@click.command("init")
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--pack", default="starter", show_default=True, help="The name of the new pack.")
@click.option(
    "--from",
    "dumps",
    metavar="DUMP",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="An SQL dump, an SQLite or DuckDB file, or a folder of CSVs. May be repeated.",
)
@click.option(
    "--answers",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your solutions in one file, each below a numbered comment that states its task.",
)
@click.option(
    "--dialect",
    type=click.Choice(["duckdb", "postgres", "mysql", "sqlite"]),
    help="The SQL that students write. By default the dump's, or else duckdb.",
)
def command(folder: Path, pack: str, dumps: tuple[Path, ...], answers: Path | None, dialect: "Dialect | None") -> None:
    """Start a course in FOLDER, or add a pack to one: from your database, or with a small example to edit.

    No file is overwritten.
    """
    from packcore.cli.scaffold import example_files, require_new, scaffold

    if answers and not dumps:
        raise click.UsageError("--answers needs the database too. Give it with --from.")
    require_new(folder, pack)
    if dumps:
        _from_dumps(folder, pack, dumps, answers, dialect)
        review = f"check packs/{pack}/domain.json" if answers else f"write packs/{pack}/tasks.json and solutions/"
        steps = [review, f"doit report:{pack}", f"packcore approve {pack}"]
    else:
        for path in scaffold(folder, dict(example_files(folder, pack, dialect or "duckdb"))):
            click.echo(f"Wrote {path.as_posix()}")
        steps = [f"packcore approve {pack}", "doit", f"packcore explain {pack}"]
    _list("Next:", steps if folder == Path() else [f"cd {folder}", *steps])


def _from_dumps(
    root: Path, pack: str, dumps: tuple[Path, ...], answers: Path | None, dialect: "Dialect | None"
) -> None:
    from packcore.cli.locate import ONE_WORKER
    from packcore.cli.scaffold import scaffold
    from packcore.exchange.dumps.starting import start_from
    from packcore.materialize.verification import validate

    start, folder = start_from(dumps, answers, dialect), Path("packs", pack)
    scaffold(root, {folder / name: text for name, text in start.files.items()})
    click.echo(f"{start.summary} Wrote {(root / folder).as_posix()}/.")
    _list("Assumed:", start.assumptions)
    _list("The data shows these facts. They are in domain.json; remove any that students may not rely on:", start.facts)
    validation = validate(root / folder, ONE_WORKER)
    _list("Still to mend:", list(map(str, (*validation.of_pack, *validation.of_tasks))))


def _list(title: str, lines: list[str]) -> None:
    if lines:
        click.echo(listed(f"\n{title}", lines))
