"""Cold grading of a course's real answers, beside the loops that other graders run."""

import shutil
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from random import Random

from packcore.checks.selects.judge import form_of
from packcore.engine.ddl import schema_of
from packcore.engine.query import prepare
from packcore.engine.worker import tune_allocator
from packcore.files import Source
from packcore.grading.course import load_course
from packcore.pack.generated import fresh_generated
from packcore.pack.materialization import SWEEP
from packcore.pack.sweep import unpack_sweep
from tools.speed.loops import CANNOT_RUN, DuckdbLoop, Floor, SqliteFiles, WarmSqlite
from tools.speed.measure import Ratio, doit

_TIMED_ON_ONE_IN = {"floor": 1, "warm": 4, "files": 10, "duckdb": 25}
"""The loops are timed on a random sample of the answers, or the run would take hours."""


def ratios(built: Path) -> list[Ratio]:
    """`built` is a course that `doit` has graded. It is copied, with the answers that every side can run."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(built, Path(scratch, "course"), ignore=shutil.ignore_patterns("homework", ".depot"))
        seconds, answers = _time_loops(built, copy)
        cold = {workers: _cold(copy, workers) for workers in (None, 1)}
    ms = {side: 1000 * seconds[side] / answers[side] for side in seconds}
    ours = 1000 * cold[None].cpu / answers["floor"]
    print(f"packcore graded {answers['floor']:,} distinct answers. Timed on the other sides: {dict(answers)}")
    return [
        Ratio("a warm SQLite loop, to packcore (CPU ms an answer)", ms["warm"], ours, least=2),
        Ratio("an SQLite file a database, to packcore", ms["files"], ours, least=8),
        Ratio("a DuckDB loop, to packcore", ms["duckdb"], ours, least=100),
        Ratio("packcore, to a bare transpile and run", ours, ms["floor"], most=5),
        Ratio("one worker, to the default (wall s)", cold[1].wall, cold[None].wall, least=1.8),
    ]


def _cold(course: Path, workers: int | None):
    shutil.rmtree(course / ".depot", ignore_errors=True)
    (course / "course.toml").write_text(f"workers = {workers}" if workers else "")
    return doit(course)


def _time_loops(built: Path, copy: Path) -> tuple[Counter, Counter]:
    """By side, the CPU seconds and the number of answers."""
    seconds, answers, course = Counter(), Counter(), load_course(built)
    tune_allocator()  # the loops get what packcore's workers get
    with ProcessPoolExecutor(course.workers.count, get_context("spawn"), max_tasks_per_child=1) as pool:
        jobs = [
            pool.submit(_time_task, pack, task, sorted(course.homework_folder(pack.name).glob(f"*/{task}.sql")))
            for pack in course.graded
            for task in pack.tasks
        ]
        for path, taken in (pair for job in jobs for pair in job.result().items()):
            seconds.update(taken)
            answers.update(list(taken))
            (kept := copy / path.relative_to(built)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, kept)
    return seconds, answers


def _time_task(pack, task: str, paths: list[Path]) -> dict[Path, dict[str, float]]:
    timings, random = {}, Random(task)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            sides = _sides(pack, task, Path(scratch))
        except CANNOT_RUN as error:
            print(f"{pack.name}:{task} is left out, as a loop cannot run its reference: {error}", flush=True)
            return {}
        for text, path in {Source.read(path).text: path for path in paths}.items():
            timed = [side for side, one_in in _TIMED_ON_ONE_IN.items() if random.randrange(one_in) == 0]
            with suppress(*CANNOT_RUN):
                taken = {side: _seconds(sides[side], text) for side in timed}
                for loop in ("warm", "duckdb"):
                    next(sides[loop].results(text))
                timings[path] = taken
    return timings


def _sides(pack, task: str, scratch: Path) -> dict:
    generated, schema = fresh_generated(pack, task), schema_of(pack.domain)
    made = generated.materialization
    (sweep,) = (variant for variant in made.variants if variant.kind == SWEEP)
    databases = unpack_sweep(generated.data[sweep.id].data)
    params = next(check.params for check in made.checks if check.compares_results)
    given = schema, databases, made.solution_sql, form_of(params, prepare(made.solution_sql, schema))
    warm = WarmSqlite(*given)
    return {"floor": Floor(schema), "warm": warm, "files": SqliteFiles(warm, scratch), "duckdb": DuckdbLoop(*given)}


def _seconds(side, text: str) -> float:
    began = time.process_time()
    side.passes(text)
    return time.process_time() - began
