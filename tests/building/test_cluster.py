"""The same jobs on a real Dask cluster, whose workers share no folder with the course."""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

import packcore
from tests.courses import BIG, Course

distributed = pytest.importorskip("distributed")


@pytest.fixture
def scheduler():
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


@contextmanager
def worker(scheduler, folder, code=Path(packcore.__file__).parents[1]):
    folder.mkdir()
    command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
    options = ["--nthreads=1", "--host=127.0.0.1", "--no-dashboard"]
    process = subprocess.Popen([*command, *options], cwd=folder, env=os.environ | {"PYTHONPATH": str(code)})
    try:
        yield process
    finally:
        kill(process)


def kill(process):
    if process.poll() is None:
        for member in [root := psutil.Process(process.pid), *root.children(recursive=True)]:
            member.kill()
        root.wait()


def outcomes(course):
    return {key: (line["verdict"], line["score"], line["message"]) for key, line in course.results().items()}


def test_a_worker_killed_mid_run_changes_no_result(shop, scheduler, tmp_path):
    for number in range(300):
        shop.write(f"homework/shop/s{number}/big.sql", BIG.replace("100", f"{100 + number % 3} + 0 * {number}"))
    shop.write("homework/shop/greedy/big.sql", "SELECT length(repeat('x', 2000000000)), 1")
    remote = Course(shutil.copytree(shop.root, tmp_path / "remote"))
    remote.write("course.toml", f'scheduler = "{scheduler.scheduler_address}"')
    shop.doit()
    caught_working = threading.Event()

    def kill_when_it_runs_sql(process):
        while process.poll() is None:
            if any(child.children() for child in psutil.Process(process.pid).children()):
                caught_working.set()
                return kill(process)
            time.sleep(0.05)
        return None

    with worker(scheduler, tmp_path / "one") as doomed, worker(scheduler, tmp_path / "two"):
        scheduler.wait_for_workers(2)
        threading.Thread(target=kill_when_it_runs_sql, args=[doomed], daemon=True).start()
        remote.doit()
        assert caught_working.is_set()
    assert outcomes(remote) == outcomes(shop)
    assert {"passed", "failed", "limit"} <= set(remote.verdicts().values())
    assert not list(tmp_path.glob("two/**/*.sqlite*"))


def test_a_worker_with_other_code_is_refused(shop, scheduler, tmp_path):
    other = shutil.copytree(Path(packcore.__file__).parent, tmp_path / "code" / "packcore")
    (other / "verdict.py").write_text((other / "verdict.py").read_text("utf-8") + "# another release\n", "utf-8")
    shop.write("course.toml", f'scheduler = "{scheduler.scheduler_address}"')
    shop.write("homework/shop/dee/big.sql", BIG)
    grades = shop.read("out/grades.csv")
    with worker(scheduler, tmp_path / "one", other.parent):
        assert "Install the same on every machine" in shop.doit(fails=True)
    assert shop.read("out/grades.csv") == grades


def test_an_address_that_is_none_is_named(shop):
    shop.write("course.toml", 'scheduler = "nonsense://127.0.0.1:1"')
    shop.write("homework/shop/dee/big.sql", BIG)
    assert "course.toml: scheduler nonsense://127.0.0.1:1: It cannot be reached" in shop.doit(fails=True)
