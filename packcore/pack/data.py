"""`data/`: the author's own rows, and the counterexamples that deep reviews have added."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from packcore.faults import Fault, suggestion
from packcore.files import Source, visible
from packcore.pack.fields import require_safe_name
from packcore.pack.materialization import FOUND

_FOUND_NAME = re.compile(rf"(?P<task>[^.]+)\.(?P<variant>{FOUND}[\w-]{{1,40}})", re.IGNORECASE)


class Data(NamedTuple):
    authored: dict[str, Source]
    found: dict[str, dict[str, Source]]
    strays: list[Fault]


def read_data(folder: Path, task_ids: Collection[str]) -> Data:
    data, by_folded_id = Data({}, {}, []), {task_id.casefold(): task_id for task_id in task_ids}
    for path in filter(Path.is_file, visible(folder)):
        if path.suffix.lower() != ".sql":
            data.strays.append(Fault(path, "", "Not used. The author's data is INSERT statements, in NAME.sql."))
        elif not (name := _FOUND_NAME.fullmatch(path.stem)):
            require_safe_name(path)
            data.authored[path.stem.lower()] = Source.read(path)
        elif task_id := by_folded_id.get(name["task"].casefold()):
            data.found.setdefault(task_id, {})[name["variant"].lower()] = Source.read(path)
        else:
            problem = f"Not used: there is no such task. {suggestion(name['task'], task_ids)}"
            data.strays.append(Fault(path, "", problem))
    return data
