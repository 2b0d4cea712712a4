from pathlib import Path

import click


@click.command("publish")
@click.option("-o", "--output", type=click.Path(path_type=Path, file_okay=False), help="By default, out/site/.")
def command(output: Path | None) -> None:
    """Write the teacher's report on the class, as static pages. It shows sealed data, so it is not for students."""
    from packcore.cli.locate import course_root
    from packcore.exchange.built import read_built
    from packcore.exchange.site.publishing import publish
    from packcore.grading.course import load_course
    from packcore.grading.scoring.gradebook import OUT_FOLDER

    root = course_root()
    folder = output or root / OUT_FOLDER / "site"
    publish(read_built(load_course(root)), folder)
    click.echo(f"Wrote the report. Open {(folder / 'index.html').resolve().as_uri()}")
