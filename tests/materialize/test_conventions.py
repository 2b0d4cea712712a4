"""Data for the other dialects' packs: it holds what their users expect, and meets their ways to speak of time."""

import pytest

from tests.builds import Builds
from tests.sql_cases import cases_in

DDL = {
    "mysql": """
        CREATE TABLE flight (id INT AUTO_INCREMENT PRIMARY KEY, duration TIME, departs DATETIME, lands DATETIME);
        CREATE TABLE passenger (
          id INT PRIMARY KEY, name VARCHAR(20) NOT NULL, nick VARCHAR(20), born DATE, vip TINYINT(1), since YEAR
        );
        CREATE TABLE ticket (
          flight_id INT, passenger_id INT, class ENUM('economy', 'business', 'first') NOT NULL,
          PRIMARY KEY (flight_id, passenger_id),
          FOREIGN KEY (flight_id) REFERENCES flight (id), FOREIGN KEY (passenger_id) REFERENCES passenger (id)
        );
    """,
    "sqlite": "CREATE TABLE student (id INTEGER PRIMARY KEY, joined TEXT, seen_on TEXT);",
}
CASES = dict(case.values for case in cases_in("conventions.sql"))


def named(title):
    """The pack, which is named for its dialect; the task; and the student."""
    place, _, student = title.partition(": ")
    return *place.split(), student


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Builds.create(tmp_path_factory.mktemp("conventions"))
    for dialect, ddl in DDL.items():
        references = {named(t)[1]: sql for t, sql in CASES.items() if named(t)[::2] == (dialect, "reference")}
        course.add_pack(dialect, ddl, references, {"upgrade": {"kind": "dml"}}, dialect=dialect)
        course.packcore("approve", dialect)
    for title, sql in CASES.items():
        pack, task, student = named(title)
        course.write(f"homework/{pack}/{student}/{task}.sql", sql)
    course.doit()
    return course


@pytest.mark.parametrize("title", CASES)
def test_right_answers_pass_and_wrong_ones_fail(graded, title):
    _, task, student = named(title)
    assert graded.verdicts()[student, task] == ("failed" if student.startswith("failed") else "passed")
