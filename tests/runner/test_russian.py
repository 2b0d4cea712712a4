"""The site speaks Russian, messages included."""

import re
from importlib.resources import files

import pytest

from packcore.checks.wording import say
from packcore.pack.constructs import CONSTRUCTS
from packcore.runner.pages import STANDINGS
from tests.courses import BIG
from tests.runner.sites import DISCOUNT, NOTES, words

_ENGLISH = re.compile(r"\b(the|should|rows?|is|has|it|a|an|of|or|not|with|Your|Error)\b")


def test_every_phrase_of_the_templates_has_its_russian():
    templates = "".join(one.read_text("utf-8") for one in files("packcore.runner").joinpath("templates").iterdir())
    phrases = [phrase for _, phrase in re.findall(r"""\bt\((["'])(.+?)\1""", templates)]
    assert len(phrases) > 60
    assert [phrase for phrase in (*phrases, *STANDINGS.values()) if say("ru", phrase) == phrase] == []


def test_every_construct_has_its_russian():
    assert [m for m in CONSTRUCTS.values() if _ENGLISH.search(say("ru", f"It must not use {m}."))] == []


@pytest.mark.parametrize(
    ("task", "sql"),
    [
        ("big", BIG.replace("100", "200")),
        ("big", BIG.replace("DESC", "")),
        ("big", "SELECT id FROM orders"),
        ("big", "SELECT totl FROM orders"),
        ("big", "SELECT id FROM ordrs"),
        ("big", "SELECT id, count(*) FROM orders"),
        ("big", "SELECT id FROM orders WHERE"),
        ("big", "DELETE FROM orders"),
        ("discount", DISCOUNT.replace("5", "6")),
        ("discount", "DELETE FROM orders"),
        ("discount", "DELETE FROM customers"),
        ("discount", "INSERT INTO customers VALUES (1, 'Al', NULL)"),
        ("discount", f"BEGIN; {DISCOUNT}"),
        ("notes", "CREATE TABLE notes (id INTEGER, order_id TEXT, more DATE UNIQUE)"),
        ("notes", f"{NOTES};\n{NOTES}"),
    ],
)
def test_messages_are_in_russian(site, task, sql):
    told = words(site.visitor("ann", "ru").run(task, sql))
    assert not _ENGLISH.search(told), told
