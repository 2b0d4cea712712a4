"""`report/index.md`: the author's page about a pack."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from packcore.digest import digest
from packcore.faults import Fault, Refusal
from packcore.files import Source, visible
from packcore.pack.coverage import covering
from packcore.pack.generated import fresh_generated, is_only_copy
from packcore.pack.materialization import Materialization
from packcore.pack.mistakes import hint_of, is_mutant
from packcore.pack.pack import Pack
from packcore.pack.tasks import Task
from packcore.verdict import Rejected

if TYPE_CHECKING:
    from jinja2 import Template

_TEMPLATE = Path(__file__).with_name("report.md.jinja")
_ROWS_SHOWN = 12


def report_of(pack: Pack) -> str:
    """Made from the pack's files alone, so that it is the same in every clone."""
    materializations = {id: _materialization(pack, id) for id in pack.tasks}
    unstated = {name: facts for made in materializations.values() if made for name, facts in made.unstated.items()}
    return _template().render(
        pack=pack,
        coverage=[(objective, covering(objective, pack.tasks.values())) for objective in pack.domain.objectives],
        tasks=[
            (task, made, is_only_copy(pack, task.id), [*(made.warnings if made else ()), *_wording(pack, task)])
            for task in pack.tasks.values()
            for made in [materializations[task.id]]
        ],
        unstated=[f"{json.dumps(name, ensure_ascii=False)}: {json.dumps(unstated[name])}" for name in sorted(unstated)],
        strays=[str(Fault(fault.file.relative_to(pack.folder), fault.place, fault.problem)) for fault in pack.strays],
        rows_shown=_ROWS_SHOWN,
    )


def report_hash(pack: Pack) -> str:
    """Of all that the report is made from, which is quicker to work out than the report."""
    tasks = [(task.hash_without(), pack.solutions[task.id].hash) for task in pack.tasks.values()]
    made = [Source.read(path).hash for path in visible(pack.folder / "materializations") if path.is_file()]
    data = [source.hash for source in pack.data.values()]
    return digest(
        [Source.read(_TEMPLATE).hash, pack.domain.hash_without(), tasks, made, data, list(map(str, pack.strays))]
    )


def _materialization(pack: Pack, task_id: str) -> Materialization | None:
    try:
        return fresh_generated(pack, task_id).materialization
    except Refusal:
        return None


@cache
def _template() -> "Template":
    from jinja2 import Environment, StrictUndefined

    environment = Environment(trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    environment.filters |= {"plain": _plain, "row": _row, "hint": hint_of}
    environment.tests["mutant"] = is_mutant
    return environment.from_string(_TEMPLATE.read_text(encoding="utf-8"))


def _wording(pack: Pack, task: Task) -> Iterator[str]:
    """A business statement may change without a new materialization, so it is looked at here."""
    if not task.business_statement or task.kind == "ddl":
        return
    from packcore.engine.ddl import schema_of

    with suppress(Rejected):
        for table in schema_of(pack.domain).tables.values():
            if re.search(rf"\b{re.escape(table.reference.name)}\b", task.business_statement, re.IGNORECASE):
                yield f'The business_statement names the table "{table.reference.name}". Students should find it.'


def _plain(text: object) -> str:
    r"""One line of Markdown that shows as the text that it is.

    >>> print(_plain("a | <b>\n*c* order_id"))
    a \| \<b\> \*c\* order_id
    """
    return re.sub(r"[\\`*\[\]<>|&~]|\b_|_\b", r"\\\g<0>", " ".join(str(text).split()))


def _row(cells: Iterable[object]) -> str:
    return f"| {' | '.join('*NULL*' if cell is None else _plain(cell) for cell in cells)} |"
