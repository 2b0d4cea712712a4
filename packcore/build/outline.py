"""The tasks that every course has, as `doit list` shows them."""

from collections.abc import Iterator
from typing import Any

Task = dict[str, Any]
"""As doit takes it. Until it is fitted to a command, it has a `step` in place of `actions` and `uptodate`."""

DEFAULT_TASKS = ["score", "report"]
FOR_EACH_PACK = {
    "materialize": "make each task's data, checks and expected outcomes",
    "report": "write each pack's page for its author",
    "collect": "read the homework",
    "check": "check the answers whose results are stale",
    "bundle": "write each pack's handout for students, in out/bundles/",
}
DOCS = FOR_EACH_PACK | {
    "score": "write out/grades.csv and out/results.jsonl",
    "verify": "for CI: packs are valid, approved and fresh, references pass, negatives fail",
    "generated": "`doit clean generated` drops .depot/ and out/",
}


def outline() -> Iterator[Task]:
    return ({"basename": basename, "doc": doc, "actions": None} for basename, doc in DOCS.items())
