"""Reading files as people save them, and writing files that are never seen half done."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self
from uuid import uuid4

from packcore.digest import digest_bytes
from packcore.faults import Fault, Refusal

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251")
_DRAFT_SUFFIX = ".packcore-draft"


def decode(data: bytes) -> str:
    r"""Text with plain line ends, from any of the `ENCODINGS`.

    >>> {decode("-- Имя\r\n".encode(encoding)) for encoding in ("utf-8-sig", "utf-16", "cp1251")}
    {'-- Имя\n'}
    """
    import chardet

    guess = chardet.detect(data, include_encodings=ENCODINGS, no_match_encoding="utf-8", max_bytes=len(data) + 1)
    return data.decode(guess["encoding"] or "utf-8", errors="replace").replace("\r\n", "\n").replace("\r", "\n")


@dataclass(frozen=True)
class Source:
    """A file as it was at one moment, so that its hash and its text cannot disagree."""

    path: Path
    data: bytes = field(repr=False)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls(path, path.read_bytes())
        except OSError as error:
            raise Refusal(Fault(path, "", f"{error.strerror}. Check the file's name and permissions.")) from error

    @cached_property
    def text(self) -> str:
        return decode(self.data)

    @cached_property
    def hash(self) -> str:
        """Blind to a BOM and to line ends, which editors and git change unasked."""
        return digest_bytes(self.data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n"))


def write(path: Path, content: str | bytes) -> None:
    """Replace a file in one step. One that already holds this content is left alone."""
    data = content.encode() if isinstance(content, str) else content
    if not path.is_file() or path.read_bytes() != data:
        write_together({path: [data]})


def write_together(contents: Mapping[Path, Iterable[bytes]]) -> None:
    """No file is replaced until all are safely on disk, so a full disk leaves the old ones whole."""
    drafts = {path: path.with_name(f".{path.name}.{uuid4().hex[:8]}{_DRAFT_SUFFIX}") for path in contents}
    try:
        for path, draft in drafts.items():
            _write_draft(draft, contents[path], path)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()


def _write_draft(draft: Path, chunks: Iterable[bytes], path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, error.strerror, path.as_posix()) from error


def drafts_in(folder: Path) -> list[Path]:
    """What a killed process was in the middle of writing."""
    return list(folder.rglob(f".*{_DRAFT_SUFFIX}"))


def visible(folder: Path) -> list[Path]:
    """What a folder holds, in a fixed order and without dot files. A folder that is not there holds nothing."""
    return sorted((path for path in folder.glob("*") if not path.name.startswith(".")), key=lambda path: path.name)
