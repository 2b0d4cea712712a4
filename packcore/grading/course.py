"""A course folder, read once."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from packcore.engine.workers import Workers
from packcore.faults import Fault, Refusal, suggestion
from packcore.files import Source, visible
from packcore.grading.roster import Roster, folded, read_roster
from packcore.grading.settings import Settings, read_settings
from packcore.grading.terms import Terms, terms_of
from packcore.pack.approval import why_unapproved
from packcore.pack.pack import Pack, load_pack, pack_folders

SETTINGS_FILE, ROSTER_FILE, SCORING_FILE = "course.toml", "roster.csv", "scoring.py"
CHECKERS_FOLDER = "checkers"
SOURCES = (SETTINGS_FILE, ROSTER_FILE, SCORING_FILE, CHECKERS_FOLDER, "packs", "homework")
"""All that a build reads."""


@dataclass(frozen=True, eq=False)
class Course:
    root: Path
    settings: Settings
    roster: Roster | None
    packs: dict[str, Pack]
    unreadable: dict[str, Refusal]
    """Packs that cannot be loaded, which stop no other."""
    checkers: dict[str, Source]
    """The modules of `checkers/`, by name."""
    scoring: Source | None

    @property
    def workers(self) -> Workers:
        return Workers(self.settings.workers, self.settings.scheduler)

    @cached_property
    def enrolled(self) -> dict[str, str] | None:
        """The roster's students, by folded name."""
        return None if self.roster is None else {folded(student): student for student in self.roster}

    @cached_property
    def graded(self) -> list[Pack]:
        return [pack for pack in self.packs.values() if why_unapproved(pack) is None]

    @cached_property
    def terms(self) -> dict[tuple[str, str], Terms]:
        """By pack and task."""
        tasks = ((pack.name, task) for pack in self.packs.values() for task in pack.tasks.values())
        return {(pack, task.id): terms_of(self.settings, pack, task) for pack, task in tasks}

    def pack(self, name: str) -> Pack:
        if name in self.unreadable:
            raise self.unreadable[name]
        if name not in self.packs:
            raise Refusal(Fault(self.root / "packs", "", f'There is no pack "{name}". {suggestion(name, self.packs)}'))
        return self.packs[name]

    def needs_data(self, pack: Pack, task: str) -> bool:
        """A task that is marked by hand may have no reference, and then nothing is made for it."""
        return not self.terms[pack.name, task].credit.by_hand or pack.solutions[task].reference is not None

    def homework_folder(self, pack: str) -> Path:
        return self.root / "homework" / pack

    def has_homework(self, pack: str) -> bool:
        """A README that waits for the class is none."""
        return any(path.is_dir() or path.suffix.lower() == ".sql" for path in visible(self.homework_folder(pack)))


def load_course(root: Path) -> Course:
    packs, unreadable = {}, {}
    for folder in pack_folders(root):
        try:
            packs[folder.name] = load_pack(folder)
        except Refusal as refusal:
            unreadable[folder.name] = refusal
    checkers = {path.stem: Source.read(path) for path in visible(root / CHECKERS_FOLDER) if path.suffix == ".py"}
    scoring = Source.read(root / SCORING_FILE) if (root / SCORING_FILE).exists() else None
    settings, roster = read_settings(root / SETTINGS_FILE), read_roster(root / ROSTER_FILE)
    return Course(root, settings, roster, packs, unreadable, checkers, scoring)
