"""Matching a platform's people to the roster."""

import pytest

from packcore.exchange.people import Person, Unmatched, match

ROSTER = {
    "ivanov": {"фио": "Иванов Пётр Ильич", "id": "17"},
    "lee1": {"name": "Anna Lee", "email": "lee1@example.org", "canvas id": "501"},
    "lee2": {"name": "Anna Lee", "email": "lee2@example.org", "github username": "annacodes"},
    "oneil": {"first name": "Mary Jo", "last name": "O'Néil"},
}


@pytest.mark.parametrize(
    ("person", "student"),
    [
        (Person("Петр Иванов", ("Participant 17",)), "ivanov"),
        (Person("Anna Lee", ("LEE2@example.org",)), "lee2"),
        (Person("", ("AnnaCodes",)), "lee2"),
        (Person("smithanna", ("501",)), "lee1"),
        (Person("oneilmaryjo", ("17",)), "oneil"),
        (Person("Anna Lee"), Unmatched("Several students have this name: lee1, lee2.")),
        (Person("strangerjohn", ("17",)), Unmatched("No student has this name or id.")),
        (Person("", ("lee1", "annacodes")), Unmatched("It fits several students: lee1, lee2.")),
    ],
)
def test_a_person_is_matched_or_the_doubt_is_named(person, student):
    assert match([person], ROSTER) == {person: student}


def test_two_namesakes_do_not_share_the_one_student_of_that_name():
    people = [Person("Пётр Иванов", (f"Participant {number}",)) for number in (1, 2)]
    assert all(isinstance(student, Unmatched) for student in match(people, ROSTER).values())
