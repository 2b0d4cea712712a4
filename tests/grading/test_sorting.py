"""Which task each of a student's files answers."""

import pytest

from packcore.engine.as_typed import as_sql, is_unclear
from packcore.files import decode
from packcore.grading.homework.sorting import Sorter
from packcore.pack.pack import load_pack
from packcore.verdict import Rejected, Verdict
from tests.courses import SHOP_DDL, Course

A, B, C = "SELECT 1", "SELECT 2", "DELETE FROM orders"
UNCLEAR = "?"


@pytest.fixture(scope="module")
def sorter(tmp_path_factory):
    course = Course.create(tmp_path_factory.mktemp("sorting"))
    more = {"t2": {"title": "Big orders"}, "t3": {"kind": "dml", "state_tables": ["orders"]}}
    course.add_pack("shop", SHOP_DDL, {"t1": A, "t2": B, "t3": C}, more, dialect="postgres")
    return Sorter(load_pack(course.root / "packs/shop"))


def answers(result):
    return {task: UNCLEAR if is_unclear(sql) else decode(sql).strip("; \n") for task, sql in result.answers.items()}


def sort(sorter, files):
    return answers(sorter.sort({name: text.encode() for name, text in files.items()}))


@pytest.mark.parametrize(
    "name",
    [
        *("T2.SQL", "task 2.sql.txt", "Задание 2.sql", "задача №2.txt", "02.sql", "q2", "т2.sql", "t2 (1).sql"),
        *("Ivanov_task2.sql", "big_orders.sql", "t2 - копия.sql", "hw/task 2/answer.sql", "t2.sql.sql"),
    ],
)
def test_a_file_is_known_by_any_usual_name(sorter, name):
    assert sort(sorter, {name: B}) == {"t2": B}


@pytest.mark.parametrize(
    "marker",
    [
        *("-- {}", "--{}.", "-- {}) Find them", "-- Task {}", "/* Задание {} */", "-- t{}", "-- ===== Q{} ====="),
        *("/*\n * Exercise {}: all\n */", "-- №{}", "Task {}", "{}.", "# {}", "-- {} задание", "-- t{}.sql"),
    ],
)
@pytest.mark.parametrize("end", [";", ""])
def test_one_file_is_cut_at_its_markers(sorter, marker, end):
    text = "-- Anna Lee, group 7\n" + "".join(f"{marker.format(n)}\n{sql}{end}\n" for n, sql in enumerate((A, B, C), 1))
    assert sort(sorter, {"homework.sql": text}) == {"t1": A, "t2": B, "t3": C}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_markers_are_found_in_any_encoding(sorter, encoding):
    text = f"-- Задание 1\r\n{A};\r\n-- Задание 2\r\n{B};\r\n"
    assert answers(sorter.sort({"дз.sql": text.encode(encoding)})) == {"t1": A, "t2": B}


def test_another_code_page_matters_only_outside_comments(sorter):
    files = {"t1.sql": "SELECT 'Köln'", "t2.sql": f"{B} -- Köln"}
    found = answers(sorter.sort({name: text.encode("cp1252") for name, text in files.items()}))
    assert (found["t1"], found["t2"][: len(B)]) == (UNCLEAR, B)


