"""Shows on a graded course that the batched query costs no verdict.

Answers to select tasks are tried on their sweep twice: as `doit` tries them, and by a plain run on every database.
"""

import argparse
from pathlib import Path
from random import Random

from packcore.checks.selects.judge import Judge
from packcore.checks.selects.screen import Screen
from packcore.checks.selects.trials import ManyDatabases
from packcore.engine.batch import Batch
from packcore.engine.query import prepare
from packcore.files import Source
from packcore.grading.checking.registry import exam_of
from packcore.grading.course import load_course
from packcore.verdict import Rejected


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.agreement", description=__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("--most", type=int, default=150, help="answers drawn from each task")
    parser.add_argument("--databases", type=int, help="use only the first so many of each sweep")
    arguments = parser.parse_args()
    course, jobs = load_course(arguments.course), []
    for pack in course.graded:
        for task in (id for id, task in pack.tasks.items() if task.kind == "select"):
            paths = sorted(course.homework_folder(pack.name).glob(f"*/{task}.sql"))
            drawn = Random(task).sample(paths, min(len(paths), arguments.most))
            texts = {path: Source.read(path).text for path in drawn}
            jobs.append(course.workers.submit(both_ways, exam_of(course, pack, task), texts, arguments.databases))
    verdicts = {path: pair for job in jobs for path, pair in job.result().items()}
    differing = {path: pair for path, pair in verdicts.items() if pair[0] != pair[1]}
    for path, (screened, plain) in differing.items():
        print(f"{path}: screened {screened}, plain {plain}")
    print(f"{len(verdicts) - len(differing):,} of {len(verdicts):,} answers that run get the same verdict.")
    raise SystemExit(bool(differing))


def both_ways(exam, texts, most_databases):
    judge = Judge(exam.prepared)
    sweep = next(trial for trial in judge.trials if isinstance(trial, ManyDatabases))
    batch = Batch(sweep.batch.databases[:most_databases], judge.schema, exam.limits)
    screen = Screen(batch, sweep.screen.reference)
    queries, screened = {}, {}
    for path, text in texts.items():
        try:
            query = prepare(text, judge.schema)
            shape = judge.sample.shape(query.sql)
        except Rejected:
            continue
        queries[path] = query
        if query.sql not in screened:
            screened[query.sql] = _verdict(screen.first_mismatch, query, shape)
    # A database at a time, so that each is loaded once.
    distinct = {query.sql: query for query in queries.values()}
    plain = dict.fromkeys(distinct, "passed")
    for number in range(len(batch.databases)):
        for sql, query in distinct.items():
            if plain[sql] == "passed":
                plain[sql] = _verdict(screen.confirmed_mismatch, query, number, batch.plain(query, number))
    return {path: (screened[query.sql], plain[query.sql]) for path, query in queries.items()}


def _verdict(mismatch, *arguments):
    try:
        return "failed" if mismatch(*arguments) else "passed"
    except Rejected as rejected:
        return rejected.verdict.value


if __name__ == "__main__":
    main()
