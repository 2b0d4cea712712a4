"""What it costs to get answers in and grades out, for a made-up class and for one ten times its size."""

import shutil
import tempfile
from pathlib import Path

from tests.cohorts import ANSWER_SHEET, DUMP, cohort, roster, submissions, worksheet
from tests.courses import Course
from tools.speed.measure import Cost, Ratio, cost, doit

_SIZES = (300, 3000)
_COMMANDS = (
    *("review shop", "export moodle worksheet.csv", "release"),
    *("export xlsx", "export gradescope", "export feedback", "publish"),
)


def ratios() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as scratch:
        empty = _started(Path(scratch, "empty"))
        small, large = (_costs(Course(shutil.copytree(empty, Path(scratch, str(size)))), size) for size in _SIZES)
    return [
        Ratio(f"{command}, 3,000 students to 300 ({unit})", one, other, most=10)
        for command in large
        for unit, one, other in (
            ("CPU s", large[command].cpu, small[command].cpu),
            ("MB", large[command].megabytes, small[command].megabytes),
        )
    ]


def _started(root: Path) -> Path:
    course = Course(root)
    course.write("shop.sql", DUMP)
    course.write("answers.sql", ANSWER_SHEET)
    course.packcore("init", "--pack", "shop", "--from", "shop.sql", "--answers", "answers.sql")
    course.packcore("approve", "shop")
    doit(root, "materialize")
    return root


def _costs(course: Course, size: int) -> dict[str, Cost]:
    """No two answers have the same text, so that none is run for another."""
    students = cohort(size)
    course.write("roster.csv", roster(students))
    course.write("worksheet.csv", worksheet(students))
    importing = _import_cost(course.root, students)
    for student in students:
        for task, text in student.texts.items():
            course.write(f"homework/shop/{student.login}/{task}.sql", f"-- {student.login}\n{text}")
    doit(course.root)
    return {"import": importing} | {command: cost(course.root, "packcore", *command.split()) for command in _COMMANDS}


def _import_cost(root: Path, students: list) -> Cost:
    (root / "moodle.zip").write_bytes(submissions(students))
    taken = cost(root, "packcore", "import", "shop", "moodle.zip", "--worksheet", "worksheet.csv", "--timezone", "UTC")
    shutil.rmtree(root / "homework")
    return taken


if __name__ == "__main__":
    print(*ratios(), sep="\n")
