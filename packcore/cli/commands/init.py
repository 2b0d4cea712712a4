from pathlib import Path

import click


@click.command("init")
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--pack", default="starter", show_default=True, help="The name of the new pack.")
@click.option(
    "--dialect", type=click.Choice(["duckdb", "postgres", "mysql", "sqlite"]), default="duckdb", show_default=True
)
def command(folder: Path, pack: str, dialect: str) -> None:
    """Start a course in FOLDER, or add a pack to one, with a small example to edit. No file is overwritten."""
    from packcore.cli.scaffold import scaffold

    for path in scaffold(folder, pack, dialect):
        click.echo(f"Wrote {path.as_posix()}")
    where = "" if folder == Path() else f"  cd {folder}\n"
    click.echo(f"\nNext:\n{where}  packcore approve {pack}\n  doit\n  packcore explain {pack}")
