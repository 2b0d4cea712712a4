"""`out/grades.csv`, `out/results.jsonl` and `out/notes.txt`. The depot's Gradebook says what they were written from."""

import csv
import hashlib
import io
import json
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from packcore.depot.passport import Kind, Passport
from packcore.depot.store import Depot, Entry
from packcore.digest import digest
from packcore.faults import Fault
from packcore.files import visible, write_together
from packcore.grading.course import Course
from packcore.grading.scoring.credit import BY_HAND
from packcore.grading.scoring.loose_ends import override_notes, setting_faults
from packcore.grading.scoring.score_objects import store_scores
from packcore.grading.scoring.scores import TaskScore
from packcore.grading.scoring.standings import Standings, standings_of, students_of
from packcore.grading.sheets import as_text
from packcore.verdict import Verdict

OUT_FOLDER = "out"
OUTPUTS = [Path(OUT_FOLDER, name) for name in ("grades.csv", "results.jsonl", "notes.txt")]
GRADES_FILE, RESULTS_FILE, NOTES_FILE = OUTPUTS
GRADEBOOK_ID, POLICY_ID = Kind.GRADEBOOK.id("course"), Kind.POLICY.id("course")
_RULES_VERSION = 1
"""Raise it with any change to packcore that can change a score or an output."""
_SCORING_SETTINGS = {"timezone", "rules", "credit", "deadlines", "extensions", "overrides", "packs", "final"}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Summary(NamedTuple):
    students: int
    verdicts: dict[str, int]
    unsupported: int
    by_hand: int
    """These two count the answers that wait for an override."""
    notes: list[str]
    overrides: list[str]
    faults: list[str]
    """Each cause once."""


def is_written(depot: Depot, course: Course) -> bool:
    stored = depot.get(GRADEBOOK_ID)
    return (
        stored is not None
        and depot.holds(POLICY_ID, _policy_hash(depot, course))
        and stored.passport.is_made_from(*_inputs(depot, course))
        and stored.passport.hash == outputs_hash(course)
        and not Summary(*stored.body).faults
    )


def read_summary(depot: Depot) -> Summary | None:
    stored = depot.get(GRADEBOOK_ID)
    return Summary(*stored.body) if stored else None


def forget_gradebook(depot: Depot) -> None:
    depot.drop([GRADEBOOK_ID])


def rescore(depot: Depot, course: Course) -> Standings:
    standings, policy = standings_of(depot, course), _policy_hash(depot, course)
    with depot.transaction():
        is_new = not depot.holds(POLICY_ID, policy) or depot.passport(GRADEBOOK_ID) is None
        depot.put([Entry(POLICY_ID, None, hash=policy)])
        store_scores(depot, course, standings, everyone=is_new)
    return standings


def write_gradebook(depot: Depot, course: Course) -> Summary:
    standings = rescore(depot, course)
    summary = summary_of(depot, course, standings)
    lines = ("".join(map(_result_line, standing.tasks)).encode() for standing in standings.students.values())
    write_together(
        {
            course.root / RESULTS_FILE: lines,
            course.root / NOTES_FILE: (f"{note}\n".encode() for note in summary.notes),
            course.root / GRADES_FILE: [_grades(course, standings).encode()],
        }
    )
    depot.put([Entry(GRADEBOOK_ID, summary, _inputs(depot, course), outputs_hash(course))])
    return summary


def outputs_hash(course: Course) -> str:
    """Of the outputs as they are on disk."""
    hashes = []
    for path in filter(Path.is_file, (course.root / name for name in OUTPUTS)):
        with path.open("rb") as file:
            hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(hashes)


