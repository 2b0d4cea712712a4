import click


@click.command("approve")
@click.argument("pack")
@click.option("--domain", "domain_only", is_flag=True, help="Approve the domain alone, and leave the tasks for later.")
def command(pack: str, domain_only: bool) -> None:
    """Approve a pack's domain and tasks, so that it can be graded.

    Every fault is listed at once. One in a solution stops only its own task, so it does not hold approval back.
    """
    from packcore.cli.locate import ONE_WORKER, pack_folder
    from packcore.faults import Refusal, counted
    from packcore.materialize.verification import validate
    from packcore.pack.approval import approve

    validation = validate(pack_folder(pack), ONE_WORKER)
    found = validation.pack
    if found is None or validation.of_pack:
        raise Refusal(*validation.of_pack, *validation.of_tasks)
    with_tasks = bool(found.tasks) and not domain_only
    approve(found, tasks=with_tasks)
    tasks = f" and {counted(len(found.tasks), 'task')}" if with_tasks else ""
    click.echo(f"Approved {found.name}: the domain{tasks}.")
    if with_tasks and (faults := [*validation.of_tasks, *found.strays]):
        click.echo("\n  ".join(["Still to mend:", *map(str, faults)]), err=True)
