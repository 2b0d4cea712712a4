"""Whose grade has moved since it was released, and why."""

from collections.abc import Iterator
from typing import NamedTuple

from packcore.exchange.built import Built
from packcore.exchange.figures import out_of
from packcore.exchange.releases.book import Book, face_of
from packcore.exchange.releases.record import TOTAL, Line
from packcore.faults import counted
from packcore.grading.scoring.scores import TaskScore


class Move(NamedTuple):
    was: Line
    now: Line
    why: str

    @property
    def is_down(self) -> bool:
        return self.is_between_scores and self.now.share < self.was.share

    @property
    def is_up(self) -> bool:
        return self.is_between_scores and self.now.share > self.was.share

    @property
    def is_between_scores(self) -> bool:
        """A blank is never exported, so a move to or from one replaces no released score."""
        return self.was.score is not None and self.now.score is not None

    @property
    def figures(self) -> str:
        return f"{_shown(self.was)} → {_shown(self.now)}"


class Mover(NamedTuple):
    student: str
    total: Move
    tasks: list[Move]

    @property
    def needs_decision(self) -> bool:
        return any(move.is_between_scores and face_of(move.was) != face_of(move.now) for move in self.moves)

    @property
    def moves(self) -> list[Move]:
        return [self.total, *self.tasks]


def movers_of(built: Built, book: Book) -> list[Mover]:
    """Those who lose come first. A student who has had no release does not move."""
    movers = []
    for student, grade in book.grades.items():
        if student in book.changed and (before := book.before(student)):
            scores = {one.task: one for one in built.standings.students[student].tasks if one.pack == book.shelf.pack}
            tasks = [
                Move(before[task], grade[task], _why(before[task], grade[task], score))
                for task, score in scores.items()
                if task in before and face_of(before[task]) != face_of(grade[task])
            ]
            why = "" if tasks and grade.keys() == before.keys() else _why_total(book, student)
            movers.append(Mover(student, Move(before[TOTAL], grade[TOTAL], why), tasks))
    return sorted(movers, key=lambda mover: not mover.total.is_down)


def headline(book: Book, movers: list[Mover]) -> str:
    if book.release is None:
        return f"{book.shelf.title}: nothing has been released yet."
    down, up = sum(mover.total.is_down for mover in movers), sum(mover.total.is_up for mover in movers)
    counts = {"down": down, "up": up, "otherwise": len(movers) - down - up}
    how = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
    since = f"since the release of {book.release.at:%Y-%m-%d %H:%M %Z}"
    moved = f"{counted(len(movers), 'grade')} moved {since}: {how}." if movers else f"no grade has moved {since}."
    return f"{book.shelf.title}: {moved}"


def told(book: Book, movers: list[Mover]) -> Iterator[str]:
    yield headline(book, movers)
    for student, total, tasks in movers:
        yield f"  {student}: {total.figures}. {total.why}".rstrip()
        yield from (f"    {move.now.task}: {move.figures}. {move.why}" for move in tasks)


def _why(was: Line, now: Line, score: TaskScore) -> str:
    if now.override and now.override != was.override:
        return f"Override: {now.override}"
    causes = {
        "the override was withdrawn": now.override != was.override,
        "another answer counts": now.answer != was.answer,
        "the reference changed": now.reference != was.reference,
        "the task, its data or its checks changed": now.checks != was.checks and now.reference == was.reference,
        "the points, the credit or the deadline changed": now.terms != was.terms,
    }
    cause = "; ".join(words for words, holds in causes.items() if holds)
    if not cause:
        cause = "it was checked again" if was.outcome != now.outcome else "the formula changed, as in scoring.py"
    verdict = f": {was.outcome} before, {now.outcome} now" if was.outcome != now.outcome else ""
    return " ".join(f"{cause[0].upper()}{cause[1:]}{verdict}. {score.message}".split())


def _why_total(book: Book, student: str) -> str:
    was, now = book.before(student), book.grades[student]
    if book.shelf.pack is None:
        return "The scale changed." if was[TOTAL].terms != now[TOTAL].terms else "Packs' totals, or weights, changed."
    changes = [f"{task} was added." for task in now if task not in was]
    changes += [f"{task} was removed." for task in was if task not in now]
    return " ".join(changes) or "The way that tasks are summed changed."


def _shown(line: Line) -> str:
    letter = f" ({line.outcome})" if line.task == TOTAL and line.outcome else ""
    return "unscored" if line.score is None else out_of(line.score, line.max_score) + letter
