"""Moodle's "Download all submissions": `<name>_<participant>_assignsubmission_<plugin>`, as a folder or a prefix."""

import re
from collections import defaultdict
from datetime import datetime, tzinfo
from pathlib import Path

from packcore.exchange.moments import Unclear, read_moments
from packcore.exchange.people import Person, name_key
from packcore.exchange.submissions.archives import Files
from packcore.exchange.submissions.delivery import Delivery, Submission
from packcore.exchange.submissions.online_text import typed_in
from packcore.exchange.worksheet import Participant, Worksheet, participant_key, read_worksheet
from packcore.faults import Fault, Refusal

_PATH = re.compile(
    r"(?:.*?/)??(?P<name>[^/]*?)(?:_(?P<number>\d+))?_assignsubmission_(?P<plugin>[a-z]+)[_/]+(?P<file>.+)"
)
_NAMELESS = {"participant", "участник", "teilnehmerin", "participante"}


def is_moodle(files: Files) -> bool:
    return 2 * sum(1 for path in files if _PATH.fullmatch(path)) >= len(files) > 0


def read_moodle(files: Files, worksheet_path: Path | None, zone: tzinfo | None) -> Delivery:
    delivery = Delivery("Moodle", how_to_date="Give the grading worksheet with --worksheet to date them.")
    uploads: dict[tuple[str, str], Files] = defaultdict(dict)
    for path, data in files.items():
        if found := _PATH.fullmatch(path):
            is_typed = found["plugin"] == "onlinetext" and found["file"].endswith(".html")
            uploads[found["name"], found["number"] or ""] |= typed_in(data) if is_typed else {found["file"]: data}
        else:
            delivery.unused.append(path)
    is_blind = len(uploads) > 2 and len({name for name, _ in uploads}) == 1
    worksheet = read_worksheet(worksheet_path) if worksheet_path else None
    times = _times(worksheet, zone) if worksheet else {}
    for (name, number), own in uploads.items():
        person = Person("" if is_blind or name_key(name) in _NAMELESS else name, (participant_key(number),))
        listed = _participants(person.name, number, worksheet) if worksheet else []
        delivery.submissions += [Submission(one.person, {times.get(one.row.line): own}) for one in listed]
        if not listed and worksheet and number in worksheet.participants:
            other = worksheet.participants[number].person.name
            delivery.unplaced[str(person)] = f"In the worksheet this participant is {other}. Download both again."
        elif not listed:
            delivery.submissions.append(Submission(person, {None: own}))
    if worksheet:
        delivery.classmates = [one.person for one in worksheet.participants.values()]
        delivery.how_to_date = "The worksheet has none for them. Download it again."
        if set(delivery.classmates).isdisjoint(submission.person for submission in delivery.submissions):
            problem = "It lists nobody who is in the zip. Download the worksheet of the same assignment."
            raise Refusal(Fault(worksheet.sheet.path, "", problem))
    return delivery


def _participants(name: str, number: str, worksheet: Worksheet) -> list[Participant]:
    """A team's upload has the group's name and number in place of a participant's."""
    listed = worksheet.participants.get(number)
    if listed and name and listed.person.name and _is_same_name(name, listed.person.name):
        return [listed]
    team = [one for one in worksheet.participants.values() if one.group and name_key(one.group) == name_key(name)]
    return team or ([listed] if listed and not (name and listed.person.name) else [])


def _is_same_name(in_zip: str, in_worksheet: str) -> bool:
    """The zip may put a group or a login before it."""
    return all(name_key(word) in name_key(in_zip) for word in in_worksheet.split())


def _times(worksheet: Worksheet, zone: tzinfo | None) -> dict[int, datetime]:
    """By line. Moodle shows them on the clock of whoever downloads the sheet, without a zone."""
    sheet, column = worksheet.sheet, worksheet.submitted
    if column is None:
        return {}
    rows = {one.row: text for one in worksheet.participants.values() if (text := one.row.cells[column]).strip("-")}
    try:
        moments = read_moments(rows.values())
        if dayless := next((text for text in moments if ":" not in text), None):
            raise Unclear(dayless, "has no time of day")
    except Unclear as unclear:
        row = next(row for row, text in rows.items() if text == unclear.text)
        raise sheet.refusal(row, f"{unclear} Or download the worksheet again.") from unclear
    if zone is None and any(moment.tzinfo is None for moment in moments.values()):
        step = "Give your Moodle profile's, as in --timezone Europe/Berlin, or set timezone in course.toml."
        raise Refusal(Fault(sheet.path, "", f"Its times have no zone. {step}"))
    return {row.line: moments[text].replace(tzinfo=moments[text].tzinfo or zone) for row, text in rows.items()}
