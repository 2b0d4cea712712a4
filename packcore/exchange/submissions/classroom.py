"""GitHub Classroom's checkouts: `<slug>-submissions/<slug>-<login>/`, a repository each."""

from collections import Counter, defaultdict
from os.path import commonprefix
from pathlib import Path

from packcore.exchange.people import Person
from packcore.exchange.submissions.archives import cleaned
from packcore.exchange.submissions.commits import Unreadable, states_of
from packcore.exchange.submissions.delivery import Delivery, Submission
from packcore.files import visible
from packcore.grading.homework.sorting import Sorter, is_document, is_text
from packcore.grading.sheets import read_sheet

_CLOCKS = (
    "Versions are dated by their commits, and a student can set any commit time. --at dates the last state instead."
)


def is_classroom(source: Path) -> bool:
    folders = list(filter(Path.is_dir, visible(source)))
    return 2 * sum(map(_is_repository, folders)) >= len(folders) > 0


def read_classroom(source: Path, grades: Path | None, sorter: Sorter) -> Delivery:
    delivery = Delivery("GitHub Classroom", notes=[_CLOCKS])
    known = _people_in(grades) if grades else {}
    folders = list(filter(Path.is_dir, visible(source)))
    slug = _slug(source, [folder.name for folder in folders])
    for folder in folders:
        name = cleaned(folder.name)
        try:
            if not _is_repository(folder):
                raise Unreadable("It is a link, or has no .git folder. Clone it again.")
            states = states_of(folder, lambda path: is_text(path) or is_document(path))
        except Unreadable as unreadable:
            delivery.unplaced[name] = str(unreadable)
            continue
        for person in known.get(name.lower()) or [Person("", tuple(dict.fromkeys((name.removeprefix(slug), name))))]:
            delivery.submissions.append(Submission(person, dict(states.items()), is_history=True))
    _drop_handouts(delivery.submissions, sorter)
    return delivery


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").is_dir() and not folder.is_symlink() and not (folder / ".git").is_symlink()


def _slug(source: Path, names: list[str]) -> str:
    """With its hyphen. Logins may have hyphens too, so the folder's own name is the better witness."""
    own = source.resolve().name.removesuffix("submissions").rstrip("-") + "-"
    if all(name.startswith(own) for name in names):
        return own
    shared = commonprefix(names)  # noqa: RUF071  of names, not of paths
    return shared[: shared.rfind("-") + 1]


def _people_in(grades: Path) -> dict[str, list[Person]]:
    """By repository."""
    needed = ("student repository name", "github username", "roster identifier")
    otherwise = f"It lacks one of the columns {', '.join(needed)}. Download the grades from GitHub Classroom."
    sheet = read_sheet(grades, lambda headings: set(needed) <= set(headings), otherwise)
    people, columns = defaultdict(list), [sheet.column(name) or 0 for name in needed]
    for row in sheet.rows:
        repository, login, identifier = (row.cells[column] for column in columns)
        people[repository.lower()].append(Person(identifier if " " in identifier else "", (login, identifier)))
    return people


def _drop_handouts(submissions: list[Submission], sorter: Sorter) -> None:
    """What most repositories began with, and answers no task, is the teacher's: a schema, or the task sheet."""
    firsts = Counter(file for one in submissions for file in next(iter(one.states.values()), {}).items())
    shared = (file for file, count in firsts.items() if count > max(len(submissions) / 2, 1))
    handouts = {file for file in shared if not sorter.sort(dict([file])).told}
    for submission in submissions:
        for at, files in submission.states.items():
            submission.states[at] = dict(file for file in files.items() if file not in handouts)
