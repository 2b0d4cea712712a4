"""The cases of fixtures/sessions.sql."""

import re
from typing import NamedTuple

from tests.sql_cases import FIXTURES


class Case(NamedTuple):
    title: str
    dialect: str
    ddl: str
    rows: str
    script: str
    outcome: str


def cases():
    text = (FIXTURES / "sessions.sql").read_text(encoding="utf-8")
    for section in text.split("\n== ")[1:]:
        head, *bodies = section.split("\n# ")
        dialect, ddl, rows = re.fullmatch(r"(\w+)\n(.*)-- rows\n(.*)", head, re.DOTALL).groups()
        for body in bodies:
            title, script, outcome = re.fullmatch(r"(.*?)\n(.*)\n=> (.*)", body.strip(), re.DOTALL).groups()
            yield Case(f"{dialect}: {title}", dialect, ddl, rows, script, outcome)
