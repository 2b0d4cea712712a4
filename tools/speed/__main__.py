"""Every speed target, as a ratio of two sides measured in this run. Run it on an idle machine."""

import argparse
from pathlib import Path

from tools.speed import effects, exporting, grading, scale, serving, wide

PARTS = {part.__name__.rpartition(".")[2]: part for part in (grading, effects, wide, scale, exporting, serving)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.speed", description=__doc__)
    parser.add_argument("course", type=Path, help="a graded course of real answers to select tasks")
    parser.add_argument("--only", choices=PARTS, action="append")
    arguments, misses = parser.parse_args(), 0
    for name in arguments.only or PARTS:
        ratios = grading.ratios(arguments.course.resolve()) if name == "grading" else PARTS[name].ratios()
        print(*ratios, sep="\n", flush=True)
        misses += sum(not ratio.holds for ratio in ratios)
    raise SystemExit(bool(misses))


if __name__ == "__main__":
    main()
