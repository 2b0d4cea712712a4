"""Reruns, what cannot be placed, and archives that must not be trusted."""

import stat
import tarfile
import zipfile

import pytest

from packcore.exchange.submissions import archives
from tests.exchange.submissions.conftest import zipped

A, B = "SELECT 1", "SELECT 2"
NOTE = "-- Left for the teacher"
JANUARY, FEBRUARY = ("--at", "2027-01-01T00:00Z"), ("--at", "2027-02-01T00:00Z")


def test_a_dry_run_writes_no_homework(teacher):
    assert "Answers: 1 new" in teacher.run({"roy/t1.sql": A, "roy/t1.sql.bak": B}, "--dry-run")
    assert not (teacher.root / "homework").exists()


def test_a_rerun_keeps_the_teachers_edit_and_restores_what_is_gone(teacher):
    files = {"roy/t1.sql": A, "roy/t2.sql": B}
    teacher.run(files)
    teacher.write("homework/shop/roy/t1.sql", "SELECT 'mended'")
    (teacher.root / "homework/shop/roy/t2.sql").unlink()
    teacher.run(files, "--supersede")
    assert teacher.homework() == {"roy/t1.sql": "SELECT 'mended'", "roy/t2.sql": B}


def test_a_resubmission_makes_only_its_changed_answers_late(teacher):
    teacher.run({"roy/t1.sql": A, "roy/t2.sql": A}, *JANUARY)
    teacher.run({"roy/t1.sql": A, "roy/t2.sql": B}, *FEBRUARY)
    assert teacher.homework() == {
        "roy/20270101T000000Z/t1.sql": A,
        "roy/20270101T000000Z/t2.sql": A,
        "roy/20270201T000000Z/t2.sql": B,
    }


@pytest.mark.parametrize(
    ("first", "second", "versions"),
    [
        ((), (), ("19700101T000000Z", "19700101T000001Z")),
        ((), FEBRUARY, ("19700101T000000Z", "20270201T000000Z")),
        (JANUARY, (), ("20270101T000000Z", "20270101T000001Z")),
        (JANUARY, JANUARY, ("20270101T000000Z", "20270101T000001Z")),
    ],
)
def test_a_changed_answer_overwrites_nothing(teacher, first, second, versions):
    teacher.run({"roy/t1.sql": A}, *first)
    before = teacher.homework()
    assert "roy: t1.sql: Another answer is there" in teacher.run({"roy/t1.sql": B}, *second, code=1)
    assert teacher.homework() == before
    for _ in range(2):
        teacher.run({"roy/t1.sql": B}, *second, "--supersede")
        assert teacher.homework() == {f"roy/{versions[0]}/t1.sql": A, f"roy/{versions[1]}/t1.sql": B}


def test_an_unclear_file_is_kept_and_listed_until_it_is_sorted_out(teacher):
    files = {"roy/t1.sql": A, "roy/final.sql": B}
    for _ in range(2):
        assert "roy: t2: It may be in final.sql" in teacher.run(files, code=1)
    assert teacher.homework()["roy/unplaced/final.sql"] == B
    assert teacher.homework()["roy/t2.sql"].startswith(NOTE)
    (teacher.root / "homework/shop/roy/unplaced/final.sql").replace(teacher.root / "homework/shop/roy/t2.sql")
    teacher.run(files)
    assert teacher.homework() == {"roy/t1.sql": A, "roy/t2.sql": B}


def test_a_mended_source_replaces_the_note(teacher):
    teacher.run({"roy/final.sql": B}, code=1)
    teacher.run({"roy/t1.sql": A, "roy/t2.sql": B}, *JANUARY)
    assert set(teacher.homework()) == {
        "roy/20270101T000000Z/t1.sql",
        "roy/20270101T000000Z/t2.sql",
        "roy/unplaced/final.sql",
    }


