"""Grades one class under different conditions, and fails unless everyone gets the same verdicts under all of them.

python -m tools.isolation [--students N]
"""

import argparse
import multiprocessing
import shutil
import tempfile
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from random import Random

from tests import abuse
from tests.courses import Course
from tools.speed.measure import doit

_ABUSIVE = 30
# Workers, whether abusive answers are mixed in, and whether CPU hogs run beside. Each run has an order of its own.
_CONDITIONS = [(1, False, False), (2, False, False), (1, True, False), (2, True, False), (2, True, True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--students", type=int, default=60)
    students = parser.parse_args().students
    with tempfile.TemporaryDirectory() as scratch:
        course, outside = Course.create(Path(scratch, "course")), Path(scratch, "outside")
        Course(outside).write("secret.csv", "word\nswordfish\n")
        abuse.add_shop(course)
        course.packcore("approve", "shop")
        course.doit()
        honest = [(kind, text) for kind in abuse.REFERENCES for text in abuse.honest(kind, students)]
        outcomes = []
        for seed, (workers, is_abused, is_busy) in enumerate(_CONDITIONS):
            abusive = abusive_answers(outside) if is_abused else []
            with hogs(2 * is_busy):
                found, cost = graded(course, honest + abusive, workers, Random(seed))
            outcomes.append([found[answer] for answer in honest])
            print(f"workers: {workers}, hogs: {2 * is_busy}, CPU: {cost.cpu:.1f} s, memory: {cost.megabytes:.0f} MB")
            print(f"  class: {tally(found, honest)}; abusive: {tally(found, abusive) or 'none'}", flush=True)
        if len(list(outside.iterdir())) > 1:
            raise SystemExit("An answer wrote a file.")
    differing = sum(len(set(own)) > 1 for own in zip(*outcomes, strict=True))
    print(f"{differing} of {len(honest)} answers differ in their verdict or message.")
    raise SystemExit(bool(differing))


def abusive_answers(outside):
    texts = [abuse.oversized(), *abuse.OVER_A_LIMIT.values(), *abuse.MEDDLING.values()]
    texts += abuse.forbidden(outside).values()
    return list(islice(zip(cycle(abuse.REFERENCES), texts, strict=False), _ABUSIVE))


def graded(course, answers, workers, rng):
    """From nothing. Students are graded in the order of their names, which are dealt at random."""
    for folder in ("homework", ".depot", "out"):
        shutil.rmtree(course.root / folder, ignore_errors=True)
    course.write("course.toml", f"workers = {workers}\n")
    names = {answer: f"s{number:04}" for number, answer in enumerate(rng.sample(answers, len(answers)))}
    for (task, text), name in names.items():
        course.write(f"homework/shop/{name}/{task}.sql", text)
    cost, results = doit(course.root), course.results()
    lines = {answer: results[name, answer[0]] for answer, name in names.items()}
    return {answer: (line["verdict"], line["message"]) for answer, line in lines.items()}, cost


def tally(found, answers):
    counts = Counter(found[answer][0] for answer in answers)
    return ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))


@contextmanager
def hogs(count):
    with ExitStack() as stack:
        for _ in range(count):
            hog = multiprocessing.Process(target=spin, daemon=True)
            hog.start()
            stack.callback(hog.kill)
        yield


def spin():
    while True:
        pass


if __name__ == "__main__":
    main()
