"""Each platform's layout, and its times."""

import os
import re
import shutil
import subprocess

import pytest

from tests.exchange.submissions.conftest import zipped

A, B = "SELECT 1", "SELECT 2"
WORKSHEET = """Identifier,Full name,Email address,Grade,Last modified (submission),Last modified (grade)
Participant 7,Anna Lee,lee2@example.org,,"Sunday, 31 January 2027, 11:59 PM",-
Participant 8,Anna Lee,lee1@example.org,,-,-
Participant 9,Пётр Иванов,ivanov@example.org,,"Monday, 1 February 2027, 9:05 AM",-
"""
IN_BERLIN = ("--worksheet", "sheet.csv", "--timezone", "Europe/Berlin")


@pytest.mark.parametrize("joint", ["_file/", "_file_/", "_file_"])
def test_moodle_is_read_in_each_of_its_layouts(teacher, joint):
    output = teacher.run({f"Пётр Иванов_9_assignsubmission{joint}Задание 2.sql": B})
    assert teacher.homework() == {"ivanov/t2.sql": B}
    assert "No time is known for 1 submission" in output


def test_the_worksheet_tells_namesakes_apart_and_dates_what_came_without_it(teacher):
    files = {"Anna Lee_7_assignsubmission_file/t1.sql": A, "Пётр Иванов_9_assignsubmission_file/t1.sql": B}
    assert "Anna Lee (Participant 7): Several students have this name: lee1, lee2" in teacher.run(files, code=1)
    teacher.write("sheet.csv", WORKSHEET)
    assert "1 new, 1 given a time" in teacher.run(files, *IN_BERLIN)
    assert teacher.homework() == {"lee2/20270131T225900Z/t1.sql": A, "ivanov/20270201T080500Z/t1.sql": B}


@pytest.mark.parametrize(
    ("header", "participant", "time"),
    [
        (
            "Идентификатор;Полное имя;Почта;Изменение (ответ);Изменение (оценка)",
            "Участник7",
            "воскресенье, 31 января 2027, 23:59",
        ),
        (
            "ID;Name;Mail;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)",
            "Teilnehmer/in7",
            "Sonntag, 31. Januar 2027, 23:59",
        ),
        (
            "Identifiant;Nom;Courriel;Modification (travail);Modification (note)",
            "Participant7",
            "dimanche 31 janvier 2027, 23:59",
        ),
        ("Identifier;Full name;Email;Last modified (submission);Grade", "Participant 7", "31.01.2027 23:59"),
    ],
)
def test_a_worksheet_may_be_in_any_language(teacher, header, participant, time):
    teacher.write("sheet.csv", f"{header}\n{participant};Anna Lee;lee2@example.org;{time};-\n")
    teacher.run({"Participant_7_assignsubmission_file/t1.sql": A}, *IN_BERLIN)
    assert teacher.homework() == {"lee2/20270131T225900Z/t1.sql": A}


@pytest.mark.parametrize(
    ("worksheet", "options", "message"),
    [
        (WORKSHEET, IN_BERLIN[:2], "Its times have no zone"),
        (WORKSHEET.replace("Monday, 1 February 2027,", "1/2/2027"), IN_BERLIN, "line 4: .* day or the month first"),
        (
            WORKSHEET.replace("Participant 9", "Participant 19").replace("Participant 8", "Participant 9"),
            IN_BERLIN,
            "lists nobody",
        ),
    ],
)
def test_a_worksheet_that_would_give_a_wrong_time_or_student_is_refused(teacher, worksheet, options, message):
    teacher.write("sheet.csv", worksheet)
    output = teacher.run({"Пётр Иванов_9_assignsubmission_file/t1.sql": A}, *options, code=1)
    assert re.search(message, output)
    assert teacher.homework() == {}


def test_a_team_and_its_online_text_reach_every_member(teacher):
    rows = ["Participant 1,Sam Roy,Team A", "Participant 2,Пётр Иванов,Team A", "Participant 3,Anna Lee,Team B"]
    teacher.write("sheet.csv", "\n".join(["Identifier,Full name,Group", *rows]))
    page = "<html><body><p>-- 1</p><p>SELECT&nbsp;1</p><p>-- 2<br>SELECT 2</p></body></html>"
    teacher.run({"Team A_3_assignsubmission_onlinetext/onlinetext.html": page}, *IN_BERLIN)
    assert teacher.homework() == {"roy/t1.sql": A, "roy/t2.sql": B, "ivanov/t1.sql": A, "ivanov/t2.sql": B}


def test_without_a_roster_folders_are_named_for_the_people(teacher):
    (teacher.root / "roster.csv").unlink()
    names = ("Anna Lee_7", "Anna Lee_8", "Sam Roy_9")
    teacher.run({f"{name}_assignsubmission_file/t1.sql": A for name in names})
    assert set(teacher.homework()) == {
        f"{one}/t1.sql" for one in ("Anna Lee (Participant 7)", "Anna Lee (Participant 8)", "Sam Roy")
    }


