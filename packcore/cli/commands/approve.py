import click

from packcore.cli.terminal import listed


@click.command("approve")
@click.argument("pack")
@click.option("--domain", "domain_only", is_flag=True, help="Approve the domain alone, and leave the tasks for later.")
def command(pack: str, domain_only: bool) -> None:
    """Approve a pack's domain and tasks, so that it can be graded.

    Every fault is listed at once. One in a solution stops only its own task, so it does not hold approval back.
    """
    from packcore.cli.locate import ONE_WORKER, pack_folder
    from packcore.faults import Fault, Refusal, counted
    from packcore.materialize.verification import validate
    from packcore.pack.approval import approve, misfits
    from packcore.pack.generated import is_only_copy

    validation = validate(pack_folder(pack), ONE_WORKER)
    found = validation.pack
    if found is None:
        raise Refusal(*validation.of_pack)
    with_tasks = bool(found.tasks) and not domain_only
    of_domain = set(validation.of_pack) - set(misfits(found))
    if of_domain or (with_tasks and validation.of_pack):
        step = f"To have a model mend the tasks, run `packcore approve {found.name} --domain`, then `packcore draft`."
        advice = [] if of_domain else [Fault(found.folder / "tasks.json", "", step)]
        raise Refusal(*validation.of_pack, *validation.of_tasks, *advice)
    approve(found, tasks=with_tasks)
    tasks = f" and {counted(len(found.tasks), 'task')}" if with_tasks else ""
    click.echo(f"Approved {found.name}: the domain{tasks}.")
    if not with_tasks:
        return
    unsolved = [task for task in found.tasks if not found.solutions[task].reference and not is_only_copy(found, task)]
    absent = {found.reference_path(task) for task in unsolved}
    if unsolved:
        step = f"Write each as solutions/TASK.sql, or run `packcore draft {found.name}`."
        click.echo(f"No reference yet for {', '.join(unsolved)}. {step}", err=True)
    if faults := [fault for fault in (*validation.of_tasks, *found.strays) if fault.file not in absent]:
        click.echo(listed("Still to mend:", faults), err=True)
