"""The HTTP path, through the official client."""

import json
import sys
import threading

import pytest

from packcore.drafting import endpoint, replies
from packcore.faults import Refusal
from tests.drafting.authoring import task, tasks
from tests.drafting.model_server import Response, completion, error

GOOD = tasks(task("big"))
KEY = "made-up-key-0123456789"


@pytest.fixture(autouse=True)
def _domain(author):
    author.with_domain()


def formats(model):
    return [request.get("response_format", {}).get("type") for request in model.requests]


def test_a_request_names_the_model_and_tokens_are_counted(author, model):
    model.will(tasks(), GOOD)
    assert "2 requests to the model; 200 tokens in, 40 out." in author.draft("--max-tokens", "900")
    assert (model.requests[0]["model"], model.requests[0]["max_completion_tokens"]) == ("scripted", 900)
    assert formats(model) == ["json_schema"] * 2
    assert model.keys == [None] * 2


def test_a_missing_token_count_is_not_shown_as_zero_alone(author, model):
    model.will(completion(json.dumps(GOOD), counted=False))
    assert "no count for 1 of them" in author.draft()


def test_settings_come_before_the_environment(author, model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/not-this")
    monkeypatch.setenv("SHOP_KEY", KEY)
    author.write("course.toml", f'[draft]\nbase_url = "{model.url}"\nmodel = "ours"\napi_key_env = "SHOP_KEY"\n')
    model.will(GOOD)
    author.draft()
    assert (model.requests[0]["model"], model.keys) == ("ours", [f"Bearer {KEY}"])


def test_with_no_model_it_says_how_to_set_one(author, model, monkeypatch):
    monkeypatch.delenv("OPENAI_MODEL")
    output = author.draft(fails=True)
    assert all(text in output for text in ("[draft]", "OPENAI_BASE_URL", "--mock"))
    assert not model.requests


def test_no_client_is_made_without_a_web_address(author, model, monkeypatch):
    monkeypatch.setattr("openai.OpenAI", lambda **_: pytest.fail("A client was made."))
    for url, complaint in [("", "No model is set"), (model.url.removeprefix("http://"), "not a web address")]:
        address = endpoint.Address(url, "scripted", "OPENAI_API_KEY", author.root, None, 1)
        with pytest.raises(Refusal, match=complaint):
            endpoint.Endpoint(address, print).complete("", replies.Ruling)


def test_without_the_extra_it_names_the_extra(author, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    assert 'the "draft" extra' in author.draft(fails=True)


def test_the_key_is_never_shown_or_written(author, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model.will(completion(f"Your key is {KEY}"), error(401, f"Incorrect key {KEY}"))
    output = author.draft("--record", fails=True)
    assert "valid key in the environment variable OPENAI_API_KEY" in output
    assert KEY not in output
    assert "Your key is [key]" in author.read("packs/shop/mock_llm/tasks.1.json")
    assert not any(KEY.encode() in data for data in author.snapshot().values())


@pytest.mark.parametrize("setting", ["api_key", "api_key_env"])
def test_a_key_put_in_the_settings_is_refused_unshown(author, model, setting):
    author.write("course.toml", f'[draft]\n{setting} = "{KEY}"\n')
    output = author.draft(fails=True)
    assert "api_key_env" in output
    assert KEY not in output
    assert not model.requests


def test_rate_limits_and_server_faults_are_waited_out(author, model):
    model.will(error(429, "Slow down"), error(503, "Busy"), GOOD)
    assert "Rate limited; trying again" in author.draft("--repairs", "0")


def test_a_lasting_rate_limit_ends_the_run(author, model):
    model.will(*[error(429, "Quota used up")] * 6)
    assert "Quota used up" in author.draft(fails=True)


def test_a_server_that_hangs_up_or_stalls_is_named(author, model, monkeypatch):
    monkeypatch.setattr(endpoint, "_RETRIES", 0)
    released = threading.Event()
    model.will(lambda: None, lambda: released.wait() and None)
    try:
        assert "No answer from 127.0.0.1" in author.draft(fails=True)
        assert "raise --timeout" in author.draft("--timeout", "1", fails=True)
    finally:
        released.set()


@pytest.mark.parametrize("body", [b"<html>Welcome</html>", {"choices": []}, {"error": "Unexpected endpoint"}])
def test_what_is_no_completion_is_named(author, model, body):
    model.will(Response(body))
    assert "not a chat completion. Check base_url" in author.draft(fails=True)


def test_a_server_without_structured_output_is_found_out_once(author, model):
    chatty = f"<think>{{hm}}</think>Sure:\n```json\n{json.dumps(GOOD)}\n```\nAsk for {{more}}!"
    model.will(error(400, "Unknown type"), error(422, "Unknown field"), tasks(), completion(chatty))
    author.draft()
    assert formats(model) == ["json_schema", "json_object", None, None]
    assert list(author.tasks) == ["big"]


@pytest.mark.parametrize(
    ("response", "complaint"),
    [
        (completion(json.dumps(GOOD), "length"), "cut off"),
        (completion(None, refusal="I would rather not."), "refused: I would rather not."),
        (completion(None, "content_filter"), "content filter"),
        (error(400, "Filtered", "content_filter"), "refused"),
        (completion(None), "not a JSON object"),
        (completion('{"tasks": ' + "[" * 5000 + "]" * 5000 + "}"), "not a JSON object"),
        (completion('{"tasks": ["\\ud800"]}'), "not a JSON object"),
        (completion('{"tasks": [7, null]}'), "task 2: This should be an object"),
    ],
)
def test_an_unusable_reply_is_repaired_and_replays_alike(author, model, response, complaint):
    model.will(response, GOOD)
    assert complaint in author.draft("--record")
    (author.root / "packs/shop/tasks.json").unlink()
    assert complaint in author.draft("--mock")
    assert list(author.tasks) == ["big"]


def test_a_reply_cannot_steer_the_terminal(author, model):
    model.will(completion(None, refusal="\x1b]0;title\x07"))
    assert "\\x1b]0;title" in author.draft("--repairs", "0", fails=True)


def test_a_bare_line_end_in_a_string_is_read():
    assert replies.reply_in('{"sql": "SELECT\n  1"}') == {"sql": ["SELECT", "  1"]}


def test_the_schema_sent_is_strict(author, model):
    def objects(node):
        if isinstance(node, dict):
            yield from [node] if node.get("type") == "object" else []
            node = list(node.values())
        for child in node if isinstance(node, list) else ():
            yield from objects(child)

    model.will(GOOD)
    author.draft()
    found = list(objects(model.requests[0]["response_format"]["json_schema"]["schema"]))
    assert len(found) == 3
    assert all(set(one["required"]) == set(one["properties"]) and not one["additionalProperties"] for one in found)
