"""The `packcore` command. Each subcommand is a module, imported only when it is asked for."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from packcore.faults import Refusal

COMMANDS = {
    "init": "init",
    "approve": "approve",
    "query": "query",
    "try": "try_answer",
    "explain": "explain",
    "upgrade": "upgrade",
}
"""In the teacher's order of work, with the module of each."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"packcore.cli.{COMMANDS[cmd_name]}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise SystemExit(str(refusal)) from refusal
        except OSError as error:
            if error.filename is None:
                raise
            raise SystemExit(f"{error.filename}: {error.strerror}. Mend that, and run it again.") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="packcore")
def main() -> None:
    """Write SQL practice packs and look into answers. Building and grading is `doit`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # a pipe on Windows defaults to a code page
