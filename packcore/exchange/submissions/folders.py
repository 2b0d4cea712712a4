"""Plain folders: a folder, an archive or a file for each student, named for them."""

import re
from collections import defaultdict
from datetime import datetime

from packcore.exchange.people import Person, match
from packcore.exchange.submissions.archives import ARCHIVE, Files
from packcore.exchange.submissions.delivery import Delivery, Submission
from packcore.grading.deadlines import submitted_at
from packcore.grading.homework.pile import is_version
from packcore.grading.homework.sorting import Sorter, is_document, is_text
from packcore.grading.roster import Roster

_ENDINGS = re.compile(r"(?i)(\.(check|sql))*\.[a-z0-9]{2,6}$")


def read_folders(files: Files, roster: Roster, sorter: Sorter) -> Delivery:
    delivery = Delivery("plain folders")
    uploads: dict[str, dict[datetime | None, Files]] = defaultdict(lambda: defaultdict(dict))
    for path, data in _unwrapped(files, roster, sorter).items():
        owner, name = path.split("/", 1) if "/" in path else _loose(path, sorter)
        version, _, inner = name.partition("/")
        if owner and inner and is_version(version):
            uploads[owner][submitted_at(version)][inner] = data
        elif owner:
            uploads[owner][None][name] = data
        else:
            delivery.unused.append(path)
    for owner, states in uploads.items():
        in_order = sorted(states.items(), key=lambda state: state[0].timestamp() if state[0] else 0)
        delivery.submissions.append(Submission(Person(owner, (owner,)), dict(in_order)))
    return delivery


def _unwrapped(files: Files, roster: Roster, sorter: Sorter) -> Files:
    """Without the folder that holds the whole class. A lone student's folder is told from that by what is in it."""
    while len(tops := {path.partition("/")[0] for path in files}) == 1 and all("/" in path for path in files):
        inner = {path.partition("/")[2]: data for path, data in files.items()}
        names = {path.partition("/")[0] for path in inner}
        person = Person(top := tops.pop(), (top,))
        is_work = any(is_version(name) or sorter.names.is_name(_ENDINGS.sub("", name)) for name in names)
        is_one_file = len(inner) == 1 and names == inner.keys()
        if is_work or is_one_file or isinstance(match([person], roster)[person], str):
            break
        files = inner
    return files


def _loose(name: str, sorter: Sorter) -> tuple[str, str]:
    """Whose a file is, and its name without theirs, as from `ivanov_task3.sql` or `task3_ivanov.sql`."""
    stem = _ENDINGS.sub("", ARCHIVE.sub(".zip", name))
    if sorter.names.is_name(stem) or not (is_text(name) or is_document(name)):
        return "", name
    for gap in re.finditer(r"[-_ ]+", stem):
        before, after = stem[: gap.start()], stem[gap.end() :]
        for owner, task in ((before, after), (after, before)):
            if sorter.names.is_name(task) and not task.isdigit():
                return owner, task + name[len(stem) :]
    return stem, f"answers{name[len(stem) :]}"
