import click


@click.command("explain")
@click.argument("pack")
@click.argument("student", required=False)
@click.argument("task", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each failed answer.")
def command(pack: str, student: str | None, task: str | None, as_json: bool) -> None:
    """Show why answers did not pass, with a counterexample for each that gives wrong rows."""
    from packcore.build.vetting import vet_for
    from packcore.cli.display import explained
    from packcore.cli.json_lines import explained_as_json
    from packcore.cli.locate import pack_folder, root_of
    from packcore.cli.terminal import printable
    from packcore.faults import Fault, Refusal
    from packcore.grading.course import load_course
    from packcore.grading.explanation import explanations
    from packcore.pack.pack import load_pack
    from packcore.verdict import Verdict

    folder = pack_folder(pack)
    faults, shown = list[Fault](), 0
    course, found = load_course(root_of(folder)), load_pack(folder)
    for one in explanations(course, found, student, task, vet_for(found, course.workers)):
        if isinstance(one, Refusal):
            faults += one.faults
        elif not as_json:
            click.echo(
                f"{click.style(printable(f'== {one.student}, {one.task}'), bold=True)}\n{explained(one.findings)}\n"
            )
            shown += 1
        elif one.verdict == Verdict.FAILED:
            click.echo(explained_as_json(one))
    if faults:
        raise Refusal(*faults)
    if not shown and not as_json:
        click.echo("Nothing to explain: every answer that was handed in passed.")
