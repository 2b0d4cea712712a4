"""The `packcore` command. Each subcommand is a module, imported only when it is asked for."""

import io
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from packcore.cli import commands
from packcore.faults import Refusal


def _modules() -> dict[str, str]:
    """By command. A module whose name would be a keyword ends with "_"."""
    return {found.name.rstrip("_"): f"{commands.__name__}.{found.name}" for found in iter_modules(commands.__path__)}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _modules().get(cmd_name)
        return import_module(module).command if module else None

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
