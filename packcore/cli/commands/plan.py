import click


@click.command("plan")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each object.")
@click.option("--graph", type=click.Choice(["mermaid", "dot"]), help="Draw the objects and what each is made from.")
def command(as_json: bool, graph: str | None) -> None:
    """List what `doit` would make, in order, each with its reason. Changes nothing."""
    import json
    from contextlib import chdir
    from itertools import groupby
    from pathlib import Path

    from packcore.build import drawing
    from packcore.build.plan import plan_of
    from packcore.cli.locate import course_root
    from packcore.faults import Refusal, counted
    from packcore.grading.course import load_course

    if as_json and graph:
        raise click.UsageError("Give --json or --graph, not both.")
    with chdir(course_root()):
        objects, obstacles = plan_of(load_course(Path()))
    if graph:
        click.echo("\n".join((drawing.mermaid if graph == "mermaid" else drawing.dot)(objects)))
    elif as_json:
        click.echo("".join(json.dumps(one._asdict(), ensure_ascii=False) + "\n" for one in objects), nl=False)
    else:
        for level, group in groupby(objects, lambda one: one.level):
            click.echo("\n".join([f"Level {level}", *(f"  {one.state:<7}  {one.id}: {one.reason}" for one in group)]))
        if objects or not obstacles:
            click.echo(f"{counted(len(objects), 'object')} to make." if objects else "Everything is up to date.")
    if obstacles:
        raise Refusal(*(fault for obstacle in obstacles for fault in obstacle.faults))
