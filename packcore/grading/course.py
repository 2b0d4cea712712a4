"""A course folder, read once."""

from dataclasses import dataclass
from pathlib import Path

from packcore.engine.workers import Workers
from packcore.faults import Refusal
from packcore.files import visible
from packcore.grading.roster import Roster, read_roster
from packcore.grading.settings import Settings, read_settings
from packcore.pack.approval import why_unapproved
from packcore.pack.pack import Pack, load_pack, pack_folders

SETTINGS_FILE, ROSTER_FILE = "course.toml", "roster.csv"


@dataclass(frozen=True)
class Course:
    root: Path
    settings: Settings
    roster: Roster | None
    packs: dict[str, Pack]
    unreadable: dict[str, Refusal]
    """Packs that cannot be loaded, which stop no other."""

    @property
    def workers(self) -> Workers:
        return Workers(self.settings.workers)

    @property
    def graded(self) -> list[Pack]:
        return [pack for pack in self.packs.values() if why_unapproved(pack) is None]

    def homework_folder(self, pack: str) -> Path:
        return self.root / "homework" / pack

    def has_homework(self, pack: str) -> bool:
        return bool(visible(self.homework_folder(pack)))


def load_course(root: Path) -> Course:
    packs, unreadable = {}, {}
    for folder in pack_folders(root):
        try:
            packs[folder.name] = load_pack(folder)
        except Refusal as refusal:
            unreadable[folder.name] = refusal
    return Course(root, read_settings(root / SETTINGS_FILE), read_roster(root / ROSTER_FILE), packs, unreadable)
