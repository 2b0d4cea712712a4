"""Replies that are not asked for twice: those of an interrupted run, and those in mock_llm/."""

import shutil
import subprocess
import sys
import threading

import pytest

from tests.drafting.authoring import AGREES, RIGHT, solutions, task, tasks
from tests.drafting.model_server import error


def test_a_killed_run_resumes_without_paying_twice(author, model):
    author.with_tasks("first", "second")
    waiting, killed = threading.Event(), threading.Event()
    model.will(solutions(), AGREES, solutions(), lambda: waiting.set() or (killed.wait() and None))
    with subprocess.Popen([sys.executable, "-m", "packcore", "draft", "shop"], stderr=subprocess.DEVNULL) as run:
        try:
            assert waiting.wait(300)
            assert "Another `packcore draft`" in author.draft(fails=True)
        finally:
            run.kill()
            killed.set()
    model.will(AGREES)
    assert "1 request to the model" in author.draft()
    assert author.solutions["first.sql"] == author.solutions["second.sql"] == RIGHT
    assert list(author.snapshot("packs/shop/drafting")) == ["packs/shop/drafting/ledger.json"]


def test_tasks_resume_after_the_server_fails(author, model):
    author.with_domain(total=[2, 2])
    model.will(tasks(task("one")), error(401, "Expired"), tasks(task("two")))
    assert "1 request to the model" in author.draft("--kind", "select", fails=True)
    assert "1 request to the model" in author.draft("--kind", "select")
    assert list(author.tasks) == ["one", "two"]


def test_a_recording_replays_to_the_same_files_without_the_client(author, model, monkeypatch):
    author.with_tasks("big")
    model.will(solutions("SELECT oops"), solutions(RIGHT.replace(" FROM", "\nFROM")), AGREES)
    author.draft("--record")
    recorded = author.solutions
    for folder in ("solutions", "drafting"):
        shutil.rmtree(author.root / "packs/shop" / folder)
    monkeypatch.setitem(sys.modules, "openai", None)
    assert "3 requests answered from mock_llm/" in author.draft("--mock")
    assert author.solutions == recorded


def test_recording_keeps_a_reply_that_it_did_not_write(author, model):
    author.with_domain()
    author.write("packs/shop/mock_llm/tasks.1.json", "{}")
    assert "Delete it, or leave out --record" in author.draft("--record", fails=True)
    assert author.read("packs/shop/mock_llm/tasks.1.json") == "{}"
    assert not model.requests


@pytest.mark.parametrize(
    ("content", "complaint"), [(None, "This reply is missing"), ("{", "line 1"), ("[]", "A reply is one JSON object")]
)
def test_a_missing_or_damaged_mock_reply_is_named(author, model, content, complaint):
    author.with_domain()
    if content:
        author.write("packs/shop/mock_llm/tasks.1.json", content)
    assert f"packs/shop/mock_llm/tasks.1.json: {complaint}" in author.draft("--mock", fails=True)
    assert not model.requests


@pytest.mark.parametrize("options", [["--mock", "--record"], ["--remark", "Shorter."], ["--reword"]])
def test_options_that_make_no_sense_are_refused(author, options):
    assert "Usage:" in author.draft(*options, fails=True)
