"""`doit clean` and `doit clean generated`. Neither touches a source."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from doit import Globals

from packcore.build.steps import TROUBLE, as_problem
from packcore.depot.passport import kind_of
from packcore.depot.sketch import open_sketch
from packcore.depot.store import FOLDER, open_depot
from packcore.faults import counted
from packcore.files import visible
from packcore.grading import orphans as depot_orphans
from packcore.grading.course import Course
from packcore.grading.scoring.gradebook import OUT_FOLDER
from packcore.pack.leftovers import leftovers


def orphans(course: Course, dryrun: bool) -> None:
    verb = "Would remove" if dryrun else "Removed"
    with _failing_aloud(course), (open_sketch if dryrun else open_depot)(course.root) as depot:
        ids, paths = depot_orphans.orphans(depot, course), list(_leftover_files(course))
        depot_orphans.drop_orphans(depot, ids)
        shown = [id for id in ids if not kind_of(id).is_bookkeeping]
        print("".join(f"{verb} {id}\n" for id in shown), end="")
        for path in paths:
            if not dryrun:
                _remove(path, course.root)
            print(f"{verb} {path.as_posix()}")
        print(f"{verb} {counted(len(shown), 'depot object')} and {counted(len(paths), 'file')}.")
        if shown and not dryrun:
            print(f"Run doit to bring {OUT_FOLDER}/ up to date.")


def derived(course: Course, dryrun: bool) -> None:
    with _failing_aloud(course):
        Globals.dep_manager.close()  # Windows cannot remove a lock that is held
        for folder in filter(Path.exists, (course.root / OUT_FOLDER, course.root / FOLDER)):
            if not dryrun:
                shutil.rmtree(folder)
            print(f"{'Would remove' if dryrun else 'Removed'} {folder.as_posix()}/")


def _leftover_files(course: Course) -> Iterator[Path]:
    from packcore.runner.bundle import leftover_bundles

    for folder in visible(course.root / "packs"):
        if folder.name not in course.unreadable:
            pack = course.packs.get(folder.name)
            yield from leftovers(folder, list(pack.tasks) if pack else None)
    yield from leftover_bundles(course)


def _remove(path: Path, top: Path) -> None:
    """With the folders that it leaves empty."""
    path.unlink()
    with suppress(OSError):
        for folder in path.relative_to(top).parents[:-2]:
            (top / folder).rmdir()


@contextmanager
def _failing_aloud(course: Course) -> Iterator[None]:
    """doit exits 0 when a clean action raises an ordinary exception."""
    try:
        yield
    except TROUBLE as error:
        raise SystemExit(f"The clean failed: {as_problem(error, course.root)}") from error