@pytest.mark.parametrize("name", ["../t1.sql", "roy/../../t1.sql", "/t1.sql", "C:\\t1.sql", "roy\\..\\..\\t1.sql"])
def test_a_path_that_escapes_is_refused(teacher, name):
    assert "Its path leads out of the archive" in teacher.run({name: B, "roy/t2.sql": A}, code=1)
    assert teacher.homework() == {"roy/t2.sql": A}
    assert [path.parent.name for path in teacher.root.parent.rglob("t1.sql")] == ["solutions"]


def link_in_zip(teacher, target):
    link = zipfile.ZipInfo("roy/t1.sql")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    return {link: str(target)}


def link_in_tar(teacher, target):
    link = tarfile.TarInfo("./roy/t1.sql")
    link.type, link.linkname = tarfile.SYMTYPE, str(target)
    with tarfile.open("in.tar.gz", "w:gz") as archive:
        archive.addfile(link)
    return "in.tar.gz"


def link_in_folder(teacher, target):
    (teacher.root / "in/roy").mkdir(parents=True)
    (teacher.root / "in/roy/t1.sql").symlink_to(target)
    return "in"


@pytest.mark.parametrize("linked", [link_in_zip, link_in_tar, link_in_folder])
def test_a_link_is_not_followed(teacher, linked):
    assert "roy/t1.sql: It is a link" in teacher.run(
        linked(teacher, teacher.root / "packs/shop/solutions/t1.sql"), code=1
    )
    assert teacher.homework()["roy/t1.sql"].startswith(NOTE)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: zipped({"t1.sql": bytes(archives.MOST_OWN_BYTES + 1)}), "more than the limit of 64 MB"),
        (lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"t1.sql": A})})})}), "may nest 3 deep"),
        (lambda: zipped({"t1.sql": A})[:40], "It is a damaged archive"),
    ],
)
def test_one_students_bad_archive_stops_nobody_else_and_is_no_zero(teacher, make, message):
    assert message in teacher.run({"roy/hw.zip": make(), "lee1/t1.sql": A}, code=1)
    assert (teacher.root / "homework/shop/lee1/t1.sql").read_text() == A
    assert teacher.read("homework/shop/roy/t1.sql").startswith(NOTE)


def test_a_source_past_the_limit_or_cut_short_is_refused_whole(teacher, monkeypatch):
    assert "not a whole zip" in teacher.run(teacher.write("cut.zip", zipped({"roy/t1.sql": A})[:-30]), code=1)
    monkeypatch.setattr(archives, "MOST_BYTES", 2**20)
    assert "limit of 1 MB" in teacher.run({"roy/t1.sql": A, "lee1/t1.sql": bytes(2**20)}, code=1)
    assert teacher.homework() == {}


@pytest.mark.parametrize("encoding", ["cp866", "utf-8"])
def test_cyrillic_names_in_a_zip_that_names_no_encoding(teacher, encoding):
    name = "Иванов Пётр/Задание 2.sql".encode(encoding)
    data = zipped({"x" * len(name): B}).replace(b"x" * len(name), name)
    teacher.run(teacher.write("old.zip", data))
    assert teacher.homework() == {"ivanov/t2.sql": B}


def test_sql_that_is_nobodys_is_not_passed_over(teacher):
    files = {"Sam Roy_1_assignsubmission_file/t1.sql": A, "by email/ivanov.sql": B}
    assert "by email/ivanov.sql: Nothing says whose it is" in teacher.run(files, code=1)


def test_a_students_name_cannot_steer_the_terminal(teacher):
    metadata = 'submission_1:\n  :submitters:\n  - :name: "Eve\\e]0;title\\a"\n'
    output = teacher.run({"submission_metadata.yml": metadata, "submission_1/t1.sql": "SELECT 1"}, code=1)
    assert r"Eve\x1b]0;title\x07: No student has this name" in output


def test_a_newer_answer_joins_a_folder_whose_accents_the_file_system_has_taken_apart(teacher):
    (teacher.root / "roster.csv").unlink()
    teacher.write("homework/shop/Rene\u0301/t1.sql", A)
    teacher.run({"Ren\u00e9/t1.sql": B}, "--supersede", *JANUARY)
    assert sorted(teacher.homework().values()) == [A, B]
