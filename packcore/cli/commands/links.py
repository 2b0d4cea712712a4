import click


@click.command("links")
@click.option("--url", metavar="ADDRESS", help="Where students reach the site. Needed once; it is remembered.")
@click.option("--renew", metavar="STUDENT", multiple=True, help="Give a student a new link. The old one stops working.")
@click.option("--revoke", metavar="STUDENT", multiple=True, help="Leave a student without a link, until --renew.")
def command(url: str | None, renew: tuple[str, ...], revoke: tuple[str, ...]) -> None:
    """Print each student's private link to the practice site, as CSV.

    Everyone in the roster who has had none gets one. A running `packcore serve --class` follows within a second.
    """
    import csv
    import sys

    from packcore.cli.locate import course_root
    from packcore.grading.sheets import as_text
    from packcore.runner.links import issue_links

    links = issue_links(course_root(), url, renew, revoke)
    rows = [(as_text(student), link or "revoked") for student, link in links.items()]
    csv.writer(sys.stdout, lineterminator="\n").writerows([("student", "link"), *rows])
