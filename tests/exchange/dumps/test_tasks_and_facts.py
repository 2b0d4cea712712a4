"""The answer sheet, the facts that are proposed, and what they do to grades."""

import pytest

CLUB = """
CREATE TABLE rooms (id INT PRIMARY KEY, name TEXT NOT NULL, price DECIMAL(6, 2) NOT NULL);
CREATE TABLE members (id INT PRIMARY KEY, surname TEXT NOT NULL, email TEXT, phone TEXT, joined DATE NOT NULL);
CREATE TABLE visits (
  id INT PRIMARY KEY, room INT NOT NULL REFERENCES rooms (id), member INT NOT NULL REFERENCES members (id),
  came DATE NOT NULL, went DATE, rating INT, paid DECIMAL(6, 2) NOT NULL, state TEXT NOT NULL
);
INSERT INTO rooms VALUES (0, 'Court 1', 5), (1, 'Court 2', 5), (2, 'Sauna', 9);
INSERT INTO members SELECT i, 'Name' || i, i || '@example.org', nullif(i, 3), DATE '2026-01-01' FROM range(14) t(i);
INSERT INTO visits SELECT i, i % 3, i % 14, DATE '2026-02-01', DATE '2026-02-01' + (i % 2)::INT, 1 + i % 5, 2 + i,
  CASE WHEN i % 2 = 0 THEN 'open' ELSE 'paid' END FROM range(30) t(i);
"""


def test_the_facts_that_the_data_shows_are_written_and_said(author):
    output = author.start(CLUB)
    assert author.domain["fixed_tables"] == ["rooms"]
    assert author.domain["columns"] == {
        "members.email": {"not_null": True, "unique": True},
        "visits.went": {"not_null": True},
        "visits.rating": {"not_null": True, "min": 1, "max": 5},
        "visits.paid": {"min": 0.01},
        "visits.state": {"values": ["open", "paid"]},
    }
    assert author.domain["invariants"] == ["SELECT * FROM visits WHERE went < came"]
    assert "visits.rating is never NULL and at least 1 and at most 5" in output


def test_no_fact_rules_out_what_a_reference_asks_about(author):
    answers = """
        -- 1. Odd visits
        SELECT id FROM visits v WHERE v.went IS NULL OR went < came OR paid <= 0 OR state = 'void' OR rating > 5;
        -- 2. Addresses
        SELECT DISTINCT email FROM members;
        -- 3. The dearest rooms
        SELECT name FROM rooms ORDER BY price DESC, name LIMIT 5"""
    author.start(CLUB, answers=answers)
    assert not {"fixed_tables", "invariants"} & author.domain.keys()
    assert not {"visits.went", "visits.paid", "visits.state"} & author.domain["columns"].keys()
    assert author.domain["columns"]["members.email"] == {"not_null": True}
    assert "max" not in author.domain["columns"]["visits.rating"]


def test_an_answer_sheet_becomes_tasks_and_solutions(author):
    answers = """-- Домашнее задание
-- Задание 1. Все залы,
-- по имени.
-- SELECT 'an old attempt';
CREATE VIEW named AS SELECT name FROM rooms;
SELECT * FROM named;
/* Задание 2: сколько их */
SELECT count(*) FROM named;
-- Задание 3. Уберите визиты
DELETE FROM visits; SELECT * FROM visits;
-- Задание 4
CREATE TABLE notes (id INT PRIMARY KEY);
-- Задание 5. Потом
"""
    output = author.start(CLUB, answers=answers.encode("cp1251"))
    assert [tuple(task.values()) for task in author.json("packs/new/tasks.json")] == [
        ("t1", "select", "Все залы, по имени."),
        ("t2", "select", "сколько их"),
        ("t3", "dml", "Уберите визиты"),
        ("t4", "ddl", "Task 4"),
    ]
    assert author.read("packs/new/solutions/t2.sql").startswith("CREATE VIEW named")
    assert "line 11 does not state its task" in output
    assert "line 13 has no SQL below it" in output


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("SELECT 1", "It has no numbered answers"),
        ("-- 1\nSELECT 1;\n-- 1\nSELECT 2", "line 3: The number 1 is used twice"),
    ],
)
def test_an_answer_sheet_that_cannot_be_cut_is_refused(author, answers, message):
    assert message in author.init(
        "--from", author.write("a.sql", CLUB), "--answers", author.write("b.sql", answers), fails=True
    )


def test_a_lookup_row_may_be_found_by_its_name_and_a_missing_limit_still_fails(author):
    first_ten = "SELECT DISTINCT surname FROM members ORDER BY surname"
    author.start(
        CLUB,
        answers=f"-- 1. Courts cost 6\nUPDATE rooms SET price = 6 WHERE id IN (0, 1);\n-- 2. Ten\n{first_ten} LIMIT 10",
    )
    author.write(
        "homework/new/ann/hw.sql", f"-- 1\nUPDATE rooms SET price = 6 WHERE name LIKE 'Court%';\n-- 2\n{first_ten}"
    )
    author.packcore("approve", "new")
    author.doit()
    assert author.verdicts() == {("ann", "t1"): "passed", ("ann", "t2"): "failed"}
