import errno
import os
import stat
import sys
from datetime import UTC, datetime

import pytest

from packcore.grading.course import load_course
from packcore.grading.homework.handing_in import hand_in
from tests.courses import BIG, SHOP_DDL


@pytest.fixture
def submit(course):
    course.add_pack("shop", SHOP_DDL, {"big": BIG})
    read = load_course(course.root)
    return lambda day: hand_in(read, read.packs["shop"], "ann", "big", BIG.encode(), datetime(2027, 1, day, tzinfo=UTC))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot sync a folder")
@pytest.mark.parametrize(("earlier", "folders"), [([], 5), ([1], 2)])
def test_an_answer_and_each_new_name_on_the_way_to_it_reach_the_disk(submit, monkeypatch, earlier, folders):
    for day in earlier:
        submit(day)
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    path = submit(2)
    assert synced == [one.stat().st_ino for one in (path, *path.parents[:folders])]


def test_a_share_that_cannot_sync_a_folder_still_takes_answers(submit, monkeypatch):
    def fsync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", fsync)
    assert submit(1).read_text() == BIG
