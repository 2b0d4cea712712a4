"""`packcore export`: the steps that every format shares."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from packcore.exchange.built import Built
from packcore.exchange.exports.consignment import Consignment, Dispatch
from packcore.exchange.feedback.reports import feedback_page
from packcore.exchange.folders import file_name, write_folder
from packcore.exchange.releases.book import Book
from packcore.exchange.releases.decision import Choice, Say, Scope, decided, require_no_unreleased_loss
from packcore.faults import Fault, Refusal, counted
from packcore.grading.roster import folded, student_named
from packcore.grading.scoring.credit import CHANGED
from packcore.grading.scoring.gradebook import NOTES_FILE


@dataclass(frozen=True)
class Order:
    scope: Scope
    choice: Choice
    only_changes: bool
    students: Sequence[str]
    """Everyone, if empty."""
    is_for_platform: bool
    """Then it takes one grade a student, and is what the next release records."""


def export(built: Built, order: Order, send: Callable[[Consignment], Dispatch], say: Say) -> None:
    students = _students(built, order.students)
    if order.is_for_platform:
        order.scope.require_one(built)
    books = decided(built, order.scope, order.choice, say)
    if order.only_changes:
        changed = _changed(books[-1:] if order.is_for_platform else books)
        students = [student for student in students if student in changed]
    goods = Consignment(built, books, dict.fromkeys(students))
    if order.is_for_platform and order.choice != Choice.ACCEPT:
        require_no_unreleased_loss(goods.main)
    dispatch = send(goods)
    if order.is_for_platform:
        book = goods.main
        current = [student for student in book.grades if student in dispatch.sent or student not in book.changed]
        if current:
            book.shelf.note_export({folded(student): book.to_record(student) for student in current})
    say("\n".join(_account(goods, dispatch)))
    if order.is_for_platform and dispatch.sent:
        say("Once it is uploaded, run `packcore release` to record what went out.")


def write_feedback(goods: Consignment, folder: Path) -> Dispatch:
    reports = goods.reports(goods.students)
    write_folder(folder, ((f"{file_name(one)}.html", feedback_page(one, own)) for one, own in reports.items()))
    return Dispatch(folder, set(reports))


def _changed(books: Sequence[Book]) -> set[str]:
    if all(book.release is None for book in books):
        problem = "These grades have not been released yet, so all of them are new. Leave out --changes."
        raise Refusal(Fault(books[0].shelf.root / "releases", "", problem))
    return {student for book in books if book.release or book.shelf.pack for student in book.changed}


def _students(built: Built, wanted: Sequence[str]) -> list[str]:
    known = built.standings.students
    return [student_named(name, known, built.course.root / "homework") for name in wanted] or list(known)


def _account(goods: Consignment, dispatch: Dispatch) -> Iterator[str]:
    yield f"Wrote {dispatch.path.as_posix()}, with the grades of {counted(len(dispatch.sent), 'student')}."
    yield from dispatch.notes
    if dispatch.held:
        yield f"No grade was written for {len(dispatch.held):,}:"
        yield from (f"  {why}" for why in dispatch.held)
    summary = goods.built.summary
    yield from (note for note in summary.overrides if CHANGED in note)
    if summary.notes:
        yield f"Not graded: {counted(len(summary.notes), 'item')} in homework/. See {NOTES_FILE.as_posix()}."
