"""`out/grades.csv` and `out/results.jsonl`. The depot's Gradebook says what they were written from."""

import csv
import io
import json
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from packcore.depot.passport import Kind, Passport
from packcore.depot.store import Depot, Entry
from packcore.digest import digest, digest_bytes
from packcore.faults import Fault
from packcore.files import visible, write
from packcore.grading.course import Course
from packcore.grading.scores import TaskScore, students_of, task_scores, total
from packcore.verdict import Verdict

OUT_FOLDER = "out"
GRADES_FILE, RESULTS_FILE = Path(OUT_FOLDER, "grades.csv"), Path(OUT_FOLDER, "results.jsonl")
GRADEBOOK_ID = Kind.GRADEBOOK.id("course")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Summary(NamedTuple):
    students: int
    verdicts: dict[str, int]
    strays: list[str]
    internal: list[str]
    """What went wrong on our side, each cause once."""


def is_written(depot: Depot, course: Course) -> bool:
    stored = depot.get(GRADEBOOK_ID)
    return (
        stored is not None
        and stored.passport.is_made_from(*_inputs(depot, course))
        and stored.passport.hash == _hash(course)
        and not Summary(*stored.body).internal
    )


def read_summary(depot: Depot) -> Summary | None:
    stored = depot.get(GRADEBOOK_ID)
    return Summary(*stored.body) if stored else None


def write_gradebook(depot: Depot, course: Course) -> Summary:
    students = students_of(depot, course)
    scores: dict[str, list[TaskScore]] = {student: [] for student in students}
    for pack in course.graded:
        for task in pack.tasks.values():
            for score in task_scores(depot, pack, task, students):
                scores[score.student].append(score)
    everyones = [score for own in scores.values() for score in own]
    write(course.root / RESULTS_FILE, "".join(map(_result_line, everyones)))
    write(course.root / GRADES_FILE, _grades(course, scores))

    faults = (score.message for score in everyones if score.verdict == Verdict.INTERNAL)
    internal = dict.fromkeys(line for message in faults for line in message.splitlines())
    summary = Summary(len(students), Counter(s.verdict for s in everyones), _strays(depot, course), list(internal))
    depot.put([Entry(GRADEBOOK_ID, summary, _inputs(depot, course), _hash(course))])
    return summary


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def _result_line(score: TaskScore) -> str:
    moment = score.checked_at and (_EPOCH + timedelta(microseconds=score.checked_at)).isoformat(timespec="microseconds")
    return json.dumps(score._asdict() | {"checked_at": moment}, ensure_ascii=False) + "\n"


def _grades(course: Course, scores: dict[str, list[TaskScore]]) -> str:
    packs = course.graded
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    tasks = [f"{pack.name}:{task}" for pack in packs for task in pack.tasks]
    writer.writerow(["student", "total", "max_total", *(f"{pack.name} total" for pack in packs), *tasks])
    for student, own in scores.items():
        by_pack = _by_pack(own, [pack.name for pack in packs])
        totals = [total(by_pack), sum(score.max_score for score in own), *by_pack]
        writer.writerow([as_text(student), *totals, *(score.score for score in own)])
    return sheet.getvalue()


def _by_pack(scores: Sequence[TaskScore], packs: Sequence[str]) -> list[float | None]:
    points: dict[str, list[float | None]] = {pack: [] for pack in packs}
    for score in scores:
        points[score.pack].append(score.score)
    return list(map(total, points.values()))


def _strays(depot: Depot, course: Course) -> list[str]:
    collections = (depot.get(Kind.COLLECTION.id(pack.name)) for pack in course.graded)
    return [*_unknown_packs(course), *(stray for stored in collections if stored for stray in stored.body["strays"])]


def _unknown_packs(course: Course) -> list[str]:
    known = {*course.packs, *course.unreadable}
    unknown = (path for path in visible(course.root / "homework") if path.name not in known)
    return [
        str(Fault(path, "", "Not graded. It matches no pack. Answers go in homework/PACK/STUDENT/."))
        for path in unknown
    ]


def _inputs(depot: Depot, course: Course) -> list[Passport]:
    ids = [Kind.COLLECTION.id(pack.name) for pack in course.graded]
    ids += [Kind.LEDGER.id(pack.name, task) for pack in course.graded for task in pack.tasks]
    return [stored.passport for id in ids if (stored := depot.get(id))]


def _hash(course: Course) -> str:
    """Of the outputs as they are on disk, and of the sources that bear on scores but on no result."""
    paths = (course.root / name for name in (GRADES_FILE, RESULTS_FILE))
    outputs = [digest_bytes(path.read_bytes()) for path in paths if path.is_file()]
    tasks = [(pack.name, task.id, task.difficulty) for pack in course.graded for task in pack.tasks.values()]
    return digest([outputs, tasks, course.roster and list(course.roster), _unknown_packs(course)])