STEPS = "WITH a AS (\n-- 1. all\nSELECT 1)\n-- 2. then\nSELECT * FROM a"
CASES = {
    "a skipped task": ({"hw.sql": f"-- 1\n-- no idea\n-- 2\n{B}"}, {"t2": B}),
    "an old attempt": (
        {"hw.sql": f"-- Task 1\n-- SELECT 0;\n{A};\n/* SELECT 9; */\n-- Task 2\n{B}"},
        {"t1": A, "t2": B},
    ),
    "a marker in a string": ({"hw.sql": "-- Task 1\nSELECT '\n-- Task 2\n'"}, {"t1": "SELECT '\n-- Task 2\n'"}),
    "an open quote harms one answer": ({"a.sql": f"-- 1\nSELECT 'a;\n-- 2\n{B}"}, {"t1": "SELECT 'a", "t2": B}),
    "numbered steps": ({"t1.sql": STEPS}, {"t1": STEPS}),
    "numbered steps on a sheet": ({"a.sql": f"-- Task 1\n{STEPS};\n-- Task 3\n{C}"}, {"t1": STEPS, "t3": C}),
    "no semicolon after a bracket": (
        {"a.sql": f"-- 1\n{A} UNION ({A})\n-- 2\nCREATE TABLE t (a INT)\n-- 3\n{C}"},
        {"t1": f"{A} UNION ({A})", "t2": "CREATE TABLE t (a INT)", "t3": C},
    ),
    "an open bracket harms one answer": ({"a.sql": f"-- 1\nSELECT (1\n-- 2\n{B}"}, {"t1": "SELECT (1", "t2": B}),
    "a query in brackets": (
        {"a.sql": f"-- 1\nWITH a AS ({A}) ({A})\n-- 2\n{B}"},
        {"t1": f"WITH a AS ({A}) ({A})", "t2": B},
    ),
    "all in the first file": ({"t1.sql": f"-- Task 1\n{A}\n-- Task 2\n{B}"}, {"t1": A, "t2": B}),
    "a view of an earlier answer": (
        {"a.sql": f"-- 1\nCREATE VIEW v AS {A};\nSELECT * FROM v;\n-- 2\nSELECT 2 FROM v"},
        {"t1": f"CREATE VIEW v AS {A};\nSELECT * FROM v", "t2": f"CREATE VIEW v AS {A};\nSELECT 2 FROM v"},
    ),
    "a preamble": ({"a.sql": f"\\c shop\nSET search_path = x;\n-- 1\n{A};\n-- 3\n{C}"}, {"t1": A, "t3": C}),
    "the same answer twice": ({"t1.sql": A, "t1 (1).sql": f"{A};"}, {"t1": A}),
    "an empty template beside the answer": ({"t1.sql": "-- here", "task1.txt": A}, {"t1": A}),
    "a task that the pack lacks": ({"t9.sql": A}, {}),
    "notes": ({"t1.sql": A, "note.txt": "Sorry, late", "README.md": "", "t1.sql.bak": B}, {"t1": A}),
    "notes with SQL": ({"t1.sql": A, "notes.sql": f"{B};\n{C}", "my notes.pdf": "", "old/": ""}, {"t1": A}),
    "answers marked in notes": ({"notes.sql": f"-- Task 1\n{A};\n-- Task 2\n{B}"}, {"t1": A, "t2": B}),
    "an old copy beside the answer": ({"t1.sql": A, "t1_old.sql": B}, {"t1": A}),
    "an old copy alone": ({"t1_old.sql": A}, {"t1": A}),
    "SQL about other tables": ({"t1.sql": A, "x.sql": "DELETE FROM customers"}, {"t1": A}),
    "SQL about a task's table": ({"t1.sql": A, "x.sql": 'DELETE FROM "orders"'}, {"t1": A, "t3": UNCLEAR}),
    "two answers": ({"t1.sql": A, "task 1.sql": B}, {"t1": UNCLEAR}),
    "a marker twice": ({"a.sql": f"-- Task 1\n{A};\n-- Task 1\n{B};"}, {"t1": UNCLEAR, "t2": UNCLEAR}),
    "no name and no marker": ({"t1.sql": A, "final.sql": B}, {"t1": A, "t2": UNCLEAR}),
    "a part of a number": ({"t2b.sql": B}, {"t1": UNCLEAR, "t2": UNCLEAR}),
    "a forgotten marker": ({"a.sql": f"{A};\n-- Task 2\n{B};"}, {"t1": UNCLEAR, "t2": B}),
    "a mistyped ending": ({"t2.slq": B}, {"t2": UNCLEAR}),
    "Markdown": ({"t1.sql": A, "t3.sql": C, "answers.md": B}, {"t1": A, "t2": UNCLEAR, "t3": C}),
    "endless markers": ({"a.sql": "-- Task 1\nDELETE FROM orders;\n" * 400}, {"t3": UNCLEAR}),
    "a document": ({"t2.docx": ""}, {"t2": UNCLEAR}),
}


@pytest.mark.parametrize("case", CASES)
def test_what_could_be_read_two_ways_is_left_for_the_teacher(sorter, case):
    files, expected = CASES[case]
    assert sort(sorter, files) == expected


@pytest.mark.parametrize("stray", ["notes.sql", "other.sql"])
def test_a_stray_does_not_rival_the_answer_to_an_only_task(tmp_path, stray):
    Course.create(tmp_path).add_pack("shop", SHOP_DDL, {"t1": A})
    assert sort(Sorter(load_pack(tmp_path / "packs/shop")), {"t1.sql": A, stray: B}) == {"t1": A}


def test_notes_may_be_the_answer_where_a_task_is_about_notes(tmp_path):
    Course.create(tmp_path).add_pack("shop", SHOP_DDL, {"long-notes": A, "big": B})
    found = sort(Sorter(load_pack(tmp_path / "packs/shop")), {"big.sql": B, "notes.sql": A})
    assert found == {"big": B, "long-notes": UNCLEAR}


def test_a_later_version_that_cannot_be_told_does_not_leave_the_earlier_one_counting(sorter):
    versions = {"20270101T000000Z": {"t1.sql": b"SELECT 0"}, "20270102T000000Z": {"fixed.sql": b"SELECT 1"}}
    assert answers(sorter.sort_versions(versions)["20270102T000000Z"])["t1"] == UNCLEAR


@pytest.mark.parametrize(
    ("dialect", "typed"),
    [
        ("postgres", "\\c shop\n\\timing on\nSELECT 'a\\b' AS x \\g"),
        ("postgres", "\\echo it's mine\nSELECT 'a\\b' AS x;"),
        ("postgres", "shop=# SELECT 'a\\b'\nshop-# AS x;\n x \n---\n a\\b\n(1 row)\n\nshop=# \\q"),
        ("sqlite", ".headers on\n.mode column\nSELECT 'a\\b' AS x;"),
        ("mysql", "mysql> SELECT 'a\\b'\n    -> AS x\\G\n1 row in set"),
        ("duckdb", "```sql\nSELECT\u00a0'a\\b' AS x;\n```\n\x1a"),
    ],
)
def test_what_a_client_would_not_send_is_dropped(dialect, typed):
    assert as_sql(typed, dialect).replace(";", " ").split() == ["SELECT", "'a\\b'", "AS", "x"]


def test_a_curly_quote_is_named_unless_it_is_text():
    harmless = "SELECT 'O’Neil «x»' -- it’s fine"
    assert as_sql(harmless, "postgres") == harmless
    with pytest.raises(Rejected, match=r"Line 2 has the curly quote ‘ \(U\+2018, left single quotation mark") as caught:
        as_sql("SELECT 1\nWHERE city = ‘Oslo’", "postgres")
    assert caught.value.verdict == Verdict.ERROR


@pytest.mark.parametrize("text", ["\\i answer.sql", "{\\rtf1 SELECT 1}"])
def test_an_answer_that_is_elsewhere_is_not_a_zero(text):
    with pytest.raises(Rejected) as caught:
        as_sql(text, "postgres")
    assert caught.value.verdict == Verdict.UNSUPPORTED
