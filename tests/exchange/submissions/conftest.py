import io
import zipfile

import pytest
from click.testing import CliRunner

from packcore.cli.main import main
from tests.courses import BIG, COUNTS, SHOP_DDL, Course

ROSTER = """student,name,email,github
ivanov,Иванов Пётр,ivanov@example.org,petr-i
lee1,Anna Lee,lee1@example.org,
lee2,Anna Lee,lee2@example.org,
roy,Sam Roy,roy@example.org,sam-roy
"""


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Importer(Course):
    """Runs the command in this process, which is many times quicker."""

    def run(self, source, *options, code=0):
        """`source` is a path, or the files of a zip."""
        path = self.write("in.zip", zipped(source)) if isinstance(source, dict) else source
        done = CliRunner().invoke(main, ["import", "shop", str(path), *options], catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done.output

    def homework(self):
        found = {name.removeprefix("homework/shop/"): data for name, data in self.snapshot("homework").items()}
        return {name: data.decode().strip() for name, data in found.items() if not name.endswith(".imported")}


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    course = Importer.create(tmp_path / "course")
    course.add_pack("shop", SHOP_DDL, {"t1": BIG, "t2": COUNTS})
    course.write("roster.csv", ROSTER)
    monkeypatch.chdir(course.root)
    return course
