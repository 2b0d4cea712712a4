"""Each secret has a canary, which the teacher's report shows and nothing that a student gets does."""

import html
import zipfile

import pytest

from tests.builds import Builds
from tests.platforms import MOODLE, participant, table

DDL = "CREATE TABLE notes (id INTEGER PRIMARY KEY, body VARCHAR(40) NOT NULL)"
CHECKERS = """
from packcore.grading.checker import Answer, Rating

def canary_checker(answer: Answer) -> Rating:
    return Rating("sly" not in answer.text, "CANARY-SEALED-CHECKER")

def terse(answer: Answer) -> Rating:
    return Rating("*" not in answer.text, "Name your columns.")
"""
SETTINGS = """
[[rules]]
tasks = "diary:short"
checker = "canary_checker"
section = "sealed"

[[rules]]
tasks = "diary:short"
checker = "terse"
weight = 0

[[overrides]]
student = "appealed"
task = "diary:short"
score = 0.5
reason = "CANARY-REASON"
"""
RIGHT = "SELECT id, body FROM notes WHERE id < 50"
ANSWERS = {
    "right": "SELECT * FROM notes WHERE id < 50 -- </pre><script>alert(1)</script>",
    "open": "SELECT id, body FROM notes WHERE id < 2",
    "hidden": "SELECT * FROM notes",
    "prying": "SELECT id, CASE WHEN id > 10 THEN CAST(CAST(body AS INTEGER) AS TEXT) ELSE body END FROM notes",
    "sly": RIGHT + " -- sly",
    "typo": "SELECT id, bdy FROM notes",
    "appealed": "SELECT id, body FROM notes WHERE id < 99",
}
CANARIES = ("CANARY-ROW", "CANARY-REFERENCE", "CANARY-SEALED-CHECKER", "CANARY-REASON")


@pytest.fixture(scope="module")
def diary(tmp_path_factory):
    course = Builds.create(tmp_path_factory.mktemp("feedback") / "course")
    references = {"short": RIGHT + " -- CANARY-REFERENCE", "purge": "DELETE FROM notes WHERE id = 1"}
    tasks = {"short": {"data": "author"}, "purge": {"data": "author", "kind": "dml", "state_tables": ["notes"]}}
    course.add_pack("diary", DDL, references, tasks)
    course.write("packs/diary/data/sample.sql", "INSERT INTO notes VALUES (1, 'first'), (2, '<b>second</b>');")
    course.write("packs/diary/data/canary-data.sql", "INSERT INTO notes VALUES (1, 'x'), (77, 'CANARY-ROW');")
    course.write("packs/diary/solutions/short.wrong-canary-label.sql", "-- hint: CANARY-HINT\n" + ANSWERS["hidden"])
    course.write("checkers/own.py", CHECKERS)
    course.write("course.toml", SETTINGS)
    for student, text in ANSWERS.items():
        course.write(f"homework/diary/{student}/short.sql", text)
    course.write("homework/diary/open/purge.sql", "DELETE FROM notes")
    course.write("homework/diary/hidden/purge.sql", "DELETE FROM notes WHERE id <> 2")
    course.packcore("approve", "diary")
    course.doit()
    course.write("sheet.csv", table([MOODLE, *(participant(n, name, f"{n}@x.org") for n, name in enumerate(ANSWERS))]))
    for arguments in ("export feedback", "export gradescope", "export moodle sheet.csv --feedback-files", "publish"):
        course.packcore(*arguments.split())
    return course


def page(diary, student):
    return html.unescape(diary.read(f"out/export/feedback/{student}.html"))


def test_nothing_sealed_reaches_a_student(diary):
    files = diary.snapshot("out/export")
    with zipfile.ZipFile(diary.root / "out/export/moodle-feedback.zip") as archive:
        files |= {name: archive.read(name) for name in archive.namelist()}
    assert len(files) > 3 * len(ANSWERS)
    made = [diary.json(f"packs/diary/materializations/{task}.json") for task in ("short", "purge")]
    checks = [check["name"] for one in made for check in one["checks"] if check["section"] == "sealed"]
    assert checks
    for name, data in files.items():
        assert b"canary" not in data.lower(), name
        assert not [check for check in checks if check.encode() in data], name


def test_the_canaries_are_alive(diary):
    report = b"".join(diary.snapshot("out/site").values()).decode()
    assert [canary for canary in (*CANARIES, "CANARY-HINT", "canary-data") if canary not in report] == []
    assert "CANARY-ROW" in diary.message("prying", "short")


def test_a_student_sees_what_the_sample_shows(diary):
    assert "1 row missing" in page(diary, "open")
    assert "Expected on the sample: notes" in page(diary, "open")
    assert page(diary, "hidden").count("fails a hidden check") == 2
    assert "fails a hidden check" in page(diary, "sly")
    assert "bdy" in diary.json("out/export/gradescope/typo/results.json")["tests"][0]["output"]
    assert "Advice: Name your columns." in page(diary, "right")
    assert "Your teacher set this score." in page(diary, "appealed")
    assert ANSWERS["open"] not in page(diary, "typo")


def test_answers_and_rows_stay_text(diary):
    pages = b"".join((diary.snapshot("out/export/feedback") | diary.snapshot("out/site")).values())
    assert b"&lt;script&gt;alert" in pages
    assert b"&lt;b&gt;second" in pages
    assert b"<script>alert" not in pages
    assert b"<b>second" not in pages


def test_lateness_and_a_missing_score_are_explained(term):
    term.write("homework/shop/dee/20270202T120000Z/big.sql", term.read("homework/shop/ann/big.sql"))
    late = 'timezone = "UTC"\n[[deadlines]]\nsoft = 2027-01-31\npenalty_percent = 10\n'
    term.settings(late + '[[credit]]\ntasks = "shop:counts"\nby_hand = true\n')
    term.packcore("export", "feedback")
    assert "Late: 20% off." in page(term, "dee")
    assert "Total: – / 3" in page(term, "ann")
    assert "has yet to mark it" in page(term, "ann")


def test_a_file_that_could_not_be_sorted_is_no_zero_and_its_note_is_the_teachers(term):
    term.write("homework/shop/dee/scan.docx", b"PK\x03\x04\x00")
    term.doit()
    assert "Dee Park" not in term.moodle()
    term.packcore("export", "feedback")
    assert "has yet to mark it" in page(term, "dee")
    assert "Your answer" not in page(term, "dee")


def test_feedback_is_in_the_packs_language_and_any_id_names_a_file_inside_the_folder(term):
    term.edit_task("shop", "big", statement="Выведите крупные заказы, начиная с самого дорогого.")
    term.write("roster.csv", term.read("roster.csv") + "..\\up,,\n")
    term.packcore("approve", "shop")
    term.doit()
    term.packcore("export", "feedback")
    assert "Верно." in page(term, "ann")
    assert "Ответ не сдан" in page(term, "%2E.%5Cup")
