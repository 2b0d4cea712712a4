"""The examples in the manual work as they are written."""

import re
from pathlib import Path

from packcore.grading import settings

PAGE = (Path(__file__).parents[2] / "docs" / "grading.md").read_text(encoding="utf-8")


def test_the_examples_make_one_course(built):
    tables = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    checker, formulas = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    built.write("course.toml", "\n".join(sorted(tables, key=lambda table: table.startswith("["))))
    built.write("checkers/length.py", checker)
    built.write("scoring.py", formulas)
    built.doit()
    assert [(row["total"], row["grade"]) for row in built.grades().values()] == [("12", "C"), ("3", "F"), ("3", "F")]


def test_every_setting_is_described():
    tables = (settings.Rule, settings.Credit, settings.Deadline, settings.Override, settings.FinalScoring)
    for key in (key for table in (settings.Settings, *tables) for key in table.model_fields):
        assert re.search(rf"[`\[]{key}\b|^{key} =", PAGE, re.MULTILINE), key
