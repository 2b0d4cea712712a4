"""Every speed target, as a ratio of two sides measured in this run. Run it on an idle machine."""

import argparse
from pathlib import Path

from tools.speed import grading


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.speed", description=__doc__)
    parser.add_argument("course", type=Path, help="a graded course of real answers to select tasks")
    arguments = parser.parse_args()
    ratios = grading.ratios(arguments.course.resolve())
    print(*ratios, sep="\n")
    raise SystemExit(not all(ratio.holds for ratio in ratios))


if __name__ == "__main__":
    main()
