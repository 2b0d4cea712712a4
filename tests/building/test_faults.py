import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from packcore.depot.custody import Custody
from tests.builds import ON_THE_BOUNDARY, STYLE, Builds, outputs
from tests.courses import BIG

DEPOT = ".depot/depot.sqlite"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and resource limits")


def started(course, *arguments):
    command = [sys.executable, "-m", "doit", *arguments]
    return subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_a_second_run_waits_and_then_reads_the_course_anew(shop):
    first = Custody(shop.root, print)
    with started(shop, "--reporter", "zero") as second:
        assert "Waiting" in second.stdout.readline()
        shop.write("course.toml", "[[credit]]\npoints = 10")
        first.release()
        assert second.wait() == 0
    assert shop.grades()["ann"]["total"] == "20"


def test_a_file_edited_during_a_run_is_seen_by_the_next(built):
    path = built.root / "homework/shop/bob/big.sql"
    meddler = f"import pathlib\ndef meddle(answer):\n  pathlib.Path({str(path)!r}).write_text({BIG!r})\n  return 1, ''"
    built.write("checkers/meddle.py", meddler)
    built.write("course.toml", '[[rules]]\nchecker = "meddle"')
    built.doit()
    assert built.score("bob", "big") == 0
    assert built.rechecked() == {("bob", "big")}
    assert built.score("bob", "big") == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database",
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + bytes(len(data) - 8192),
        lambda data: data.replace(b'"failed"', b'"passed"'),
        lambda data: data.replace(b"made_at INTEGER", b"made_by INTEGER"),
    ],
    ids=["header", "cut", "zeroed", "verdicts", "schema"],
)
def test_a_damaged_depot_is_set_aside_and_rebuilt(built, damage):
    built.doit()
    expected, damaged = outputs(built), damage((built.root / DEPOT).read_bytes())
    built.write(DEPOT, damaged)
    assert "final-score/ann" in built.plan()
    assert "The depot was damaged" in built.doit()
    assert (built.root / ".depot/damaged.sqlite").exists()
    assert outputs(built) == expected
    assert "damaged" not in built.doit()


@posix_only
@pytest.mark.parametrize("room", [0, 50_000, 400_000], ids=["none", "not-for-the-depot", "not-for-the-outputs"])
def test_a_full_disk_leaves_the_old_outputs_whole(built, room):
    """A limit on the size of files stands in for the disk."""
    before = built.snapshot("out")
    built.write("homework/shop/bob/counts.sql", BIG)
    built.write("roster.csv", "student\nann\nbob\ncy\n" + "".join(f"s{number}\n" for number in range(2000)))
    limited = (
        f"import resource, doit.__main__ as d; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room})); d.main()"
    )
    done = subprocess.run([sys.executable, "-c", limited], cwd=built.root, capture_output=True, text=True)
    assert done.returncode
    assert "Traceback" not in done.stdout + done.stderr
    assert "run doit again" in done.stdout + done.stderr
    assert built.snapshot("out") == before
    assert "damaged" not in built.doit()
    assert len(built.grades()) == 2003


def test_no_output_is_replaced_until_all_are_written(built, monkeypatch):
    before, synced = built.snapshot("out"), []

    def fsync(file):
        synced.append(file)
        if len(synced) == 3:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fsync)
    built.write("course.toml", "[[credit]]\npoints = 10")
    assert "out/grades.csv: No space left on device" in built.doit(fails=True)
    assert built.snapshot("out") == before


@posix_only
def test_fifty_kills_end_in_the_grades_of_an_undisturbed_run(shop):
    """Each run dies at a random write to the depot or the disk, or a random moment after it."""
    course, chance = Builds(shop.root), random.Random(3)
    for number in range(40):
        course.write(f"homework/shop/s{number}/big.sql", BIG.replace("100", str(80 + number)))
    course.write("homework/shop/s1/big.check.sql", ON_THE_BOUNDARY)
    course.write("checkers/style.py", STYLE)
    course.write("course.toml", 'workers = 1\n[[rules]]\nchecker = "short"')
    course.doit()
    expected, packs = outputs(course), course.snapshot("packs")
    killer = subprocess.Popen(
        [sys.executable, "-m", "tests.building.killer"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    kills, kept = 0, None
    with killer:
        while kills < 50:
            if kept is None:
                for name in (".depot", "out", "packs/shop/report"):
                    course.remove(name)
                kept = {}
            print(course.root, chance.randrange(1, 60), chance.random() / 100, sep="\n", file=killer.stdin, flush=True)
            was_killed = killer.stdout.readline().strip() == "killed"
            kills += was_killed
            results = _results(course)
            assert kept.items() <= results.items(), "work that was done is kept"
            kept = results
            if not was_killed or kills % 10 == 0:
                assert "damaged" not in course.doit()
                assert outputs(course) == expected
                assert course.snapshot("packs") == packs
                assert len(course.snapshot("out")) == 3
                kept = None


def test_killing_a_parallel_run_leaves_no_process_and_no_lock(shop):
    expected = outputs(shop)
    Builds(shop.root).remove("packs/shop/materializations")
    with started(shop, "-n", "2") as run:
        parent = psutil.Process(run.pid)
        while len(parent.children(recursive=True)) < 4:
            assert run.poll() is None
            time.sleep(0.05)
        family = parent.children(recursive=True)
        run.kill()
    shop.doit()
    assert outputs(shop) == expected
    assert [one for one in psutil.wait_procs(family, timeout=3)[1] if one.status() != psutil.STATUS_ZOMBIE] == []


def _results(course):
    """Read from a copy, so that recovering from the kill is left to the next run."""
    for name, data in course.snapshot(".depot").items():
        course.write(name.replace(".depot", ".copy"), data)
    with closing(sqlite3.connect(course.write(".copy/.keep", "").with_name("depot.sqlite"))) as depot:
        is_made = depot.execute("SELECT 1 FROM sqlite_master WHERE name = 'objects'").fetchone()
        results = dict(depot.execute("SELECT id, made_at FROM objects WHERE id LIKE 'result/%'")) if is_made else {}
    course.remove(".copy")
    return results
