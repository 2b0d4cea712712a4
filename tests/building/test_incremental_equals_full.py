"""Whatever is edited, deleted, put back, built or cleaned, the outputs are those of a build from nothing."""

import shutil
from tempfile import mkdtemp

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from tests.builds import ON_THE_BOUNDARY, STYLE, Builds, outputs
from tests.courses import BIG, COUNTS

ANSWERS = [BIG, COUNTS, BIG.replace(">=", ">"), BIG.replace("WHERE", "WHERE id <> 424242 AND"), "SELEC"]
ROWS = [ON_THE_BOUNDARY, ON_THE_BOUNDARY.replace("(1, 1,", "(424242, 1,"), "DROP TABLE orders"]
SETTINGS = [
    '[[rules]]\nchecker = "short"\nargs = { most = 70 }',
    '[[rules]]\ntasks = "shop:big"\nchecker = "short"\nname = "brief"\nweight = 2',
    '[[rules]]\nstudent_checks = "everyone"',
    "[[deadlines]]\nhard = 2027-01-15T00:00:00Z",
    "[[deadlines]]\nsoft = 2027-01-09T00:00:00Z\npenalty_percent = 5",
    '[[extensions]]\nstudent = "dee"\ndays = 9',
    '[[credit]]\nversion = "best"',
    "[[credit]]\nby_check = true",
    '[[credit]]\ntasks = "*:counts"\nby_hand = true',
    '[[overrides]]\nstudent = "bob"\ntask = "shop:big"\nscore = 1\nreason = "appeal"',
    "[packs.shop]\ndrop_lowest = 1",
]
FOLDERS = ["ann", "bob", "dee/20270110T000000Z", "dee/20270120T000000Z"]
FILES = {
    **{f"homework/shop/{folder}/{task}.sql": ANSWERS for folder in FOLDERS for task in ("big", "counts")},
    **{f"homework/shop/{folder}/big.check.sql": ROWS for folder in FOLDERS[1:]},
    "checkers/style.py": [STYLE, STYLE.replace("<=", ">"), STYLE.replace("len(", "1 / 0 + len(")],
    "roster.csv": ["student\nann\nbob", "student\nDee\nbob\nzed\nann"],
    "scoring.py": ["def task_score(attempt, default):\n  return default + len(attempt.marks)"],
}
SOURCES = ("homework", "checkers", "packs", "roster.csv", "scoring.py", "course.toml")


def test_incremental_equals_full(built, tmp_path):  # noqa: C901 - each rule of the machine counts
    """The pack has a few states, each built once here: a change of state is then a `git checkout`."""
    built.write("checkers/style.py", STYLE)
    start = shutil.copytree(built.root, tmp_path / "start")
    packs = [built.snapshot("packs")]
    built.write("packs/shop/solutions/big.sql", BIG.replace(">=", ">"))
    built.doit("report")
    packs.append(built.snapshot("packs"))
    built.write("packs/shop/tasks.json", built.json("packs/shop/tasks.json")[:1])
    built.packcore("approve", "shop")
    packs += [built.snapshot("packs"), {}]

    class Semester(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.course = Builds(shutil.copytree(start, tmp_path / mkdtemp(dir=tmp_path) / "course"))
            self.history = []

        def change(self, files):
            self.history.append(self.sources())
            self.check_out(files)

        def sources(self):
            return {name: data for name, data in self.course.snapshot().items() if name.startswith(SOURCES)}

        def check_out(self, files):
            for name in SOURCES:
                if (self.course.root / name).exists():
                    self.course.remove(name)
            for name, content in files.items():
                self.course.write(name, content)

        @rule(
            edits=st.lists(st.sampled_from([(n, c) for n, all in FILES.items() for c in all]), min_size=1, max_size=4)
        )
        def edit(self, edits):
            self.change(self.sources() | dict(edits))

        @rule(entries=st.lists(st.sampled_from(SETTINGS), unique=True))
        def configure(self, entries):
            self.change(self.sources() | {"course.toml": "\n".join(entries)})

        @rule(start=st.sampled_from([*FILES, "homework/shop/bob/", "homework/shop/dee/", "course.toml"]))
        def delete(self, start):
            self.change({name: data for name, data in self.sources().items() if not name.startswith(start)})

        @rule(pack=st.sampled_from(packs))
        def switch_pack(self, pack):
            self.change({name: data for name, data in self.sources().items() if not name.startswith("packs/")} | pack)

        @precondition(lambda self: self.history)
        @rule(steps=st.integers(1, 3))
        def revert(self, steps):
            self.change(self.history[-min(steps, len(self.history))])

        @rule()
        def clean(self):
            self.course.doit("clean")

        @rule(part=st.sampled_from(["collect", "check:shop:big", "materialize"]), forget=st.booleans())
        def run_a_part(self, part, forget):
            self.course.doit(*(["forget"] if forget else []), part, fails=None)

        @rule()
        def build(self):
            planned = self.course.plan(fails=None)
            redone = self.course.redone(fails=None)
            assert {id for id in redone if id.startswith(("result/", "solution/", "task-score/"))} <= set(planned)
            fresh = Builds.create(tmp_path / mkdtemp(dir=tmp_path))
            for name, content in self.sources().items():
                fresh.write(name, content)
            is_faulty = "To mend" in fresh.doit(fails=None)
            assert outputs(self.course) == outputs(fresh)
            self.course.doit(fails=is_faulty)
            assert hashes(fresh).items() <= hashes(self.course).items()

        def teardown(self):
            self.build()

    def hashes(course):
        unsteady = ("gradebook/", "override/", "report/")
        return {id: one.passport.hash for id, one in course.objects().items() if not id.startswith(unsteady)}

    run_state_machine_as_test(
        Semester,
        settings=settings(
            max_examples=10,
            stateful_step_count=20,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
