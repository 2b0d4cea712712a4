"""The files of a git repository at each commit. Only objects are read, so nothing in it is run or fetched."""

import io
import os
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from packcore.engine.as_typed import unclear
from packcore.exchange.submissions.archives import LINK, MOST_OWN_BYTES, Files, cleaned, is_litter

MOST_COMMITS = 5000
_LOG = "log --first-parent -m --root --reverse --raw -z --no-renames --no-abbrev --no-show-signature --format=%ct"
_RECORD = re.compile(rb"(?P<time>\d+)\0|:\d+ (?P<mode>\d+) \w+ (?P<blob>\w+) \w+\0(?P<path>[^\0]*)\0")
_FILE_MODES, _LINK_MODE = (b"100644", b"100755"), b"120000"
_LAST_SECOND = 32_503_680_000


class Unreadable(Exception):
    pass


def states_of(repository: Path, is_wanted: Callable[[str], bool]) -> dict[datetime, Files]:
    """After each commit that changes a wanted file. A commit is never dated before its parent."""
    commits = list(_commits(repository, is_wanted))
    if len(commits) > MOST_COMMITS:
        raise Unreadable(f"It has more than the limit of {MOST_COMMITS:,} commits.")
    blobs = _blobs(
        repository, {blob for _, changes in commits for mode, blob in changes.values() if mode in _FILE_MODES}
    )
    states: dict[datetime, Files] = {}
    files, last = Files(), datetime.fromtimestamp(0, UTC)
    for at, changes in commits:
        files = {path: data for path, data in files.items() if path not in changes}
        files |= {path: blobs[blob] for path, (mode, blob) in changes.items() if mode in _FILE_MODES}
        files |= {path: unclear(f"{path}: {LINK}") for path, (mode, _) in changes.items() if mode == _LINK_MODE}
        last = max(at, last + timedelta(seconds=1))
        states[last] = files
    return states


def _commits(
    repository: Path, is_wanted: Callable[[str], bool]
) -> Iterator[tuple[datetime, dict[str, tuple[bytes, bytes]]]]:
    commits: list[tuple[datetime, dict[str, tuple[bytes, bytes]]]] = []
    for record in _RECORD.finditer(_git(repository, [*_LOG.split(), "--ignore-missing", "HEAD", "--"])):
        if record["time"]:
            seconds = min(int(record["time"]), _LAST_SECOND)
            commits.append((datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds), {}))
        elif is_wanted(path := cleaned(record["path"].decode(errors="replace"))) and not is_litter(path):
            commits[-1][1][path] = record["mode"], record["blob"]
    return (commit for commit in commits if commit[1])


def _blobs(repository: Path, ids: set[bytes]) -> dict[bytes, bytes]:
    sizes = _git(repository, ["cat-file", "--batch-check=%(objectsize)"], ids).split()
    if not all(size.isdigit() for size in sizes):
        raise Unreadable("Some of its files were not fetched. Clone it in full.")
    if sum(map(int, sizes)) > MOST_OWN_BYTES:
        raise Unreadable(f"Its history is over the limit of {MOST_OWN_BYTES >> 20} MB. Import it without .git.")
    stream, blobs = io.BytesIO(_git(repository, ["cat-file", "--batch"], ids)), {}
    for head in stream:
        id, _, size = head.split()
        blobs[id] = stream.read(int(size) + 1)[:-1]
    return blobs


def _git(repository: Path, arguments: list[str], lines: Iterable[bytes] = ()) -> bytes:
    command = ["git", f"--git-dir={repository / '.git'}", "--no-pager", "--no-replace-objects", *arguments]
    offline = os.environ | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
    try:
        done = subprocess.run(command, input=b"".join(line + b"\n" for line in lines), capture_output=True, env=offline)
    except FileNotFoundError as error:
        raise Unreadable("Reading its commits needs git. Install it.") from error
    if done.returncode:
        raise Unreadable(
            f"git cannot read it ({cleaned(done.stderr.decode(errors='replace').strip())}). Clone it again."
        )
    return done.stdout
