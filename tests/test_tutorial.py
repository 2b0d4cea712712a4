"""The tutorial's commands run, and print what it shows."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TUTORIAL = Path(__file__).parent.parent / "docs" / "tutorial.md"


def steps():
    for block in re.findall(r"```console\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL):
        for step in block.split("$ ")[1:]:
            command, *shown = step.splitlines()
            yield command, [piece.strip() for line in shown for piece in line.split("…")]


@pytest.mark.skipif(not shutil.which("sh"), reason="the tutorial is for a POSIX shell")
def test_the_tutorial_is_true(tmp_path):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    folder, ran = tmp_path, 0
    for command, shown in steps():
        if command.startswith("cd "):
            folder /= command.removeprefix("cd ")
            continue
        done = subprocess.run(["sh", "-c", command], cwd=folder, env=env, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, (command, done.stdout, done.stderr)
        assert [piece for piece in shown if piece not in done.stdout] == [], (command, done.stdout)
        ran += 1
    assert ran > 10
