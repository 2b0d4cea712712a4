"""Gives scores their passports. A task's Sheet vouches for its TaskScores, so only those that moved are opened."""

from collections import defaultdict
from collections.abc import Iterator

from packcore.depot.passport import Kind, Passport, stamps
from packcore.depot.store import Depot, Entry, Stored
from packcore.digest import digest_bytes
from packcore.grading.checking.docket import Docket
from packcore.grading.course import Course
from packcore.grading.roster import folded
from packcore.grading.scoring.scores import TaskScore
from packcore.grading.scoring.standings import Column, Standings


def store_scores(depot: Depot, course: Course, standings: Standings, everyone: bool) -> None:
    """`everyone` says that the policy is new, so that any score may have moved though no result did."""
    moved = set(standings.students) if everyone else set()
    with depot.transaction():
        for place, column in standings.columns.items():
            sheet = depot.passport(Kind.SHEET.id(*place))
            if sheet and sheet.is_made_from(column.ledger) and not everyone:
                continue
            hash = digest_bytes(ascii([column.ledger.hash, [_body(score) for score in column.scores]]).encode())
            if not sheet or sheet.hash != hash:
                docket = Docket(depot, course, course.packs[place[0]], place[1])
                moved.update(passport.place[2] for passport in depot.put(list(_moved_task_scores(docket, column))))
            depot.put([Entry(Kind.SHEET.id(*place), None, [column.ledger], hash)])
        for student in filter(moved.__contains__, standings.students):
            _, packs, final = standings.students[student]
            entries = []
            for score in packs:
                ids = (Kind.TASK_SCORE.id(score.pack, task, student) for task in course.packs[score.pack].tasks)
                inputs = list(filter(None, map(depot.passport, ids)))
                entries.append(Entry(Kind.USER_SCORE.id(score.pack, student), score[2:], inputs))
            depot.put([Entry(Kind.FINAL_SCORE.id(student), final[1:], depot.put(entries))])


def _moved_task_scores(docket: Docket, column: Column) -> Iterator[Entry]:
    before: dict[str, Stored] = docket.depot.under(Kind.TASK_SCORE.id(*docket.place))
    results: dict[str, list[Passport]] = defaultdict(list)
    for case in docket.cases:
        results[folded(case.student)] += [result.passport for result in docket.called_for(case).values() if result]
    for score in column.scores:
        entry = Entry(Kind.TASK_SCORE.id(*docket.place, score.student), _body(score), results[folded(score.student)])
        stored = before.get(entry.id)
        if not stored or stored.passport.inputs != stamps(*entry.inputs) or stored.json != entry.stored(0).json:
            yield entry


def _body(score: TaskScore) -> tuple[object, ...]:
    return str(score.verdict), score.score, score.max_score, score.message, score.version
