"""What a command costs, and how two costs compare."""

import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_POLL_SECONDS = 0.25


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of all its processes."""
    megabytes: float
    """The most that all its processes were seen to hold at once."""


class Ratio(NamedTuple):
    """Both sides are measured in one run."""

    what: str
    one: float
    other: float
    least: float = 0
    most: float = float("inf")

    @property
    def holds(self) -> bool:
        return self.least <= self.one / self.other <= self.most

    def __str__(self) -> str:
        target = f"at least {self.least:g}" if self.least else f"at most {self.most:g}"
        figures = f"{self.one:.2f} / {self.other:.2f} = {self.one / self.other:.2f}"
        return f"{'ok  ' if self.holds else 'MISS'} {self.what}: {figures} ({target})"


def doit(course: Path, *arguments: str) -> Cost:
    return cost(course, "doit", *arguments)


def cost(folder: Path, module: str, *arguments: str) -> Cost:
    command, most = [sys.executable, "-m", module, *arguments], 0
    began, before = time.perf_counter(), _children_cpu()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        ended = _ending(process)
        while not ended.wait(_POLL_SECONDS):
            most = max(most, _resident(process.pid))
        taken = Cost(time.perf_counter() - began, _children_cpu() - before, most / 2**20)
        if process.returncode:
            output.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{output.read()}")
    return taken


def _ending(process: subprocess.Popen) -> threading.Event:
    ended = threading.Event()
    threading.Thread(target=lambda: (process.wait(), ended.set())).start()
    return ended


def _children_cpu() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def _resident(pid: int) -> int:
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        return sum(process.memory_info().rss for process in [root, *root.children(recursive=True)])
    return 0
