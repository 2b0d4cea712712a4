"""Tells which platform a source came from, and reads it."""

from datetime import tzinfo
from pathlib import Path

from packcore.exchange.submissions.archives import read_source
from packcore.exchange.submissions.canvas import is_canvas, read_canvas
from packcore.exchange.submissions.classroom import is_classroom, read_classroom
from packcore.exchange.submissions.delivery import Delivery
from packcore.exchange.submissions.folders import read_folders
from packcore.exchange.submissions.gradescope import is_gradescope, read_gradescope
from packcore.exchange.submissions.moodle import is_moodle, read_moodle
from packcore.faults import Fault, Refusal
from packcore.grading.homework.sorting import Sorter
from packcore.grading.roster import Roster


def read_delivery(source: Path, sheet: Path | None, zone: tzinfo | None, roster: Roster, sorter: Sorter) -> Delivery:
    """`sheet` is the platform's own table of the class."""
    if source.is_dir() and is_classroom(source):
        return read_classroom(source, sheet, sorter)
    files, refused = read_source(source)
    if is_moodle(files):
        delivery = read_moodle(files, sheet, zone)
    elif is_canvas(files):
        delivery = read_canvas(files, sheet, sorter)
    elif sheet:
        raise Refusal(Fault(source, "", "It is not from Moodle, Canvas or GitHub Classroom. Leave out --worksheet."))
    elif is_gradescope(files):
        delivery = read_gradescope(files, source)
    else:
        delivery = read_folders(files, roster, sorter)
    delivery.unplaced |= refused
    for path in [path for path in delivery.unused if path.lower().endswith(".sql") or sorter.task_of(path)]:
        delivery.unused.remove(path)
        delivery.unplaced[path] = "Nothing says whose it is. Put it in a folder named for its student."
    if not delivery.submissions and not delivery.unplaced:
        problem = "It holds no submissions. Give a platform's zip, or a folder with a folder for each student."
        raise Refusal(Fault(source, "", problem))
    return delivery
