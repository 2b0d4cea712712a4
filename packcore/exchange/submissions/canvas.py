"""Canvas's "Download Submissions": `<name>[_LATE]_<user>_<attachment>_<file>`, with no times."""

import re
from pathlib import Path

from packcore.exchange.people import Person
from packcore.exchange.submissions.archives import Files
from packcore.exchange.submissions.delivery import Delivery, Submission
from packcore.exchange.submissions.online_text import typed_in
from packcore.grading.homework.sorting import Sorter
from packcore.grading.sheets import read_sheet

_PATH = re.compile(
    r"(?:[^/]+/)?(?:(?P<name>[^/]*?)_)??(?P<late>(?i:late)_)?(?P<user>\d+|anon_[^\W_]+)_"
    r"(?:\d+_(?P<file>[^/]+)|(?P<page>text|link)\.html)"
)
_UPLOADED_AGAIN = re.compile(r"-\d+(?=(\.[A-Za-z]+)+$)")


def is_canvas(files: Files) -> bool:
    """Students' folders may hold files of such names too, but Canvas puts all in one."""
    fitting = [path for path in files if _PATH.fullmatch(path)]
    return 2 * len(fitting) > len(files) and len({path.rpartition("/")[0] for path in fitting}) == 1


def read_canvas(files: Files, gradebook: Path | None, sorter: Sorter) -> Delivery:
    known = _people_in(gradebook) if gradebook else {}
    delivery = Delivery("Canvas", classmates=list(known.values()))
    submissions: dict[str, Submission] = {}
    for path, data in files.items():
        if not (found := _PATH.fullmatch(path)):
            delivery.unused.append(path)
            continue
        person = known.get(found["user"]) or Person(found["name"] or "", (found["user"],))
        own = submissions.setdefault(found["user"], Submission(person, {None: {}}, bool(found["late"]))).states[None]
        if found["page"]:
            own |= typed_in(data, "h1") if found["page"] == "text" else {"link.html": data}
        else:
            name = _as_uploaded(found["file"], sorter)
            own[f"again ({len(own)})/{name}" if name in own else name] = data
    delivery.submissions = list(submissions.values())
    return delivery


def _as_uploaded(name: str, sorter: Sorter) -> str:
    """Canvas calls a student's second `t3.sql` `t3-1.sql`. But `task-3.sql` is no second `task.sql`."""
    first = _UPLOADED_AGAIN.sub("", name)
    return first if not sorter.task_of(name) and sorter.task_of(first) else name


def _people_in(gradebook: Path) -> dict[str, Person]:
    otherwise = 'It has no "Student" and "ID" columns. Export the gradebook from Canvas.'
    sheet = read_sheet(gradebook, lambda headings: {"student", "id"} <= set(headings), otherwise)
    name, user = sheet.column("student") or 0, sheet.column("id") or 0
    keys = [user, *(place for place in map(sheet.column, ("sis login id", "sis user id")) if place is not None)]
    return {
        row.cells[user]: Person(row.cells[name], tuple(filter(None, (row.cells[key] for key in keys))))
        for row in sheet.rows
        if row.cells[user]
    }
