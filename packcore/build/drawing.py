"""A plan as a graph. Nodes are numbered, so that a student's name is only ever a label."""

import re
from collections.abc import Iterator, Sequence

from packcore.build.plan import Planned


def mermaid(objects: Sequence[Planned]) -> Iterator[str]:
    yield "flowchart LR"
    for number, one in enumerate(objects):
        label = re.sub(r"[^\w /.-]", lambda found: f"#{ord(found[0])};", one.id)
        yield f'  n{number}["{label}"]:::{one.state}'
    yield from (f"  n{start} --> n{end}" for start, end in _edges(objects))
    yield "  classDef missing stroke-dasharray: 4 4"


def dot(objects: Sequence[Planned]) -> Iterator[str]:
    yield "digraph plan {"
    yield "  rankdir=LR; node [shape=box];"
    for number, one in enumerate(objects):
        label = re.sub(r'["\\]', r"\\\g<0>", one.id.replace("&", "&amp;"))
        yield f'  n{number} [label="{label}", style={"dashed" if one.state == "missing" else "solid"}];'
    yield from (f"  n{start} -> n{end};" for start, end in _edges(objects))
    yield "}"


def _edges(objects: Sequence[Planned]) -> Iterator[tuple[int, int]]:
    numbers = {one.id: number for number, one in enumerate(objects)}
    return ((numbers[need], numbers[one.id]) for one in objects for need in one.needs)
