"""`doit clean` and `doit clean generated`. Neither touches a source."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from doit import Globals

from packcore.depot.store import FOLDER, open_depot
from packcore.faults import Refusal, counted
from packcore.files import visible
from packcore.grading import orphans as depot_orphans
from packcore.grading.course import Course
from packcore.grading.gradebook import OUT_FOLDER
from packcore.pack.leftovers import leftovers


def orphans(course: Course, dryrun: bool) -> None:
    verb = "Would remove" if dryrun else "Removed"
    with _failing_aloud(), open_depot(course.root) as depot:
        ids, paths = depot_orphans.orphans(depot, course), list(_leftover_files(course))
        if not dryrun:
            depot_orphans.drop_orphans(depot, ids)
        for id in ids:
            print(f"{verb} {id}")
        for path in paths:
            if not dryrun:
                _remove(path, course.root / "packs")
            print(f"{verb} {path.as_posix()}")
        print(f"{verb} {counted(len(ids), 'depot object')} and {counted(len(paths), 'file')}.")


def derived(course: Course, dryrun: bool) -> None:
    Globals.dep_manager.close()  # doit keeps its own state in the depot's folder
    with _failing_aloud():
        for folder in filter(Path.exists, (course.root / FOLDER, course.root / OUT_FOLDER)):
            if not dryrun:
                shutil.rmtree(folder)
            print(f"{'Would remove' if dryrun else 'Removed'} {folder.as_posix()}/")


def _leftover_files(course: Course) -> Iterator[Path]:
    for folder in visible(course.root / "packs"):
        if folder.name not in course.unreadable:
            pack = course.packs.get(folder.name)
            yield from leftovers(folder, list(pack.tasks) if pack else None)


def _remove(path: Path, top: Path) -> None:
    """With the folders that it leaves empty."""
    path.unlink()
    with suppress(OSError):
        for folder in path.relative_to(top).parents[:-1]:
            (top / folder).rmdir()


@contextmanager
def _failing_aloud() -> Iterator[None]:
    """doit exits 0 when a clean action raises an ordinary exception."""
    try:
        yield
    except (Refusal, OSError) as error:
        raise SystemExit(f"The clean failed: {error}") from error
