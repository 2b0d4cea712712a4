import os

import pytest

from tests.drafting.authoring import Author
from tests.drafting.model_server import model_server


@pytest.fixture(autouse=True)
def model(monkeypatch):
    """Every test here has a server of its own, and the environment names no other."""
    for name in [name for name in os.environ if name.startswith("OPENAI_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with model_server() as server:
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_MODEL", "scripted")
        yield server
    assert not server.script, "Some replies were never asked for."


@pytest.fixture
def author(course, monkeypatch):
    monkeypatch.chdir(course.root)
    return Author(course.root)