def summary_of(depot: Depot, course: Course, standings: Standings) -> Summary:
    columns = [column.scores for column in standings.columns.values()]
    unscored = [score for column in columns for score in column if score.score is None]
    internal = [score.message for score in unscored if score.verdict == Verdict.INTERNAL]
    by_hand = sum(score.message == BY_HAND for score in unscored)
    faults = [line for message in dict.fromkeys(internal) for line in message.splitlines()]
    collections = filter(None, (depot.get(Kind.COLLECTION.id(pack.name)) for pack in course.graded))
    return Summary(
        students=len(standings.students),
        verdicts=Counter(score.verdict for column in columns for score in column),
        unsupported=len(unscored) - len(internal) - by_hand,
        by_hand=by_hand,
        notes=[*_unknown_packs(course), *(one for got in collections for one in got.body["strays"]), *standings.notes],
        overrides=list(override_notes(depot, course, standings)),
        faults=list(dict.fromkeys([*faults, *setting_faults(depot, course, standings.students)])),
    )


def _result_line(score: TaskScore) -> str:
    """Laid out by hand, since most of a class's lines repeat each other's parts."""
    return f'{_line_start(score.pack, score.student)}, "task": {_json(score.task)}, {_line_end(*score[3:8])}\n'


@lru_cache(maxsize=1)
def _line_start(pack: str, student: str) -> str:
    return f'{{"pack": {_json(pack)}, "student": {_json(student)}'


@lru_cache(maxsize=4096)
def _line_end(verdict: Verdict, points: float | None, max_points: float, checked_at: int | None, message: str) -> str:
    return (
        f'"verdict": "{verdict}", "score": {_json(points)}, "max_score": {max_points}, '
        f'"checked_at": {_moment(checked_at)}, "message": {_json(message)}}}'
    )


@lru_cache(maxsize=4096)
def _json(value: str | float | None) -> str:
    """The escapes keep a line whole for readers that split at every kind of line break."""
    return json.dumps(value, ensure_ascii=False).translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


@lru_cache(maxsize=4096)
def _moment(microseconds: int | None) -> str:
    moment = microseconds and (_EPOCH + timedelta(microseconds=microseconds)).isoformat(timespec="microseconds")
    return json.dumps(moment)


def _grades(course: Course, standings: Standings) -> str:
    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows(_grade_rows(course, standings))
    return sheet.getvalue()


def _grade_rows(course: Course, standings: Standings) -> Iterator[list[object]]:
    has_grades = course.settings.final.scale or any(one.final.grade for one in standings.students.values())
    head = ["student", "total", "max_total", "percent", *(["grade"] if has_grades else [])]
    yield [*head, *(f"{pack.name} total" for pack in course.graded), *map(":".join, standings.columns)]
    for student, (tasks, packs, final) in standings.students.items():
        totals = [as_text(student), final.score, final.max_score, final.percent, as_text(final.grade or "")]
        yield [*totals[: len(head)], *(pack.score for pack in packs), *(task.score for task in tasks)]


def _unknown_packs(course: Course) -> list[str]:
    known = {*course.packs, *course.unreadable}
    unknown = (path.name for path in visible(course.root / "homework") if path.name not in known)
    problem = "Not graded. It matches no pack. Answers go in homework/PACK/STUDENT/."
    return [str(Fault(Path("homework", "".join(filter(str.isprintable, name))), "", problem)) for name in unknown]


def _inputs(depot: Depot, course: Course) -> list[Passport]:
    ids = [POLICY_ID, *(Kind.COLLECTION.id(pack.name) for pack in course.graded)]
    ids += [Kind.LEDGER.id(pack.name, task) for pack in course.graded for task in pack.tasks]
    return list(filter(None, map(depot.passport, ids)))


def _policy_hash(depot: Depot, course: Course) -> str:
    """Of the sources that bear on scores, beside the results."""
    settings = course.settings.model_dump_json(include=_SCORING_SETTINGS)
    tasks = [(pack, task, terms.points) for (pack, task), terms in course.terms.items()]
    packs = [[pack.name for pack in course.graded], list(course.packs), list(course.unreadable), _unknown_packs(course)]
    formulas = course.scoring and course.scoring.hash
    return digest([_RULES_VERSION, settings, formulas, tasks, packs, students_of(depot, course), course.roster is None])
