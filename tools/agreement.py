"""Checks on a built course that screening costs no verdict: each answer is judged with the batched query and without.

python tools/agreement.py COURSE [--most ANSWERS_A_TASK]
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

from packcore.checks.exam import Exam
from packcore.checks.finding import overall
from packcore.checks.marking import Request, judge_all
from packcore.faults import Refusal
from packcore.files import Source
from packcore.grading.course import load_course
from packcore.pack.generated import fresh_generated


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("course", type=Path)
    parser.add_argument("--most", type=int, default=120, help="answers drawn from each task")
    arguments = parser.parse_args()
    course, jobs = load_course(arguments.course), []
    for pack in course.graded:
        for task in pack.tasks:
            try:
                exam = Exam(pack.domain, fresh_generated(pack, task), course.settings.limits)
            except Refusal as refusal:
                print(refusal)
                continue
            paths = sorted(course.homework_folder(pack.name).glob(f"*/{task}.sql"))
            paths = Random(task).sample(paths, min(len(paths), arguments.most))
            requests = [Request(Source.read(path).text, tuple(check.name for check in exam.checks)) for path in paths]
            jobs.append((paths, [course.workers.submit(judge_all, exam, requests, plain) for plain in (False, True)]))
    pairs = Counter()
    for paths, (screened, plain) in jobs:
        for path, *findings in zip(paths, screened.result(), plain.result(), strict=True):
            one, other = (overall(found.values()) for found in findings)
            pairs[one.verdict == other.verdict] += 1
            if one.verdict != other.verdict:
                print(f"{path}: screened {one.verdict}, plain {other.verdict}: {one.message or other.message}")
    print(f"{pairs[True]:,} of {pairs.total():,} answers get the same verdict.")
    raise SystemExit(bool(pairs[False]))


if __name__ == "__main__":
    main()
