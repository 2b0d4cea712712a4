import click


@click.command("query")
@click.argument("pack")
@click.argument("file")
@click.option("--task", help="Start where this task's answers do: on its own sample, after its setup.")
@click.option("--json", "as_json", is_flag=True, help="Print columns and rows, or verdict and message, as JSON.")
def command(pack: str, file: str, task: str | None, as_json: bool) -> None:
    """Run any SQL on a pack's public sample, and print the last statement's result and what was changed.

    FILE may be "-", for standard input. Changes last only for this command.
    """
    from packcore.cli.display import shown_run
    from packcore.cli.json_lines import json_line
    from packcore.cli.locate import ONE_WORKER, pack_folder, settings_of, sql_in
    from packcore.cli.terminal import printable
    from packcore.materialize import jobs
    from packcore.materialize.refresh import refreshed
    from packcore.pack.pack import load_pack
    from packcore.verdict import Rejected

    folder, text = pack_folder(pack), sql_in(file)
    found, settings = load_pack(folder), settings_of(folder)
    generated = refreshed(found, found.task(task).id, ONE_WORKER) if task else None
    try:
        run = ONE_WORKER.call(jobs.run_on_sample, found, generated, text, settings.limits, settings.postgres_url_env)
    except Rejected as rejected:
        verdict, message = rejected.verdict, rejected.message
        click.echo(
            json_line({"verdict": verdict, "message": message}) if as_json else f"{verdict}: {printable(message)}"
        )
        raise SystemExit(1) from rejected
    click.echo(json_line({"columns": run.result.columns, "rows": run.result.rows}) if as_json else shown_run(run))
