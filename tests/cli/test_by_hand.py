"""A task that is marked by hand has no reference, and holds up no command."""

import pytest

from tests.builds import Builds


@pytest.fixture
def essay(shop):
    course = Builds(shop.root)
    task = {"id": "essay", "kind": "select", "statement": "Explain your index."}
    course.write("packs/shop/tasks.json", [*course.json("packs/shop/tasks.json"), task])
    course.write("course.toml", '[[credit]]\ntasks = "shop:essay"\nby_hand = true')
    course.write("homework/shop/ann/essay.sql", "-- Because it is selective.")
    course.packcore("approve", "shop")
    return course


def test_its_pack_is_upgraded(essay):
    essay.write("packs/shop/manifest.json", {"format_version": 1, "engine": {"name": "duckdb", "version": "0.9"}})
    assert "shop:essay: it has no reference" in essay.packcore("upgrade")
    essay.doit()


def test_the_other_tasks_are_reviewed(essay):
    output = essay.packcore("review", "shop")
    assert "== big" in output
    assert "essay is marked by hand" in output
