"""Real doit in this process, whose workers stay warm: a build costs milliseconds, so a test can afford many."""

import io
import json
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout

from click.testing import CliRunner
from doit import Globals
from doit.cmd_base import ModuleTaskLoader
from doit.doit_cmd import DoitMain

from packcore import dodo
from packcore.cli.main import main
from packcore.depot.passport import Kind
from packcore.depot.store import open_depot
from tests.courses import Course

OUTPUTS = ("out/grades.csv", "out/notes.txt")
STYLE = """
from packcore.grading.checker import Answer, Rating

def short(answer: Answer, most: int = 1000) -> Rating:
    return Rating(len(answer.text) <= most, f"Over {most} characters.")
"""
ON_THE_BOUNDARY = "INSERT INTO customers VALUES (1, 'Al', NULL); INSERT INTO orders VALUES (1, 1, 100, NULL);"


class Builds(Course):
    def _run(self, module, arguments, fails=False, stdin=None, env=None):
        with chdir(self.root):
            code, output = _doit(arguments) if module == "doit" else _packcore(arguments)
        assert "Traceback" not in output, output
        assert fails is None or bool(code) == fails, output
        return output

    def objects(self):
        with open_depot(self.root) as depot:
            kinds = (kind for kind in Kind if not kind.is_bookkeeping)
            return {id: stored for kind in kinds for id, stored in depot.under(kind).items()}

    def redone(self, *arguments, **options):
        """Run doit. Returns the results that it worked out anew, and the other objects that changed."""
        before = self.objects()
        self.doit(*arguments, **options)
        return {id for id, stored in self.objects().items() if id not in before or _state(stored) != _state(before[id])}

    def cleaned(self, *arguments):
        lines = self.doit("clean", *arguments).splitlines()
        return {line.split()[-1] for line in lines if line.startswith(("Removed ", "Would ")) and "/" in line}

    def plan(self, **options):
        lines = self.packcore("plan", "--json", **options).splitlines()
        return {one["id"]: one for one in (json.loads(line) for line in lines if line.startswith("{"))}

    def remove(self, name):
        path = self.root / name
        shutil.rmtree(path) if path.is_dir() else path.unlink()

    def score(self, student, task):
        return self.results()[student, task]["score"]

    def message(self, student, task):
        return self.results()[student, task]["message"]


def outputs(course):
    """All that a build writes to out/, less `checked_at`."""
    lines = [json.loads(line) | {"checked_at": None} for line in course.read("out/results.jsonl").splitlines()]
    return lines, *map(course.read, OUTPUTS)


def of_kind(kind, ids):
    return {id.partition("/")[2] for id in ids if id.startswith(f"{kind}/")}


def _state(stored):
    return stored.made_at if stored.passport.kind == Kind.CHECK_RESULT else stored.passport.timestamp


def _doit(arguments):
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output):
        config = {"run": {"outfile": output}}
        try:
            code = DoitMain(ModuleTaskLoader(dodo), (), config).run(list(arguments))
        except SystemExit as exit:
            code = 1
            print(exit.code)
        finally:
            Globals.dep_manager.close()  # as the end of a process would
    return code, output.getvalue()


def _packcore(arguments):
    done = CliRunner().invoke(main, arguments, catch_exceptions=False)
    return done.exit_code, done.output
