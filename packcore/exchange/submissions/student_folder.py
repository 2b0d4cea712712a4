"""One student's folder in `homework/`, as an import adds to it. What is there is never written over."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from packcore.digest import digest_bytes
from packcore.engine.as_typed import is_unclear
from packcore.exchange.submissions.archives import Files
from packcore.faults import Fault, Refusal
from packcore.files import write
from packcore.grading.course import Course
from packcore.grading.deadlines import UNDATED, VERSION_FORMAT, submitted_at
from packcore.grading.homework.handing_in import folder_of, hand_in
from packcore.grading.homework.pile import ROWS_SUFFIX, Homework
from packcore.grading.homework.sorting import UNPLACED
from packcore.pack.pack import Pack

RECEIPTS = ".imported"
"""A hash of each thing that was imported, so that a rerun does not undo the teacher's edits."""
_BEFORE_ALL = "19700101T000000Z"
"""Where an undated answer goes when a newer one comes. It is still never late."""


class Slot(NamedTuple):
    task: str
    is_rows: bool

    @property
    def file(self) -> str:
        return self.task + (ROWS_SUFFIX if self.is_rows else ".sql")


class Placement(Enum):
    NEW = "new"
    DATED = "given a time"
    KNOWN = "already there"
    CLASH = "in conflict"


class StudentFolder:
    def __init__(self, course: Course, pack: Pack, student: str, held: Iterable[Homework], is_dry: bool) -> None:
        self.course, self.pack, self.student, self.is_dry = course, pack, student, is_dry
        self.path = folder_of(course, pack, student)
        if self.path.is_symlink():
            raise Refusal(Fault(self.path, "", "A link is in the way. Remove it."))
        receipts = self.path / RECEIPTS
        self._receipts = set(receipts.read_text("ascii", "replace").split()) if receipts.is_file() else set()
        self._held: dict[Slot, dict[str, bytes]] = defaultdict(dict)
        for homework in held:
            for is_rows, files in ((False, homework.answers), (True, homework.rows)):
                for task, content in files.items():
                    self._held[Slot(task, is_rows)][homework.version] = content

    def put(self, slot: Slot, content: bytes, at: datetime | None, supersede: bool, basis: bytes = b"") -> Placement:
        """`basis` is what a note for the teacher was made from."""
        version = _version(at)
        receipt, undated_receipt = (_receipt(slot, when, content + basis) for when in (version, UNDATED))
        answers = {when: held for when, held in self._held[slot].items() if not is_unclear(held)}
        last = max((when for when in answers if when <= version), default=None)  # "undated" sorts after any time
        is_seen = receipt in self._receipts and (last is not None or is_unclear(content))
        is_comeback = supersede and not at and content in answers.values()
        if (last and answers[last] == content) or (is_seen and not is_comeback):
            placement = Placement.KNOWN
        elif at and UNDATED in answers and (answers[UNDATED] == content or undated_receipt in self._receipts):
            placement = Placement.DATED if self._date(slot, version) else Placement.CLASH
        elif UNDATED in answers or version in answers or (answers and not at):
            placement = self._supersede(slot, content, version) if supersede else Placement.CLASH
        else:
            placement = self._add(slot, content, version)
        if placement is not Placement.CLASH:
            self._receipts.add(receipt)
        return placement

    def keep(self, files: Files, at: datetime | None) -> None:
        """Puts files that could not be sorted where the teacher can open them."""
        for name, data in files.items():
            safe = re.sub(r'[/\\:*?"<>|]', "_", name)[-50:].strip(". ")
            path = self._folder(_version(at)) / UNPLACED / safe
            if path.exists() and path.read_bytes() != data:
                path = path.with_name(f"{digest_bytes(data)[:6]} {safe}")
            if not self.is_dry:
                write(path, data)

    def awaits_teacher(self, slot: Slot) -> bool:
        """Whether its last version is still a note."""
        held = self._held[slot]
        return bool(held) and is_unclear(held[max(held)])

    def close(self) -> None:
        if self._receipts and not self.is_dry:
            write(self.path / RECEIPTS, "".join(f"{receipt}\n" for receipt in sorted(self._receipts)))

    def _supersede(self, slot: Slot, content: bytes, version: str) -> Placement:
        held = self._held[slot]
        if UNDATED in held and not self._date(slot, _BEFORE_ALL):
            return Placement.CLASH
        at = submitted_at(max(held) if version == UNDATED else version)
        while at and _version(at) in held:
            at += timedelta(seconds=1)
        return self._add(slot, content, _version(at))

    def _date(self, slot: Slot, version: str) -> bool:
        """False if the undated answer has no file of its own to move."""
        path = self.path / slot.file
        if not path.is_file() or version in self._held[slot]:
            return False
        self._held[slot][version] = self._held[slot].pop(UNDATED)
        if not self.is_dry:
            self._folder(version).mkdir(exist_ok=True)
            path.rename(self._folder(version) / slot.file)
        return True

    def _add(self, slot: Slot, content: bytes, version: str) -> Placement:
        held = self._held[slot]
        notes = [when for when in held if is_unclear(held[when]) and (when == version or UNDATED in (when, version))]
        for when in notes:
            del held[when]
            note = self._folder(when) / slot.file
            if not self.is_dry and note.is_file() and is_unclear(note.read_bytes()):
                note.unlink()
        held[version] = content
        if not self.is_dry:
            at = submitted_at(version)
            hand_in(self.course, self.pack, self.student, slot.task, content, at, is_rows=slot.is_rows)
        return Placement.NEW

    def _folder(self, version: str) -> Path:
        return self.path if version == UNDATED else self.path / version


def _version(at: datetime | None) -> str:
    return at.astimezone(UTC).strftime(VERSION_FORMAT) if at else UNDATED


def _receipt(slot: Slot, version: str, content: bytes) -> str:
    return digest_bytes(f"{version}/{slot.file}\n".encode() + content)[:16]
