"""Signs that a worksheet and the course are out of step, which Moodle itself would pass over in silence."""

from collections.abc import Iterator, Mapping
from datetime import UTC

from packcore.exchange.exports.consignment import Consignment
from packcore.exchange.moments import Unclear, read_moments
from packcore.exchange.releases.record import TOTAL
from packcore.exchange.worksheet import Worksheet
from packcore.faults import counted
from packcore.grading.deadlines import VERSION_FORMAT, submitted_at
from packcore.grading.sheets import Row


def has_time(row: Row, column: int | None) -> bool:
    return column is not None and any(map(str.isdigit, row.cells[column]))


def cautions(goods: Consignment, worksheet: Worksheet, filled: Mapping[Row, str]) -> Iterator[str]:
    released = {row: goods.main.before(student).get(TOTAL) for row, student in filled.items()}
    regraded = [row for row, total in released.items() if total and total.score is not None]
    if regraded and not any(has_time(row, worksheet.graded) for row in regraded):
        yield (
            "This worksheet shows none of the released grades, and Moodle skips a row that it has graded since the "
            'download. Download it again, or tick "Allow updating records that have been modified more recently".'
        )
    if later := _submitted_since(goods, worksheet, filled):
        yield (
            f"Moodle has {counted(len(later), 'submission')} newer than any in homework/: {', '.join(later)}. "
            "Download and import the submissions again before you upload this."
        )


def _submitted_since(goods: Consignment, worksheet: Worksheet, filled: Mapping[Row, str]) -> list[str]:
    """Only a caution: an upload that changes no answer makes no new version."""
    course, pack, column = goods.built.course, goods.main.shelf.pack, worksheet.submitted
    if pack is None or column is None or course.settings.timezone is None:
        return []
    places = [(pack, task) for task in course.packs[pack].tasks]
    versions = {score.version for place in places for score in goods.built.standings.columns[place].scores}
    newest = max(filter(None, map(submitted_at, filter(None, versions))), default=None)
    texts = {student: row.cells[column] for row, student in filled.items() if has_time(row, column)}
    try:
        moments = read_moments(texts.values()) if newest else {}
    except Unclear:
        return []

    def would_count(student: str, text: str) -> bool:
        at = moments[text].replace(tzinfo=moments[text].tzinfo or course.settings.timezone).astimezone(UTC)
        dues = (course.terms[place].due(student) for place in places)
        return newest is not None and at > newest and any(due.admits(at.strftime(VERSION_FORMAT)) for due in dues)

    return [student for student, text in texts.items() if text in moments and would_count(student, text)]
