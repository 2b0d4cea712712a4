"""A pack's grades, or the final ones, as they would go out today, beside those that last went out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from packcore.digest import digest
from packcore.exchange.built import Built
from packcore.exchange.releases.keeping import settled, settled_final
from packcore.exchange.releases.record import TOTAL, Grade, Grades, Line, Release, ReleaseShelf
from packcore.grading.deadlines import Due
from packcore.grading.roster import folded
from packcore.grading.scoring import totals
from packcore.grading.scoring.formulas import Formulas
from packcore.grading.scoring.scores import TaskScore, UserScore
from packcore.pack.pack import Pack


@dataclass(frozen=True, eq=False)
class Book:
    shelf: ReleaseShelf
    release: Release | None
    grades: dict[str, Grade]
    """By student, in the gradebook's order."""
    released: Grades

    def before(self, student: str) -> Grade:
        return self.released.get(folded(student), {})

    @property
    def totals(self) -> list[Line]:
        return [grade[TOTAL] for grade in self.grades.values()]

    @cached_property
    def changed(self) -> set[str]:
        """The students whose grade is not the one that was released, or who have had none."""
        return {student for student, grade in self.grades.items() if _face(grade) != _face(self.before(student))}

    def to_record(self, student: str) -> Grade:
        """A blank never goes out, so the score that was released before it still stands."""
        before = self.before(student)
        return {task: before.get(task, now) if now.score is None else now for task, now in self.grades[student].items()}


def pack_book(built: Built, pack: Pack, never_lower: bool = False) -> Book:
    shelf, formulas = ReleaseShelf(built.course.root, pack.name), Formulas(built.course)
    release = shelf.latest()
    released = release.grades() if release else {}
    columns = [_lines(built, pack, task) for task in pack.tasks]
    grades = {}
    for student, *row in zip(built.standings.students, *columns, strict=True):
        before = released.get(folded(student), {})
        grade = {line.task: settled(line, before.get(line.task), never_lower) for line in row}
        total = _user_score(built, pack.name, student, grade, formulas)
        today = Line(student, TOTAL, total.score, total.max_score, total.score)
        grades[student] = grade | {TOTAL: settled(today, before.get(TOTAL), never_lower)}
    return Book(shelf, release, grades, released)


def final_book(built: Built, books: Sequence[Book], never_lower: bool = False) -> Book:
    """The final percent, from the packs' totals as they go out."""
    shelf, formulas, settings = ReleaseShelf(built.course.root, None), Formulas(built.course), built.course.settings
    release, by_pack = shelf.latest(), {book.shelf.pack: book for book in books}
    released = release.grades() if release else {}
    scale, grades = _short(settings.final.scale), {}
    for student, standing in built.standings.students.items():
        packs, final = list(standing.packs), standing.final
        for place, score in enumerate(packs):
            if score.pack in by_pack:
                total = by_pack[score.pack].grades[student][TOTAL]
                packs[place] = score._replace(score=total.score, max_score=total.max_score)
        if packs != standing.packs:
            final = formulas.final_score(packs, totals.final_score(student, packs, settings))
        today = Line(student, TOTAL, final.percent, 100, final.percent, final.grade or "", terms=scale)
        before = released.get(folded(student), {}).get(TOTAL)
        grades[student] = {TOTAL: settled_final(today, before, never_lower, settings.final.scale)}
    return Book(shelf, release, grades, released)


def _user_score(built: Built, pack: str, student: str, grade: Grade, formulas: Formulas) -> UserScore:
    standing = built.standings.students[student]
    if not any(line.is_kept for line in grade.values()):
        return next(score for score in standing.packs if score.pack == pack)
    tasks = [score._replace(score=grade[score.task].score) for score in standing.tasks if score.pack == pack]
    return formulas.user_score(tasks, totals.user_score(pack, student, tasks, built.course.settings))


def _lines(built: Built, pack: Pack, task: str) -> Iterator[Line]:
    place, course = (pack.name, task), built.course
    terms, source = course.terms[place], pack.solutions[task].reference
    rules = [rule.model_dump(mode="json", exclude={"tasks"}) for rule in terms.rules.values()]
    checkers = [checker.hash for checker in course.checkers.values() if rules]
    reference = _short(source and source.hash)
    checks = _short([built.exam_hashes[place], rules, checkers, terms.student_checks])
    policy = [one.model_dump(mode="json", exclude={"tasks", "soft", "hard"}) for one in (terms.credit, terms.deadline)]

    @cache
    def terms_for(due: Due) -> str:
        return _short([terms.points, policy, list(map(str, due))])

    def line(score: TaskScore) -> Line:
        answer, override = built.answers[place].get(score.student), terms.overrides.get(folded(score.student))
        return Line(
            *(score.student, task, score.score, score.max_score, score.score, score.verdict.value),
            override=f"{override.score:g}, {override.reason}" if override else "",
            answer=f"{score.version} {answer.fingerprint}" if answer else "",
            reference=reference,
            checks=checks,
            terms=terms_for(terms.due(score.student)),
        )

    return map(line, built.standings.columns[place].scores)


def _face(grade: Grade) -> dict[str, tuple[object, ...]]:
    return {task: face_of(line) for task, line in grade.items()}


def face_of(line: Line) -> tuple[object, ...]:
    """What of a line is a grade. A verdict that changes with no score is not a change of grade."""
    return line.score, line.max_score, line.outcome if line.task == TOTAL else ""


def _short(value: object) -> str:
    return digest(value)[:8]
