import click


@click.command("query")
@click.argument("pack")
@click.argument("file")
@click.option("--task", help="Use this task's sample, which may differ from the pack's if it was generated.")
@click.option("--json", "as_json", is_flag=True, help="Print columns and rows, or verdict and message, as JSON.")
def command(pack: str, file: str, task: str | None, as_json: bool) -> None:
    """Run any SQL on a pack's public sample, and print the last statement's result.

    FILE may be "-", for standard input. Changes last only for this command.
    """
    from packcore.cli.display import json_line, table
    from packcore.cli.locate import ONE_WORKER, pack_folder, settings_of, sql_in
    from packcore.faults import counted
    from packcore.materialize import jobs
    from packcore.materialize.refresh import refreshed
    from packcore.pack.pack import load_pack
    from packcore.verdict import Rejected

    folder, text = pack_folder(pack), sql_in(file)
    found, sample = load_pack(folder), None
    if task:
        generated = refreshed(found, found.task(task).id, ONE_WORKER)
        sample = generated.data[generated.materialization.sample.id].text
    try:
        result = ONE_WORKER.call(jobs.run_on_sample, found, sample, text, settings_of(folder).limits)
    except Rejected as rejected:
        verdict, message = rejected.verdict, rejected.message
        click.echo(json_line({"verdict": verdict, "message": message}) if as_json else f"{verdict}: {message}")
        raise SystemExit(1) from rejected
    if as_json:
        click.echo(json_line({"columns": result.columns, "rows": result.rows}))
    else:
        click.echo(
            f"{table(result.columns, result.rows)}\n({counted(len(result.rows), 'row')})" if result.columns else "Done."
        )