def test_canvas_with_its_gradebook_second_uploads_and_late_marks(teacher):
    teacher.write("sheet.csv", 'Student,ID,SIS Login ID\nPoints Possible,,\n"Lee, Anna",51,lee1@example.org\n')
    files = {
        "leeanna_51_900_t1-2.sql": A,
        "leeanna_51_901_task-2.sql": B,
        "roysam_LATE_52_902_hw_1_2.zip": zipped({"hw/t1.sql": A}),
        "ивановпётр_53_text.html": "<title>HW: 2</title><h1>HW: 2</h1><div><p>-- Task 2</p><pre>SELECT 2</pre></div>",
    }
    assert "Canvas marks these as late, but not how late: roysam (52)" in teacher.run(files, "--worksheet", "sheet.csv")
    teacher.run(files, "--worksheet", "sheet.csv", "--late-at", "2027-02-01T12:00+01:00")
    assert teacher.homework() == {
        "lee1/t1.sql": A,
        "lee1/t2.sql": B,
        "roy/20270201T110000Z/t1.sql": A,
        "ivanov/t2.sql": B,
    }


def test_gradescope_with_a_group_and_a_submission_of_nobodys(teacher):
    metadata = """---
submission_1:
  :submitters:
  - {":name": A. Lee, ":sid": '007', ":email": lee1@example.org}
  - :name: Sam Roy
    :sid:
  :created_at: 2027-01-31 15:59:30.123456000 -08:00
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    score: 0.0
...
submission_2:
  :submitters: []
"""
    files = {"submission_metadata.yml": metadata, "submission_1/t1.sql": A, "submission_2/t1.sql": B}
    output = teacher.run({f"assignment_5_export/{name}": text for name, text in files.items()}, code=1)
    assert "submission_2: The metadata names no submitter" in output
    assert teacher.homework() == {"lee1/20270131T235930Z/t1.sql": A, "roy/20270131T235930Z/t1.sql": A}


@pytest.mark.parametrize(
    ("files", "placed"),
    [
        ({"roy/T1.SQL": A}, {"roy/t1.sql": A}),
        ({"class/hw 1/Sam Roy/sql/1.txt": A, "class/hw 1/lee1/t2.sql": B}, {"roy/t1.sql": A, "lee1/t2.sql": B}),
        ({"roy.zip": zipped({"hw.zip": zipped({"t1.sql": A})})}, {"roy/t1.sql": A}),
        ({"Иванов Петр.sql": f"-- 1\n{A}\n-- 2\n{B}"}, {"ivanov/t1.sql": A, "ivanov/t2.sql": B}),
        ({"roy_task1.sql": A, "t2 lee1.sql": B}, {"roy/t1.sql": A, "lee1/t2.sql": B}),
        ({"roy/20270131T235900Z/t1.sql": A}, {"roy/20270131T235900Z/t1.sql": A}),
        ({"roy/t1.check.sql": B, "__MACOSX/roy/._t1.sql": "x", "roy/.DS_Store": "x"}, {"roy/t1.check.sql": B}),
    ],
)
@pytest.mark.parametrize("is_zipped", [True, False])
def test_plain_folders(teacher, files, placed, is_zipped):
    for name, content in files.items():
        teacher.write(f"in/{name}", content)
    teacher.run(files if is_zipped else "in")
    assert teacher.homework() == placed


def commit(teacher, login, time, files):
    for name, text in files.items():
        teacher.write(f"hw-1-submissions/hw-1-{login}/{name}", text)
    git = ["git", "-C", f"hw-1-submissions/hw-1-{login}", "-c", "user.name=s", "-c", "user.email=s@example.org"]
    environment = os.environ | {"GIT_COMMITTER_DATE": f"2027-01-{time}:00:00Z", "GIT_CONFIG_GLOBAL": os.devnull}
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Work"]):
        subprocess.run([*git, *arguments], env=environment, check=True, capture_output=True)


@pytest.fixture
def classroom(teacher):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    for login in ("sam-roy", "petr-i"):
        commit(teacher, login, "01T10", {"t1.sql": "-- here", "README.md": "Do it", "tasks.pdf": "%PDF-"})
    commit(teacher, "sam-roy", "02T10", {"t1.sql": B})
    commit(teacher, "sam-roy", "03T10", {"README.md": "Done", "scratch.sql": "SELECT 3"})
    commit(teacher, "sam-roy", "04T10", {"Задание 2.sql": B})
    commit(teacher, "sam-roy", "01T12", {"t1.sql": A})
    return teacher


def test_each_commit_that_changes_an_answer_is_a_version_and_none_precedes_its_parent(classroom):
    output = classroom.run("hw-1-submissions")
    assert "a student can set any commit time" in output
    assert "ivanov: No answer is among their files" in output
    versions = {"roy/20270102T100000Z/t1.sql": B, "roy/20270104T100000Z/t2.sql": B, "roy/20270104T100001Z/t1.sql": A}
    assert classroom.homework() == versions
    assert "Answers: 3 already there" in classroom.run("hw-1-submissions")


def test_the_teachers_own_time_replaces_the_commits(classroom):
    classroom.write("sheet.csv", "github_username,roster_identifier,student_repository_name\nx,lee1,hw-1-sam-roy\n")
    classroom.run("hw-1-submissions", "--at", "2027-02-01T00:00Z", "--worksheet", "sheet.csv")
    assert classroom.homework() == {"lee1/20270201T000000Z/t1.sql": A, "lee1/20270201T000000Z/t2.sql": B}
