import click


@click.command("try")
@click.argument("pack")
@click.argument("task")
@click.argument("file")
def command(pack: str, task: str, file: str) -> None:
    """Check one answer, and show how its rows differ. Exits with 0 only if it passes.

    FILE may be "-", for standard input. The task is materialized first if it is stale. Sealed data may be shown.
    """
    from packcore.checks.exam import Exam, mark_texts
    from packcore.checks.finding import overall
    from packcore.cli.display import check_list, explained
    from packcore.cli.locate import ONE_WORKER, pack_folder, settings_of, sql_in
    from packcore.materialize.refresh import refreshed
    from packcore.pack.pack import load_pack
    from packcore.verdict import Verdict

    folder, text = pack_folder(pack), sql_in(file)
    found = load_pack(folder)
    generated, settings = refreshed(found, found.task(task).id, ONE_WORKER), settings_of(folder)
    exam = Exam(found.domain, generated, settings.limits, settings.postgres_url_env)
    (findings,) = mark_texts(exam, [text], ONE_WORKER, explain=True)
    verdict = overall(findings.values()).verdict
    if verdict in (Verdict.PASSED, Verdict.FAILED):
        click.echo(check_list(exam.checks, findings) + "\n")
    click.echo(explained(findings))
    raise SystemExit(0 if verdict == Verdict.PASSED else 1)
