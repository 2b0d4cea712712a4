"""`out/bundles/<pack>/`: the students' copy of a pack."""

import shutil
from importlib.metadata import version
from pathlib import Path

from packcore.digest import digest, digest_bytes
from packcore.faults import Fault, Refusal
from packcore.files import write
from packcore.grading.course import Course
from packcore.grading.scoring.gradebook import OUT_FOLDER
from packcore.pack.pack import Pack
from packcore.pack.public import PublicPack
from packcore.runner.offer import offer_of
from packcore.runner.students_copy import write_copy
from packcore.verdict import Rejected


def is_bundled(course: Course, pack: Pack) -> bool:
    """False also if a file was added to it, such as a right answer that the teacher tried there."""
    folder = _folder(course, pack)
    stamp = _stamp_path(folder)
    return stamp.is_file() and stamp.read_text() == _stamp(course, offer_of(course, pack).public, folder)


def write_bundle(course: Course, pack: Pack) -> Path:
    """It is made beside the old one, which it replaces whole."""
    from packcore.runner.handout import handout_of

    public, folder = offer_of(course, pack).public, _folder(course, pack)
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


def _folder(course: Course, pack: Pack) -> Path:
    return course.root / OUT_FOLDER / "bundles" / pack.name


def _stamp_path(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.stamp")


def _stamp(course: Course, public: PublicPack, folder: Path) -> str:
    paths = filter(Path.is_file, sorted(folder.rglob("*")))
    held = {path.relative_to(folder).as_posix(): digest_bytes(path.read_bytes()) for path in paths}
    return digest([version("packcore"), public.hash_without(), course.settings.limits.hash_without(), held])


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
