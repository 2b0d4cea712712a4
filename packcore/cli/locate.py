"""Finds the course and the pack that a command is about."""

import os
import sys
from pathlib import Path

from packcore.engine.workers import Workers
from packcore.faults import Fault, Refusal, suggestion
from packcore.files import Source
from packcore.grading.course import SETTINGS_FILE
from packcore.grading.settings import Settings, read_settings
from packcore.pack.pack import pack_folders

ONE_WORKER = Workers(1)
"""Enough for one piece of SQL at a time, and the quickest to start."""


def course_root() -> Path:
    here = Path.cwd()
    root = next((folder for folder in (here, *here.parents) if (folder / "packs").is_dir()), None)
    if root is None:
        raise Refusal(
            Fault(Path("packs"), "", "Not found. Run this in a course folder, or start one with `packcore init`.")
        )
    return Path(os.path.relpath(root))


def pack_folder(name: str) -> Path:
    """A pack is given by its name, from anywhere inside its course, or by its path."""
    given = Path(name).resolve()
    if given.parent.name == "packs" and given in pack_folders(given.parent.parent):
        return root_of(given) / "packs" / given.name
    known = {folder.name: folder for folder in pack_folders(course_root())}
    if name not in known:
        raise Refusal(Fault(course_root() / "packs", "", f'There is no pack "{name}". {suggestion(name, known)}'))
    return known[name]


def root_of(folder: Path) -> Path:
    return Path(os.path.relpath(folder.parent.parent))


def settings_of(folder: Path) -> Settings:
    return read_settings(root_of(folder) / SETTINGS_FILE)


def sql_in(file: str) -> str:
    source = Source(Path(file), sys.stdin.buffer.read()) if file == "-" else Source.read(Path(file))
    return source.text
