"""`out/bundles/<pack>/`: the students' copy of a pack."""

import shutil
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from packcore.digest import digest, digest_bytes
from packcore.faults import Fault, Refusal
from packcore.files import visible, write
from packcore.grading.course import Course
from packcore.grading.scoring.gradebook import OUT_FOLDER
from packcore.pack.pack import Pack, salvage_pack
from packcore.pack.public import PublicPack
from packcore.runner.offer import offer_of
from packcore.runner.students_copy import write_copy
from packcore.verdict import Rejected


def is_bundled(course: Course, pack: Pack) -> bool:
    """False also if a file was added to it, such as a right answer that the teacher tried there."""
    folder = _bundles(course) / pack.name
    stamp = _stamp_path(folder)
    return stamp.is_file() and stamp.read_text() == _stamp(course, offer_of(course, pack).public, folder)


def write_bundle(course: Course, pack: Pack) -> Path:
    """It is made beside the old one, which it replaces whole."""
    from packcore.runner.handout import handout_of

    public, folder = offer_of(course, pack).public, _bundles(course) / pack.name
    try:
        handout = course.workers.call(handout_of, public, course.settings.limits)
    except Rejected as rejected:
        raise Refusal(Fault(pack.folder, "", f"The sample cannot be loaded: {rejected} Run `doit verify`.")) from None
    draft = folder.with_name(f".{folder.name}.draft")
    _remove(draft)
    for name, text in handout.items():
        write(draft / name, text)
    write_copy(public, course.settings.limits, draft)
    _remove(folder)
    draft.rename(folder)
    write(_stamp_path(folder), _stamp(course, public, folder))
    return folder


def leftover_bundles(course: Course) -> Iterator[Path]:
    """The files of each bundle whose pack is gone, or any of its tasks: its sheet and its pack hold them all."""
    for folder in visible(_bundles(course)):
        if folder.name not in course.unreadable and _is_left_over(folder, course.packs.get(folder.name)):
            yield from filter(Path.is_file, [*sorted(folder.rglob("*")), _stamp_path(folder)])


def _is_left_over(folder: Path, pack: Pack | None) -> bool:
    copy, _ = salvage_pack(folder / "packs" / folder.name, any_engine=True)
    return pack is None or (copy is not None and not copy.tasks.keys() <= pack.tasks.keys())


def _bundles(course: Course) -> Path:
    return course.root / OUT_FOLDER / "bundles"


def _stamp_path(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.stamp")


def _stamp(course: Course, public: PublicPack, folder: Path) -> str:
    paths = filter(Path.is_file, sorted(folder.rglob("*")))
    held = {path.relative_to(folder).as_posix(): digest_bytes(path.read_bytes()) for path in paths}
    return digest([version("packcore"), public.hash_without(), course.settings.limits.hash_without(), held])


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
