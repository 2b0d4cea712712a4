"""`releases/`: the grades that went out. These are source files: nothing could work them out again."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import FiniteFloat, model_validator

from packcore.documents import Document, read, save
from packcore.faults import Fault, Refusal
from packcore.files import visible
from packcore.grading.roster import folded
from packcore.grading.scoring.gradebook import OUT_FOLDER

TOTAL = ""
"""Stands for the task in the line that sums a student's grade up."""


class Line(NamedTuple):
    """One score, and fingerprints of what it rested on."""

    student: str
    task: str
    score: FiniteFloat | None
    max_score: FiniteFloat
    earned: FiniteFloat | None
    """Below the score where a released one was kept."""
    outcome: str = ""
    """A task's verdict, or the final grade on the course's scale."""
    override: str = ""
    answer: str = ""
    reference: str = ""
    checks: str = ""
    terms: str = ""

    @property
    def is_kept(self) -> bool:
        return self.score != self.earned

    @property
    def share(self) -> float:
        """Scores are compared by this, so that a change of a task's points is no loss."""
        return round((self.score or 0) / (self.max_score or 1), 6)


Grade = dict[str, Line]
"""One student's lines, by task. The last is the total."""
Grades = dict[str, Grade]
"""By the student's folded name."""


class Release(Document):
    at: datetime
    columns: tuple[str, ...] = Line._fields
    lines: tuple[Line, ...]

    @model_validator(mode="after")
    def _be_whole(self) -> Self:
        if self.columns != Line._fields:
            raise ValueError("Its columns have been changed. Restore the file.")
        if len({(folded(line.student), line.task) for line in self.lines}) < len(self.lines):
            raise ValueError("Two lines are for the same student and task. Keep one.")
        if lacking := [grade for grade in self.grades().values() if TOTAL not in grade]:
            raise ValueError(f"{next(iter(lacking[0].values())).student} has no line for the total. Restore it.")
        return self

    def grades(self) -> Grades:
        grades: Grades = {}
        for line in self.lines:
            grades.setdefault(folded(line.student), {})[line.task] = line
        return grades


class ReleaseShelf(NamedTuple):
    """Where one pack's releases are kept or, with no pack, those of the final grade."""

    root: Path
    pack: str | None

    @property
    def title(self) -> str:
        return self.pack or "final grade"

    @property
    def receipt(self) -> Path:
        """Holds what has been exported to a platform since the last release."""
        return self.root / OUT_FOLDER / "unreleased" / f"{self._place}.json"

    def latest(self) -> Release | None:
        files = self._files()
        return read(Release, files[max(files)]) if files else None

    def add(self, grades: Mapping[str, Grade]) -> Path:
        path = self._folder / f"{max(self._files(), default=0) + 1:03}.json"
        save(_stamped(grades), path)
        return path

    def exported(self) -> Release | None:
        return read(Release, self.receipt) if self.receipt.exists() else None

    def note_export(self, grades: Mapping[str, Grade]) -> None:
        """Adds to the earlier exports, since each group of a class may have a worksheet of its own."""
        earlier = self.exported()
        save(_stamped({**(earlier.grades() if earlier else {}), **grades}), self.receipt)

    @property
    def _place(self) -> Path:
        return Path("packs", self.pack) if self.pack else Path("final")

    @property
    def _folder(self) -> Path:
        return self.root / "releases" / self._place

    def _files(self) -> dict[int, Path]:
        files: dict[int, Path] = {}
        for path in (path for path in visible(self._folder) if path.suffix.lower() == ".json"):
            if not path.stem.isdecimal() or files.setdefault(int(path.stem), path) != path:
                raise Refusal(Fault(path, "", "Each release is named by a number of its own. Rename it, or move it."))
        return files


def _stamped(grades: Mapping[str, Grade]) -> Release:
    lines = tuple(line for _, grade in sorted(grades.items()) for line in grade.values())
    return Release.model_construct(at=datetime.now(UTC).replace(microsecond=0), lines=lines)
