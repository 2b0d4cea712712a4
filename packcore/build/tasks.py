"""The list of doit tasks. There is one for each pack task, not for each answer: it redoes only its stale results."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from packcore.build import clean, steps
from packcore.build.bundling import Bundle
from packcore.build.epilogue import epilogue_of
from packcore.build.outline import DOCS, FOR_EACH_PACK, Task
from packcore.build.steps import Step
from packcore.grading.course import ROSTER_FILE, SCORING_FILE, SETTINGS_FILE, Course
from packcore.grading.scoring.gradebook import OUTPUTS
from packcore.pack.generated import REPORT_FILE
from packcore.pack.pack import Pack


def tasks_of(course: Course) -> Iterator[Task]:
    for basename, doc in FOR_EACH_PACK.items():
        yield {"basename": basename, "name": None, "doc": doc}
    for pack in course.packs.values():
        yield from _pack_tasks(course, pack)
    for name in course.unreadable:
        yield from (_task(basename, name, steps.Unreadable(course, name)) for basename in FOR_EACH_PACK)

    graded = [pack.name for pack in course.graded]
    # A pack that has homework but cannot be graded fails to be collected, which leaves out/ as it was.
    held_up = [name for name in (*course.packs, *course.unreadable) if name not in graded and course.has_homework(name)]
    yield _task("score", None, steps.Score(course)) | {
        "doc": DOCS["score"],
        "meta": {"epilogue": partial(epilogue_of, course.root)},
        "task_dep": [f"collect:{name}" for name in held_up] + [f"check:{name}" for name in graded],
        "file_dep": _existing(course.root / name for name in (SETTINGS_FILE, ROSTER_FILE, SCORING_FILE)),
        "targets": OUTPUTS,
        "clean": [(clean.orphans, [course])],
    }
    yield _task("verify", None, steps.Verify(course)) | {"doc": DOCS["verify"]}
    yield {"basename": "generated", "doc": DOCS["generated"], "clean": [(clean.derived, [course])]}


def _pack_tasks(course: Course, pack: Pack) -> Iterator[Task]:
    names = {task: f"{pack.name}:{task}" for task in pack.tasks}
    for task, name in names.items():
        sources = [*pack.solutions[task].files, *pack.data.values(), *pack.found.get(task, {}).values()]
        yield _task("materialize", name, steps.Materialize(course, pack, task)) | {
            "file_dep": [source.path for source in sources],
        }
        yield _task("check", name, steps.Check(course, pack, task)) | {
            "task_dep": [f"collect:{pack.name}", f"materialize:{name}"],
        }
    yield _group("materialize", pack, [f"materialize:{name}" for name in names.values()])
    yield _group("check", pack, [f"collect:{pack.name}", *(f"check:{name}" for name in names.values())])
    yield _task("collect", pack.name, steps.Collect(course, pack))
    yield _task("bundle", pack.name, Bundle(course, pack)) | {"task_dep": [f"materialize:{pack.name}"]}
    yield _task("report", pack.name, steps.Report(course, pack)) | {
        "task_dep": [f"materialize:{pack.name}"],
        "file_dep": _existing([pack.folder / "domain.json", pack.folder / "tasks.json"]),
        "targets": [pack.folder / REPORT_FILE],
    }


def _task(basename: str, name: str | None, step: Step) -> Task:
    return {"basename": basename, "step": step} | ({"name": name} if name else {})


def _group(basename: str, pack: Pack, members: list[str]) -> Task:
    return {"basename": basename, "name": pack.name, "task_dep": members}


def _existing(paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if path.is_file()]
