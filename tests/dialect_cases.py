"""Cases in a dialect, what packcore makes of each, and how that compares with a real server's outcome.

A file in `fixtures/dialects/` starts with DDL, then has `-- # rows` and INSERTs. Each later `-- # title` is a family
of cases, one a line. A case of several statements changes data, and its last statement shows the state. A case that
is not meant to agree ends in a comment with the outcome that it has instead, such as `-- unsupported`.
What the real server gave is recorded beside the file by `python -m tools.differential cases FILE --record`.
"""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from packcore.checks.normalize import normal_row, sort_key
from packcore.engine.bench import bench
from packcore.engine.ddl import schema_of
from packcore.engine.limits import Limits
from packcore.engine.loading import loaded
from packcore.engine.query import prepare
from packcore.engine.session import Script, State
from packcore.pack.domain import Domain
from packcore.verdict import Rejected

FOLDER = Path(__file__).parent / "fixtures" / "dialects"
PRECISION = 6
AGREES, DIFFERS, REFUSED = "agrees", "silently different", "falsely refused"
UNSUPPORTED, ACCEPTED = "unsupported", "falsely accepted"
_CHANGE = re.compile(r"(?i)(^|;|\))\s*(INSERT|UPDATE|DELETE|MERGE|REPLACE INTO|BEGIN|CREATE TABLE|ALTER)\b")


class Case(NamedTuple):
    dialect: str
    ddl: str
    data: str
    sql: str
    family: str = ""
    outcome: str = AGREES
    collation: str | None = None

    @property
    def is_query(self):
        return not _CHANGE.search(self.sql)

    @property
    def is_ordered(self):
        outside = self.sql
        while (shorter := re.sub(r"\([^()]*\)", "", outside)) != outside:
            outside = shorter
        return "ORDER BY" in outside.upper().rstrip("; \n").rpartition(";")[2]

    @property
    def schema(self):
        return schema_of(Domain(description="cases", ddl=self.ddl, dialect=self.dialect, collation=self.collation))


def cases_of(path):
    ddl, _, data, *parts = re.split(r"^-- # (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    collation = re.search(r"^-- collation: (\S+)", ddl, flags=re.MULTILINE)
    for family, lines in zip(parts[::2], parts[1::2], strict=True):
        for line in filter(None, lines.splitlines()):
            sql, _, outcome = line.partition(" -- ")
            yield Case(
                path.stem.partition("-")[0], ddl, data, sql, family, outcome or AGREES, collation and collation[1]
            )


@cache
def recorded(path):
    """The real server's outcomes, by SQL."""
    return dict(map(json.loads, path.with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()))


def plain_rows(rows, precision=PRECISION):
    return json.loads(json.dumps([normal_row(row, precision) for row in rows]))


def embedded(case):
    """Rows, or the verdict and its message."""
    try:
        if case.is_query:
            return plain_rows(loaded(case.data, case.schema, Limits()).run(prepare(case.sql, case.schema)).rows)
        start = State.of(case.schema, loaded(case.data, case.schema, Limits()).dump())
        ending = Script(case.sql, case.dialect).run(start, bench(case.schema, Limits(), 0), wants_result=True)
        return plain_rows(ending.result.rows)
    except Rejected as rejected:
        return {"verdict": rejected.verdict.value, "error": rejected.message}


def compare(ours, theirs, is_ordered):
    if isinstance(ours, dict):
        return UNSUPPORTED if ours["verdict"] == "unsupported" else AGREES if isinstance(theirs, dict) else REFUSED
    if isinstance(theirs, dict):
        return ACCEPTED
    return AGREES if same_rows(ours, theirs, is_ordered) else DIFFERS


def same_rows(one, other, is_ordered):
    one, other = ([normal_row(row, PRECISION) for row in rows] for rows in (one, other))
    return one == other if is_ordered else sorted(one, key=sort_key) == sorted(other, key=sort_key)
