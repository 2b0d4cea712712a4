"""`packcore publish`: the list of the report's pages."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

from packcore.exchange.built import Built
from packcore.exchange.folders import file_name, write_folder
from packcore.exchange.pages import page
from packcore.exchange.releases.decision import Scope
from packcore.exchange.releases.record import TOTAL
from packcore.exchange.site.mistakes import TaskReview, review_of
from packcore.exchange.site.pending import override_for, pending_of
from packcore.exchange.site.spread import spread_of

MISTAKES_SHOWN = 12


def publish(built: Built, folder: Path) -> None:
    write_folder(folder, _pages(built))


def _pages(built: Built) -> Iterator[tuple[str, str]]:
    *pack_books, final = every_book = Scope(is_final=True).books(built)
    books = {pack.name: book for pack, book in zip(built.answered, pack_books, strict=True)}
    reviews: dict[str, list[TaskReview]] = {name: [] for name in books}
    tasks = [(pack, task) for pack in built.answered for task in pack.tasks]
    for graded, task in tqdm(tasks, "Grouping mistakes", unit=" tasks", delay=0.5, leave=False, disable=None):
        reviews[graded.name].append(review_of(built, books[graded.name], graded, task))
    shared = {
        "built": built,
        "course": built.course.root.resolve().name,
        "books": books,
        "final": final,
        "reviews": reviews,
        "spreads": {book: spread_of(book.totals) for book in every_book},
        "pending": pending_of(built, every_book, reviews),
        "override_for": override_for,
        "TOTAL": TOTAL,
        "MISTAKES_SHOWN": MISTAKES_SHOWN,
    }

    def at(name: str, template: str, **own: Any) -> tuple[str, str]:
        return name, page(f"site/{template}", root="../" * name.count("/"), **shared, **own)

    yield from (at(name, name) for name in ("style.css", "tables.js", "index.html", "gradebook.html", "pending.html"))
    mistakes: dict[tuple[str, str, str], int] = {}
    for pack, own in reviews.items():
        yield at(f"packs/{pack}.html", "pack.html", pack=pack)
        for review in own:
            yield at(f"packs/{pack}/{review.task.id}.html", "task.html", pack=pack, review=review)
            for number, mistake in enumerate(review.mistakes[:MISTAKES_SHOWN], start=1):
                mistakes |= {(pack, review.task.id, student): number for student in mistake.students}
    for student in built.standings.students:
        yield at(f"students/{file_name(student)}.html", "student.html", student=student, mistakes=mistakes)
