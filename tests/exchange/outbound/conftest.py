import json
import shutil

import pytest

from tests.builds import Builds
from tests.courses import BIG, shop_course
from tests.platforms import MOODLE, participant, rows_in, table, uploaded

ROSTER = """student,name,email
ann,Ann Lee,ann@example.org
bob,Bob Ray,bob@example.org
cy,Cy Young,cy@example.org
dee,Dee Park,dee@example.org
"""


class Term(Builds):
    """Of 3 points, ann has 3. bob and cy have handed in wrong answers, and dee nothing."""

    def worksheet(self, header=MOODLE, separator=",", encoding="utf-8-sig", more=(), **fields):
        """`fields` gives what is special in a student's row."""
        people = [line.split(",") for line in ROSTER.splitlines()[1:]]
        rows = [
            participant(number, name, email, **({"submitted": "-"} if id == "dee" else {}) | fields.get(id, {}))
            for number, (id, name, email) in enumerate(people, start=11)
        ]
        return self.write("sheet.csv", table([header, *rows, *more], separator, encoding))

    def moodle(self, *options):
        self.said = self.packcore("export", "moodle", "sheet.csv", *options)
        return uploaded(self.root / "out/export/moodle.csv")

    def exported(self, name, separator=","):
        return rows_in(self.root / "out/export" / name, separator)

    def settings(self, text, **options):
        self.write("course.toml", text)
        self.doit(**options)

    def override(self, student, task, score, reason="Appeal"):
        before = self.read("course.toml") if (self.root / "course.toml").exists() else ""
        entry = f'student = "{student}"\ntask = "shop:{task}"\nscore = {score}\nreason = {json.dumps(reason)}\n'
        self.settings(f"{before}\n[[overrides]]\n{entry}")

    def mend(self):
        """The reference becomes bob's answer, so that he gains a point and ann loses one."""
        shutil.rmtree(self.root / "packs")
        shutil.copytree(self.mended / "packs", self.root / "packs")
        self.doit()

    def mark_by_hand(self):
        """Leaves ann and bob unscored."""
        self.settings('[[credit]]\ntasks = "shop:counts"\nby_hand = true\n')


@pytest.fixture(scope="session")
def terms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    first = shop_course(Builds.create(folder / "first"))
    for task in ("big", "counts"):
        first.edit_task("shop", task, variants=[{"id": "sweep", "quotas": {"databases": 60}}])
    first.write("roster.csv", ROSTER)
    first.packcore("approve", "shop")
    first.doit()
    mended = Builds(shutil.copytree(first.root, folder / "mended"))
    mended.write("packs/shop/solutions/big.sql", BIG.replace(">=", ">"))
    mended.doit("materialize")
    return folder


@pytest.fixture
def term(terms, tmp_path):
    course = Term(shutil.copytree(terms / "first", tmp_path / "course"))
    course.mended = terms / "mended"
    course.worksheet()
    return course
