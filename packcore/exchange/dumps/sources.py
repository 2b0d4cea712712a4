"""Tells what kind of dump each file is, and reads them all as one."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from packcore.exchange.dumps.database_files import read_duckdb, read_sqlite
from packcore.exchange.dumps.dump import MOST_BYTES, MOST_ROWS, Dump, Origin, too_big
from packcore.exchange.dumps.scripts import dialect_of, read_script
from packcore.exchange.dumps.spreadsheets import read_spreadsheets
from packcore.files import Source, visible
from packcore.grading.code_pages import require_legible
from packcore.pack.domain import Dialect

_SPREADSHEETS = (".csv", ".tsv", ".xlsx")
_DECLARED_ENCODING = re.compile(rb"(?im)^(?:/\*!\d+ +)?SET (?:NAMES|client_encoding *(?:=|TO)) *'?([\w-]+)")


def read_dump(sources: Sequence[Path], dialect: Dialect | None) -> Dump:
    paths = [path for source in sources for path in _files_in(source)]
    spreadsheets = [path for path in paths if path.suffix.lower() in _SPREADSHEETS]
    engines = {path: engine for path in paths if (engine := _engine_of(path))}
    scripts = {path: _text(path) for path in paths if path not in spreadsheets and path not in engines}
    shown = next(filter(None, [*engines.values(), *map(dialect_of, scripts.values())]), None)
    dump = Dump(dialect or shown or "duckdb")
    if not dialect:
        why = "by the look of the dump" if shown else "since nothing shows another"
        dump.notes.append(f"The dialect is {dump.dialect}, {why}. Choose another with --dialect.")
    for path, engine in engines.items():
        (read_sqlite if engine == "sqlite" else read_duckdb)(path, dump)
    for path in sorted(scripts, key=lambda path: not re.search(r"(?i)CREATE\s+TABLE", scripts[path])):
        read_script(scripts[path], path, dump)
    read_spreadsheets(spreadsheets, dump)
    if dump.row_count > MOST_ROWS:
        raise too_big(sources[0])
    return dump


def _files_in(source: Path) -> Iterator[Path]:
    if not source.is_dir():
        yield source
        return
    endings = (*_SPREADSHEETS, ".sql")
    paths = [path for path in visible(source) if path.suffix.lower() in endings and not path.name.startswith("~$")]
    if not paths:
        raise Origin(source).refusal("It holds no CSV, xlsx or SQL files. Name the folder that does, or a dump.")
    yield from paths


def _engine_of(path: Path) -> Dialect | None:
    with path.open("rb") as file:
        head = file.read(16)
    if head == b"SQLite format 3\0":
        return "sqlite"
    return "duckdb" if head[8:12] == b"DUCK" else None


def _text(path: Path) -> str:
    """In the encoding that the dump declares, unless an editor has since saved it as UTF-8 or with a BOM."""
    data = _bytes(path)
    if data.startswith((b"PGDMP", b"toc.dat")):
        raise Origin(path).refusal(f"This is pg_dump's own format. Run `pg_restore -f dump.sql {path.name}` first.")
    if data.startswith(b"PK\3\4"):
        raise Origin(path).refusal("This is a zip archive. Unpack it, and name the dump or the folder.")
    if declared := _DECLARED_ENCODING.search(data[: 2**16]):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig").replace("\r\n", "\n")
        with suppress(LookupError):
            name = re.sub(r"mb[34]$", "", declared[1].decode().lower()).replace("win", "cp")
            return data.decode(codecs.lookup(name).name, "replace").replace("\r\n", "\n")
    source = Source(path, data)
    require_legible(source)
    return source.text


def _bytes(path: Path) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Origin(path).refusal("It is not a whole gzip file. Copy it again.") from error
    if len(data) > MOST_BYTES:
        raise too_big(path)
    return data
