"""Sheets as Moodle and Canvas hand them out, and what each makes of one that is uploaded."""

import csv
import io

MOODLE = (
    "Identifier",
    "Full name",
    "Email address",
    "Status",
    "Grade",
    "Maximum Grade",
    "Grade can be changed",
    "Last modified (submission)",
    "Last modified (grade)",
    "Feedback comments",
)
SUBMITTED = "Friday, 29 January 2027, 6:05 PM"


def participant(number, name, email, grade="", most="100.00", changeable="Yes", submitted=SUBMITTED, comment=""):
    status = "No submission" if submitted == "-" else "Submitted for grading"
    return [f"Participant {number}", name, email, status, grade, most, changeable, submitted, "-", comment]


def table(rows, separator=",", encoding="utf-8-sig"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def rows_in(path, separator=","):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""), delimiter=separator))


def uploaded(path):
    """The grades that Moodle would take, by full name: it skips a blank, and one that is out of range."""
    header, *rows = rows_in(path)
    assert tuple(header) == MOODLE
    return {row[1]: float(row[4]) for row in rows if row[4] and 0 <= float(row[4]) <= float(row[5])}
