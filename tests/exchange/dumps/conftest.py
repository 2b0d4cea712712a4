import pytest
from click.testing import CliRunner

from packcore.cli.main import main
from packcore.materialize.ground import ground_of
from packcore.pack.pack import load_pack
from tests.courses import Course


class Starter(Course):
    """Runs the command in this process, which is many times quicker."""

    def init(self, *arguments, fails=False):
        done = CliRunner().invoke(main, ["init", "--pack", "new", *map(str, arguments)], catch_exceptions=False)
        assert bool(done.exit_code) == fails, done.output
        assert (self.root / "packs/new").exists() != fails
        return done.output

    def start(self, dump, *options, answers=None):
        """From the text of a dump. The pack must be valid."""
        sheet = ["--answers", self.write("answers.sql", answers)] if answers else []
        output = self.init("--from", self.write("dump.sql", dump), *sheet, *options)
        assert "Still to mend" not in output, output
        return output

    @property
    def domain(self):
        return self.json("packs/new/domain.json")

    @property
    def rows(self):
        """As the engine reads them back from the pack."""
        return ground_of(load_pack(self.root / "packs/new")).authored["sample"]


@pytest.fixture
def author(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Starter(tmp_path)
