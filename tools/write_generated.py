"""Rewrites the files that are made from the code: the JSON Schemas and the command reference."""

from pathlib import Path

import click

from packcore.cli.main import main
from packcore.pack.schemas import json_schemas

COMMANDS_PAGE = Path(__file__).parent.parent / "docs" / "commands.md"


def commands_page() -> str:
    root = click.Context(main, info_name="packcore", terminal_width=100, **main.context_settings)
    parts = ["# Command reference", "Made from `packcore --help`. For the `doit` targets, see [Building](build.md)."]
    for name in main.list_commands(root):
        command = main.get_command(root, name)
        parts.append(f"## packcore {name}\n\n```\n{command.get_help(click.Context(command, root, name))}\n```")
    return "\n\n".join(parts) + "\n"


def generated_files() -> dict[Path, str]:
    return json_schemas() | {COMMANDS_PAGE: commands_page()}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
