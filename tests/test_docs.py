"""Docs that cannot drift."""

import re
from fnmatch import fnmatch
from pathlib import Path

from packcore.pack.constructs import CONSTRUCTS
from packcore.pack.domain import ColumnFacts, Domain, Objective
from packcore.pack.materialization import Materialization
from packcore.pack.tasks import ResultShape, Task
from tools.write_generated import generated_files

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def test_generated_files_are_current():
    stale = [path.name for path, text in generated_files().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "Run python tools/write_generated.py"


def test_every_field_and_construct_is_documented():
    models = (Domain, Objective, ColumnFacts, Task, ResultShape, Materialization)
    names = {*CONSTRUCTS, *(name for model in models for name in model.model_fields)}
    assert {name for name in names if not re.search(rf"[`.]{name}[`.]", MANUAL)} == set()


def test_links_lead_somewhere():
    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\(([\w./-]+)[)#]", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_no_folder_of_tests_has_a_name_that_pytest_passes_over(pytestconfig):
    folders = {path.parent.name for path in (ROOT / "tests").rglob("test_*.py")}
    assert [name for name in folders if any(fnmatch(name, one) for one in pytestconfig.getini("norecursedirs"))] == []
