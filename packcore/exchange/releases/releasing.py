"""`packcore release`: records what was exported to a platform or, if nothing was, the grades of today."""

from collections.abc import Iterator

from packcore.exchange.built import Built, read_built
from packcore.exchange.releases.decision import Choice, Say, Scope, decided
from packcore.exchange.releases.moves import movers_of, told
from packcore.exchange.releases.record import TOTAL, Grades, ReleaseShelf
from packcore.faults import Fault, Refusal, counted
from packcore.grading.course import Course
from packcore.grading.roster import folded


def preview(built: Built, scope: Scope) -> Iterator[str]:
    for book in scope.books(built):
        yield from told(book, movers_of(built, book))


def release(course: Course, scope: Scope, choice: Choice, is_today: bool, say: Say) -> None:
    """What was exported is recorded as it was, even if the course has changed since."""
    exports = {shelf: exported.grades() for shelf in _shelves(course, scope) if (exported := shelf.exported())}
    if exports and not is_today:
        if choice != Choice.UNDECIDED:
            _require_as_chosen(read_built(course), exports, choice)
        for shelf, grades in exports.items():
            _record(shelf, grades, "as exported", say)
        scope = Scope([name for name in scope.pack_names if ReleaseShelf(course.root, name) not in exports])
        if not scope.pack_names:
            return
    books = decided(read_built(course), scope, choice, say)
    for book in books[-1:] if scope.is_final else books:
        _record(book.shelf, {folded(one): book.to_record(one) for one in book.grades}, "as they are today", say)


def _shelves(course: Course, scope: Scope) -> list[ReleaseShelf]:
    packs = [name for name in (*course.packs, *course.unreadable) if name in scope.pack_names or not scope.pack_names]
    final = [] if scope.pack_names else [None]
    return [ReleaseShelf(course.root, pack) for pack in (final if scope.is_final else [*packs, *final])]


def _require_as_chosen(built: Built, exports: dict[ReleaseShelf, Grades], choice: Choice) -> None:
    for shelf, exported in exports.items():
        scope = Scope([shelf.pack]) if shelf.pack else Scope(is_final=True)
        book = scope.books(built, never_lower=choice == Choice.NEVER_LOWER)[-1]
        chosen = {folded(student): book.to_record(student) for student in book.grades}
        if any(chosen.get(student) != grade for student, grade in exported.items()):
            step = "Run `packcore release` alone to record those, or add --today to record these."
            raise Refusal(Fault(shelf.receipt, "", f"The grades that were last exported are other ones. {step}"))


def _record(shelf: ReleaseShelf, grades: Grades, how: str, say: Say) -> None:
    latest = shelf.latest()
    earlier = latest.grades() if latest else {}
    if earlier | grades == earlier:
        say(f"{shelf.title}: these grades are already released.")
    else:
        path = shelf.add(earlier | grades)
        scored = sum(grade[TOTAL].score is not None for grade in grades.values())
        say(f"{shelf.title}: recorded {counted(scored, 'grade')}, {how}, in {path.as_posix()}.")
    shelf.receipt.unlink(missing_ok=True)
