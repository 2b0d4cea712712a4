"""A class on the practice site, over loopback: python -m tools.speed.serving [--seconds 60]

Each student submits every few seconds, on a fixed timetable. Latency counts from when a submission was due, so a
server that falls behind cannot hide it. Every text is new. Half are references and half are typical mistakes, over
every task of the pack. Then the same again while one more student sends endless queries; then the server is killed
under load, and each acknowledged submission is looked for on disk.
"""

import argparse
import csv
import http.client
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil

from tools.speed.measure import Ratio, doit

TARGET_MS = 150
_SAMPLE_PACK = Path(__file__).parents[2] / "packs" / "bikes"
_ENDLESS = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 0 FROM t) SELECT max(n) FROM t"
_GREEDY_CONNECTIONS = 8


class Submission(NamedTuple):
    student: str
    task: str
    text: str
    version: str
    milliseconds: float


class Server:
    def __init__(self, course: Path, pack: Path, students: int) -> None:
        shutil.copytree(pack, course / "packs" / pack.name)
        (course / "dodo.py").write_text("from packcore.dodo import *\n")
        self.course, self.pack, self.students = course, pack.name, [f"s{number}" for number in range(students)]
        (course / "roster.csv").write_text("\n".join(["student", "greedy", *self.students]))
        doit(course, "materialize")
        packcore = [sys.executable, "-m", "packcore"]
        links = subprocess.check_output([*packcore, "links", "--url", "http://localhost"], cwd=course, text=True)
        self.keys = {row["student"]: row["link"].rpartition("/")[2] for row in csv.DictReader(links.splitlines())}
        with (log := course / "serve.log").open("w") as to:
            command = [*packcore, "serve", "--class", "--port", "0"]
            self.process = psutil.Popen(command, cwd=course, stdout=to, stderr=to)
        while "Every task is loaded." not in log.read_text():
            if self.process.poll() is not None:
                raise SystemExit(log.read_text())
            time.sleep(0.2)
        self.port = int(re.search(r"Listening on \S+:(\d+)", log.read_text())[1])
        paths = (course / "packs" / pack.name / "materializations").glob("*.json")
        self.tasks = {path.stem: json.loads(path.read_bytes()) for path in sorted(paths)}

    def submit(self, student: str, task: str, text: str) -> tuple[int, dict]:
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            cookie = {"cookie": f"packcore-key={self.keys[student]}"}
            connection.request("POST", f"/packs/{self.pack}/{task}/submit", text.encode(), cookie)
            response = connection.getresponse()
            return response.status, json.load(response)

    def processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in self.processes())


def lesson(server: Server, seconds: float, pause: float, seed: str, is_killed: bool = False) -> list[Submission]:
    began, done = time.perf_counter() + 0.5, []

    def study(student: str) -> None:
        chance = random.Random(seed + student)
        first = began + chance.uniform(0, pause)
        for number in range(round(seconds / pause)):
            task, made = chance.choice(list(server.tasks.items()))
            wrong = [negative["sql"] for negative in made["negatives"]]
            sql = chance.choice(wrong) if wrong and chance.random() < 0.5 else made["solution_sql"]
            # Inside the query too, or the judge would know it for one that it has already run.
            mark, due = f"/* {student}, {seed} {number} */", first + number * pause
            text = mark + sql.replace("SELECT", f"SELECT {mark}")
            time.sleep(max(due - time.perf_counter(), 0))
            with suppress(*([OSError, http.client.HTTPException] if is_killed else [])):
                status, reply = server.submit(student, task, text)
                if status != 200 or reply["verdict"] != ("failed" if sql in wrong else "passed"):
                    raise SystemExit(f"{task}: {text} got {status}: {reply}")
                done.append(Submission(student, task, text, reply["version"], 1000 * (time.perf_counter() - due)))

    with ThreadPoolExecutor(len(server.students)) as pool:
        list(pool.map(study, server.students))
    return done


def hog(server: Server, stop: threading.Event) -> None:
    task = next(task for task, made in server.tasks.items() if made["checks"][0]["type"] == "schema")
    for number in count():
        with suppress(OSError, http.client.HTTPException):
            server.submit("greedy", task, f"{_ENDLESS} -- {threading.get_ident()} {number}")
        if stop.wait(0.1):
            return


def p95(what: str, submissions: list[Submission]) -> Ratio:
    cuts = statistics.quantiles([one.milliseconds for one in submissions], n=100)
    print(
        f"{what}: {len(submissions)} submissions, p50 {cuts[49]:.0f} ms, p95 {cuts[94]:.0f} ms, p99 {cuts[98]:.0f} ms"
    )
    return Ratio(f"serving, {what}: p95 in ms / the target", cuts[94], TARGET_MS, most=1)


def ratios(pack: Path = _SAMPLE_PACK, students: int = 100, seconds: float = 60, pause: float = 3) -> list[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        server, stop = Server(Path(folder), pack, students), threading.Event()
        try:
            before = server.cpu_seconds()
            calm = lesson(server, seconds, pause, "calm")
            cpu = 1000 * (server.cpu_seconds() - before) / len(calm)
            megabytes = sum(process.memory_info().rss for process in server.processes()) / 2**20
            print(f"The server and its workers: {cpu:.1f} ms of CPU a submission, {megabytes:.0f} MB")
            for _ in range(_GREEDY_CONNECTIONS):
                threading.Thread(target=hog, args=(server, stop)).start()
            crowded = lesson(server, seconds, pause, "crowded")
            threading.Timer(pause, server.process.kill).start()
            acknowledged = calm + crowded + lesson(server, 2 * pause, pause, "killed", is_killed=True)
        finally:
            stop.set()
            with suppress(psutil.NoSuchProcess):
                server.process.kill()
        homework = server.course / "homework" / server.pack
        paths = {homework / one.student / one.version / f"{one.task}.sql": one.text for one in acknowledged}
        kept = sum(path.is_file() and path.read_bytes() == text.encode() for path, text in paths.items())
    return [
        p95(f"{students} students", calm),
        p95("beside endless queries", crowded),
        Ratio("serving, killed: submissions on disk / acknowledged", kept, len(acknowledged), least=1),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pack", type=Path, default=_SAMPLE_PACK)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60, help="of each phase")
    parser.add_argument("--pause", type=float, default=3, help="seconds between one student's submissions")
    measured = ratios(**vars(parser.parse_args()))
    print(*measured, sep="\n")
    sys.exit(not all(ratio.holds for ratio in measured))
