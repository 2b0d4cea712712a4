import click


@click.command("upgrade")
@click.argument("pack", required=False)
def command(pack: str | None) -> None:
    """Rebuild a pack, or every pack, with today's engine and generator, and say which expected outcomes moved."""
    from packcore.cli.locate import ONE_WORKER, course_root, pack_folder
    from packcore.materialize.upgrade import upgrade
    from packcore.pack.pack import load_pack, pack_folders

    for folder in [pack_folder(pack)] if pack else pack_folders(course_root()):
        for line in upgrade(load_pack(folder, any_engine=True), ONE_WORKER):
            click.echo(f"{folder.name}:{line}")
        click.echo(f"Upgraded {folder.name}. Run `doit` to regrade.")
