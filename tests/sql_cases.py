"""Reads titled pieces of SQL from `fixtures/`: a case starts at a line `-- # its title`."""

import re
from pathlib import Path

import pytest

FIXTURES = Path(__file__).with_name("fixtures")


def cases_in(name):
    text = (FIXTURES / name).read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- # (.*)\n", text, flags=re.MULTILINE)
    return [pytest.param(title, sql.strip(), id=title) for title, sql in zip(parts[::2], parts[1::2], strict=True)]
