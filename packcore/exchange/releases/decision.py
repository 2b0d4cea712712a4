"""Nothing goes out while the course has a fault, or before the teacher has decided about the grades that moved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from packcore.exchange.built import Built
from packcore.exchange.releases.book import Book, final_book, pack_book
from packcore.exchange.releases.moves import movers_of, told
from packcore.exchange.releases.record import TOTAL
from packcore.faults import Fault, Refusal, counted
from packcore.grading.course import SETTINGS_FILE
from packcore.grading.roster import folded
from packcore.pack.pack import Pack

Say = Callable[[str], None]


class Choice(Enum):
    """What to do about released grades that have moved."""

    UNDECIDED = auto()
    ACCEPT = auto()
    NEVER_LOWER = auto()


@dataclass(frozen=True)
class Scope:
    """Which grades a command is about. By default, those of every pack that has answers."""

    pack_names: Sequence[str] = ()
    is_final: bool = False

    def packs(self, built: Built) -> list[Pack]:
        if not built.answered and not self.pack_names:
            problem = "There are no graded answers. Run `packcore import`, and then doit."
            raise Refusal(Fault(built.course.root / "homework", "", problem))
        return [built.pack(name) for name in dict.fromkeys(self.pack_names)] or built.answered

    def books(self, built: Built, never_lower: bool = False) -> list[Book]:
        """The final grade's book comes last, after those of the packs that it rests on."""
        books = [pack_book(built, pack, never_lower) for pack in self.packs(built)]
        return [*books, final_book(built, books, never_lower)] if self.is_final else books

    def require_one(self, built: Built) -> None:
        names = [pack.name for pack in self.packs(built)]
        if len(names) > 1 and not self.is_final:
            problem = f"Say which grade is meant: --final, or --pack with one of {', '.join(names)}."
            raise Refusal(Fault(built.course.root / "packs", "", problem))


def decided(built: Built, scope: Scope, choice: Choice, say: Say) -> list[Book]:
    """The books as they may go out. Says who moves and why."""
    _require_sound_settings(built)
    books, undecided = scope.books(built), []
    for book in books:
        if movers := movers_of(built, book):
            say("\n".join(told(book, movers)))
        if choice == Choice.UNDECIDED and any(mover.needs_decision for mover in movers):
            undecided.append(book.shelf.title)
    if undecided:
        step = "Add --accept to take the new grades, or --never-lower to take only those that went up."
        problem = f"Nothing was written, since released grades have moved. {step}"
        raise Refusal(Fault(built.course.root / "releases", ", ".join(undecided), problem))
    if choice == Choice.NEVER_LOWER:
        books = scope.books(built, never_lower=True)
    for caution in _cautions(built, scope, books, choice):
        say(caution)
    return books


def require_no_unreleased_loss(book: Book) -> None:
    """An export that was uploaded, but never released, would otherwise be lowered in silence."""
    exported = book.shelf.exported()
    sent = exported.grades() if exported else {}
    totals = ((grade[TOTAL], sent.get(folded(student), grade)[TOTAL]) for student, grade in book.grades.items())
    lower = [now.student for now, was in totals if now.score is not None and now.share < was.share]
    if exported and lower:
        problem = (
            f"The export of {exported.at:%Y-%m-%d %H:%M %Z} was not released, and {counted(len(lower), 'grade')} "
            f"would now be lower, such as {lower[0]}'s. If you uploaded it, run `packcore release`. "
            "If you did not, delete this file."
        )
        raise Refusal(Fault(book.shelf.receipt, "", problem))


def _cautions(built: Built, scope: Scope, books: Sequence[Book], choice: Choice) -> Iterator[str]:
    if choice == Choice.NEVER_LOWER and not any(book.release for book in books):
        yield "Nothing has been released yet, so --never-lower has no score to keep."
    for book in books:
        if kept := sum(any(line.is_kept for line in grade.values()) for grade in book.grades.values()):
            yield f"{book.shelf.title}: a released score is kept for {counted(kept, 'student')}."
        if gone := sorted(book.released.keys() - map(folded, book.grades)):
            names = ", ".join(book.released[student][TOTAL].student for student in gone)
            yield f"{book.shelf.title}: released, but no longer in the course under that name: {names}."
    answered = {pack.name for pack in built.answered}
    if scope.is_final and (idle := [pack.name for pack in built.course.graded if pack.name not in answered]):
        yield f"The final grade counts a zero for {', '.join(idle)}, which nobody has answered."


def _require_sound_settings(built: Built) -> None:
    """An extension or an override with a mistyped name is a wrong grade. Other faults only leave answers unscored."""
    prefix = f"{SETTINGS_FILE}: "
    if faults := [fault.removeprefix(prefix) for fault in built.summary.faults if fault.startswith(prefix)]:
        raise Refusal(*(Fault(Path(SETTINGS_FILE), "", fault) for fault in faults))
