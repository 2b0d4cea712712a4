"""A folder of files for many students, written so that none is left over from an earlier time."""

import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from packcore.files import write

_LISTING = ".packcore-files"
_UNSAFE = re.compile(r'(?i)[%\x00-\x1f/\\:*?"<>|]|^\.|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).')


def file_name(student: str) -> str:
    """Safe on every system, and different for different students.

    >>> file_name("Анна Ли"), file_name(".."), file_name("a:b"), file_name("Con")
    ('Анна Ли', '%2E%2E', 'a%3Ab', '%43on')
    """
    return _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", student)


def link_to(student: str) -> str:
    return quote(file_name(student))


def write_folder(folder: Path, files: Iterable[tuple[str, str]]) -> int:
    """Removes what it wrote there last time and not this time, and nothing else. Returns the number of files."""
    listing = folder / _LISTING
    earlier = set(listing.read_text(encoding="utf-8").split("\n")) - {""} if listing.exists() else set()
    written = set()
    try:
        for name, text in files:
            written.add(name)
            write(folder / name, text)
        _remove(folder, earlier - written, written)
        earlier = set()
    finally:
        write(listing, "\n".join(sorted(earlier | written)))
    return len(written)


def _remove(folder: Path, names: set[str], kept: set[str]) -> None:
    """Where a file system ignores case, an old spelling of a name is the new file."""
    spellings = {name.casefold(): folder / name for name in kept}
    for name in names:
        path, twin = folder / name, spellings.get(name.casefold())
        if path.is_file() and path.resolve().is_relative_to(folder.resolve()) and not (twin and twin.samefile(path)):
            path.unlink()
            if path.parent != folder and not any(path.parent.iterdir()):
                path.parent.rmdir()
