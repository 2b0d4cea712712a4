import click


@click.command("review")
@click.argument("pack")
@click.argument("task", required=False)
@click.option("--most", type=click.IntRange(0), default=10, show_default=True, help="Groups to show for each task.")
@click.option("--accept", metavar="STUDENT", help="Make this student's answer to TASK an alt: also right.")
@click.option("--deep", is_flag=True, help="Also search many more databases for faults in the answers that passed.")
@click.option(
    "--depth", type=click.IntRange(1, 10_000), default=100, show_default=True, help="How many times as many databases."
)
@click.option("--add", is_flag=True, help="Write what --deep finds to data/, so that everyone is graded on it.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each group.")
def command(
    pack: str, task: str | None, most: int, accept: str | None, deep: bool, depth: int, add: bool, as_json: bool
) -> None:
    """Group failed answers by behaviour, largest group first, with a counterexample for each."""
    from packcore.cli.locate import pack_folder, root_of
    from packcore.cli.reviewer import Reviewer
    from packcore.grading.course import load_course
    from packcore.pack.pack import load_pack

    if accept and (deep or not task):
        raise click.UsageError("Write it as: packcore review PACK TASK --accept STUDENT")
    if add and not deep:
        raise click.UsageError("--add writes what --deep finds. Give both.")
    folder = pack_folder(pack)
    reviewer = Reviewer(load_course(root_of(folder)), load_pack(folder), as_json)
    if accept and task:
        reviewer.accept(task, accept)
    else:
        reviewer.review(task, most, depth if deep else 0, add)
