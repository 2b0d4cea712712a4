"""Reads a folder or an archive into memory. Nothing is extracted, so no name in it can reach the disk."""

import gzip
import io
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from packcore.engine.as_typed import unclear
from packcore.faults import Fault, Refusal

MOST_BYTES = 1024 * 2**20
"""In the whole source, unpacked."""
MOST_FILES = 200_000
MOST_OWN_BYTES = 64 * 2**20
"""In one file, and in all of one student's archives, unpacked."""
MOST_OWN_FILES = 5000
MOST_DEPTH = 3

LINK = "It is a link, which could point at a reference."
_TOO_BIG = f"It is over the limit of {MOST_OWN_BYTES >> 20} MB for a file."

ARCHIVE = re.compile(r"(?i)\.(zip|tar|tar\.gz|tgz)$")
_LITTER = re.compile(r"(?i)(^|/)(\.[^/]|__macosx(/|$)|~\$|thumbs\.db$|desktop\.ini$|node_modules(/|$))")
_ESCAPES = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1

Files = dict[str, bytes]
"""By path, with "/" between its parts."""


class _Member(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]
    objection: str = ""


class TooBig(Exception):
    pass


@dataclass
class Unpacking:
    """What may still be read, and what has been refused."""

    most_bytes: int = MOST_OWN_BYTES
    most_files: int = MOST_OWN_FILES
    refused: dict[str, str] = field(default_factory=dict)
    _bytes: int = 0
    _files: int = 0

    def opened(self, files: Files, depth: int = 1) -> Files:
        """With each archive turned into a folder. One that cannot be opened stays as it is."""
        result: Files = {}
        for name, data in files.items():
            inner = self._inside(name, data, depth) if ARCHIVE.search(name) else None
            for path, content in ({name: data} if inner is None else inner).items():
                result[_unused(path, result)] = content
        return result

    def take(self, members: Iterator[_Member], folder: str = "") -> Files:
        """A file that is refused leaves a note in its place, so that its task is not taken for unanswered."""
        listed, files = [], Files()
        for member in members:
            name = cleaned(member.name.replace("\\", "/"))
            if _ESCAPES.search(name):
                self.refused[folder + name] = "Its path leads out of the archive."
            elif not is_litter(name := re.sub(r"(^|(?<=/))\.?/", "", name)) and not name.endswith("/"):
                listed.append(member._replace(name=folder + name))
            self._spend(member.size)
        for member in listed:
            files[_unused(member.name, files)] = self._content(member)
        return files

    def members(self, file: IO[bytes]) -> Iterator[_Member]:
        start = file.read(2)
        file.seek(0)
        if start == b"PK":
            return _zip_members(zipfile.ZipFile(file))
        data = (gzip.GzipFile(fileobj=file) if start == b"\x1f\x8b" else file).read(self.most_bytes - self._bytes + 1)
        if len(data) + self._bytes > self.most_bytes:
            self._spend(len(data))
        return _tar_members(tarfile.TarFile(fileobj=io.BytesIO(data), encoding="utf-8"))

    def _inside(self, name: str, data: bytes, depth: int) -> Files | None:
        try:
            if depth > MOST_DEPTH:
                raise TooBig(f"Archives may nest {MOST_DEPTH} deep.")
            return self.opened(self.take(self.members(io.BytesIO(data)), ARCHIVE.sub("/", name)), depth + 1)
        except TooBig as error:
            self.refused[name] = str(error)
        except _DAMAGE:
            self.refused.setdefault(name, "It is a damaged archive.")
        return None

    def _spend(self, size: int) -> None:
        if self._bytes + size > self.most_bytes or self._files >= self.most_files:
            raise TooBig(
                f"It unpacks to more than the limit of {self.most_bytes >> 20} MB or {self.most_files:,} files."
            )
        self._bytes += size
        self._files += 1

    def _content(self, member: _Member) -> bytes:
        objection = member.objection or (_TOO_BIG if member.size > MOST_OWN_BYTES else "")
        try:
            if not objection:
                return member.read()
        except _DAMAGE as error:
            objection = f"It cannot be read ({error})."
        self.refused[member.name] = objection
        return unclear(f"{member.name}: {objection}")


def read_source(source: Path) -> tuple[Files, dict[str, str]]:
    """Its files, and why any were refused. Archives among them are not opened."""
    unpacking = Unpacking(MOST_BYTES, MOST_FILES)
    try:
        if source.is_dir():
            return unpacking.take(_folder_members(source, "")), unpacking.refused
        with source.open("rb") as file:
            return unpacking.take(unpacking.members(file)), unpacking.refused
    except TooBig as error:
        raise Refusal(Fault(source, "", f"{error} Import it in parts.")) from error
    except (FileNotFoundError, PermissionError):
        raise
    except _DAMAGE as error:
        problem = "It is not a whole zip or tar archive. Download it again, or unpack it and import the folder."
        raise Refusal(Fault(source, "", problem)) from error


def is_litter(name: str) -> bool:
    return bool(_LITTER.search(name))


def cleaned(name: str) -> str:
    composed = unicodedata.normalize("NFC", name)
    return "".join(letter if letter.isprintable() else " " if letter.isspace() else "?" for letter in composed)


def _unused(name: str, files: Files) -> str:
    """An archive can hold one name twice."""
    stem, ending = os.path.splitext(name)  # noqa: PTH122  a path would lose what is odd in the name
    return f"{stem} ({len(files)}){ending}" if name in files else name


def _folder_members(folder: Path, prefix: str) -> Iterator[_Member]:
    for path in sorted(folder.iterdir()):
        status = path.lstat()
        if not stat.S_ISDIR(status.st_mode):
            objection = "" if stat.S_ISREG(status.st_mode) else LINK
            yield _Member(prefix + path.name, status.st_size, path.read_bytes, objection)
        elif not is_litter(path.name):
            yield from _folder_members(path, f"{prefix}{path.name}/")


def _zip_members(archive: zipfile.ZipFile) -> Iterator[_Member]:
    def read(info: zipfile.ZipInfo) -> bytes:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)  # unbounded, it would trust the stream over the stated size

    for info in archive.infolist():
        objection = ""
        if stat.S_ISLNK(info.external_attr >> 16):
            objection = LINK
        elif info.flag_bits & _ENCRYPTED or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            objection = "It is locked with a password, or packed in an unusual way."
        yield _Member(_zip_name(info), info.file_size, partial(read, info), objection)


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Russian Windows writes its DOS code page."""
    if info.flag_bits & _UTF8_NAME:
        return info.filename
    try:
        return info.filename.encode("cp437").decode()
    except UnicodeDecodeError:
        return info.filename.encode("cp437").decode("cp866")
    except UnicodeEncodeError:  # Python has found the name in the entry's Unicode field
        return info.filename


def _tar_members(archive: tarfile.TarFile) -> Iterator[_Member]:
    def read(info: tarfile.TarInfo) -> bytes:
        file = archive.extractfile(info)
        return file.read() if file else b""

    for info in archive:
        if not info.isdir():
            yield _Member(info.name, info.size, partial(read, info), "" if info.isfile() else LINK)
