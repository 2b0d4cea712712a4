"""What a build costs beside its SQL: starting up, finding that nothing changed, and growing with the class."""

import compileall
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import packcore
from tools.speed.measure import Cost, Ratio, cost, doit

TASKS = 40
_SPELLINGS = 25
"""Of each task's answer. Identical answers are judged once, so a larger class adds bookkeeping and no SQL."""
_SAMPLE_COURSE = ("dodo.py", "course.toml", "roster.csv", "checkers", "packs", "homework")
_DDL = "CREATE TABLE orders (id INTEGER PRIMARY KEY, total INTEGER NOT NULL);"
_BARE_DODO = "def task_nothing():\n    return {'actions': None}\n"
_PLAIN_DODO = """
from pathlib import Path

def task_check():
    for path in Path("homework").glob("*/*/*.sql"):
        yield {"name": str(path), "file_dep": [path], "actions": [lambda: None]}
"""


def ratios(students: int = 1000) -> list[Ratio]:
    """Times are by the clock, each the least of a few runs. The larger class has ten times these students."""
    compileall.compile_dir(Path(packcore.__file__).parent, quiet=1)  # as an installation does
    with tempfile.TemporaryDirectory() as scratch:
        return [*start_up(Path(scratch)), *growth(Path(scratch), students)]


def start_up(scratch: Path) -> Iterator[Ratio]:
    bare, sample = scratch / "bare", scratch / "sample"
    _write(bare / "dodo.py", _BARE_DODO)
    sample.mkdir()
    for source in (Path(__file__).parents[2] / name for name in _SAMPLE_COURSE):
        (shutil.copytree if source.is_dir() else shutil.copy)(source, sample / source.name)
    doit(sample)
    floor = _best(lambda: doit(bare, "list"), runs=9).wall
    commands = {"doit list": ("doit", "list"), "packcore --help": ("packcore", "--help"), "a no-op": ("doit",)}
    for name, command in commands.items():
        taken = _best(lambda command=command: cost(sample, *command), runs=9).wall
        yield Ratio(f"{name} on the sample course, to a bare doit list (s)", taken, floor, most=3)


def growth(scratch: Path, students: int) -> Iterator[Ratio]:
    course = write_course(scratch / "course")
    enrol(course, students)
    plain, usual = _plain_no_op(course), _costs(course, students)
    enrol(course, 10 * students)
    large = _costs(course, 10 * students)
    yield Ratio("plain doit with a task an answer, to our no-op (s)", plain.wall, usual["a no-op"].wall, least=4)
    yield Ratio("one edit, to the no-op (s)", usual["one edit"].wall, usual["a no-op"].wall, most=2)
    for name in usual:
        yield Ratio(
            f"{name}: {10 * students:,} students, to {students:,} (s)", large[name].wall, usual[name].wall, most=11
        )
    yield Ratio("the most memory held, to 1 GB (MB)", max(one.megabytes for one in large.values()), 1024, most=1)


def write_course(course: Path) -> Path:
    """One pack, approved and materialized."""
    pack, tasks = course / "packs" / "shop", [f"t{number}" for number in range(TASKS)]
    _write(course / "dodo.py", "from packcore.dodo import *\n")
    _write(pack / "domain.json", json.dumps({"description": "Orders.", "ddl": _DDL}))
    _write(pack / "tasks.json", json.dumps([{"id": task, "kind": "select", "statement": task} for task in tasks]))
    for number, task in enumerate(tasks):
        _write(pack / "solutions" / f"{task}.sql", _answer(number, spelling=1))
    cost(course, "packcore", "approve", "shop")
    doit(course)
    return course


def enrol(course: Path, students: int) -> None:
    for student in range(students):
        for task in range(TASKS):
            _write(_path(course, student, task), _answer(task, (student + task) % _SPELLINGS))


def _costs(course: Path, students: int) -> dict[str, Cost]:
    edits = count(_SPELLINGS)

    def edit() -> Cost:
        _write(_path(course, students // 2, task=0), _answer(0, next(edits)))
        return doit(course)

    doit(course, "clean", "generated")
    costs = {"a cold build": doit(course), "a no-op": _best(lambda: doit(course)), "one edit": _best(edit)}
    costs["explain"] = cost(course, "packcore", "explain", "shop", "--json")
    shutil.rmtree(_path(course, student=1, task=0).parent)
    return costs | {"clean": doit(course, "clean")}


def _plain_no_op(course: Path) -> Cost:
    """With the quicker of doit's two usual stores."""
    _write(course / "plain.py", _PLAIN_DODO)
    costs = []
    for backend in ("json", "sqlite3"):
        arguments = "-f", "plain.py", "--backend", backend, "--db-file", f".plain.{backend}", "--reporter", "zero"
        doit(course, *arguments)
        costs.append(_best(lambda arguments=arguments: doit(course, *arguments)))
    return min(costs)


def _answer(task: int, spelling: int) -> str:
    """One in five is wrong."""
    return (
        f"SELECT o{spelling}.id FROM orders AS o{spelling} WHERE total {'>=' if spelling % 5 else '>'} {100 + task}\n"
    )


def _path(course: Path, student: int, task: int) -> Path:
    return course / "homework" / "shop" / f"student{student:05}" / f"t{task}.sql"


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _best(run: Callable[[], Cost], runs: int = 3) -> Cost:
    return min(run() for _ in range(runs))


if __name__ == "__main__":
    print(*ratios(), sep="\n")
