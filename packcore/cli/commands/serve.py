import click


@click.command("serve")
@click.argument("packs", nargs=-1)
@click.option("--class", "is_class", is_flag=True, help="For the roster: each student comes by a private link.")
@click.option("--student", metavar="NAME", help='For one person: whose homework it is. By default "me".')
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but a loopback address needs --class.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes any free one.")
def command(packs: tuple[str, ...], is_class: bool, student: str | None, host: str, port: int) -> None:
    """Run the practice site, on these packs or on all that are approved and built.

    Submissions go to homework/. The site follows the course's files, so doit can run beside it.
    """
    import logging

    from packcore.extras import require_extra

    for module in ("starlette", "uvicorn", "limits", "django_ace"):
        require_extra("serve", module)

    from packcore.build.vetting import vet_for
    from packcore.cli.locate import course_root, pack_folder, root_of
    from packcore.runner.gate import is_loopback
    from packcore.runner.practice import Practice
    from packcore.runner.server import serve

    if is_class and student:
        raise click.UsageError("With --class, each link says who the student is. Leave out --student.")
    if not is_class and not is_loopback(host):
        raise click.UsageError(f"Anyone who reaches {host} could submit as you. Run `packcore links`, and add --class.")
    folders = list(map(pack_folder, packs))
    if len(roots := {root_of(folder) for folder in folders} or {course_root()}) > 1:
        raise click.UsageError("These packs are in different courses. Serve each course on its own port.")
    logging.basicConfig(level=logging.ERROR, format="%(message)s")
    logging.getLogger("packcore").setLevel(logging.INFO)
    names = [folder.name for folder in folders]
    serve(Practice(roots.pop(), names, None if is_class else student or "me", vet_for), host, port)
