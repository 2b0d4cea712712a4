"""An OpenAI-compatible server, through the official client. Nothing else in packcore talks to a model."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from packcore.documents import Document
from packcore.drafting.replies import CUT_OFF, REFUSED, NoReply, Reply, flawed, reply_in
from packcore.extras import require_extra
from packcore.faults import Fault, Refusal

if TYPE_CHECKING:
    import openai

_RETRIES = 5
_SHORTEST_SECRET = 12
"""Local servers take any word for a key, and such a word may well be in a reply."""
_FILTERED = ("content_filter", "content_policy_violation", "invalid_prompt")
_UNSET = """No model is set. Name an OpenAI-compatible server here:
  [draft]
  base_url = "http://localhost:8080/v1"
  model = "NAME"
or set OPENAI_BASE_URL and OPENAI_MODEL. A key, if it needs one, goes in OPENAI_API_KEY.
To replay the pack's mock_llm/ instead, add --mock."""
_STEPS = {
    401: "Put a valid key in the environment variable {}.",
    403: "Check what the key in the environment variable {} may use.",
    404: "Check the model's name and base_url, which usually ends in /v1.",
    429: "Wait, or check the account's quota.",
}


@dataclass(frozen=True)
class Address:
    base_url: str
    model: str
    api_key_env: str
    settings: Path
    """Where the author would change it."""
    max_tokens: int | None
    timeout: float
    """Seconds, for one reply."""


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    """The client does not check what a server sends, and compatible servers vary: this is all that we rely on."""

    choices: list[_Choice] = Field(min_length=1)
    usage: Usage | None = None


class Endpoint:
    def __init__(self, address: Address, say: Callable[[str], None]) -> None:
        self.address, self._say = address, say
        self._formats = ["json_schema", "json_object", "text"]
        """Those still worth trying, best first."""

    def complete(self, prompt: str, shape: type[Document]) -> tuple[Reply, Usage]:
        client = self._client
        import openai

        try:
            return self._read(self._posted(client, prompt, shape))
        except openai.APIStatusError as error:
            if error.code in _FILTERED:
                return flawed(REFUSED, self._scrubbed(error.message)), Usage()
            problem = f"The server answered: {self._scrubbed(error.message)[:500].rstrip('.')}."
            if _is_too_long(error):
                raise NoReply(*self._refusal(f"{problem} Give the model a larger context.").faults) from None
            step = _STEPS.get(error.status_code, "Check the server.")
            raise self._refusal(f"{problem} {step.format(self.address.api_key_env)}") from None
        except openai.APITimeoutError:
            raise self._refusal(
                f"No reply in {self.address.timeout:g} s. Check the server, or raise --timeout."
            ) from None
        except openai.APIConnectionError as error:
            problem = f"No answer from {urlsplit(self.address.base_url).netloc.rpartition('@')[2]}: {error.message}"
            raise self._refusal(f"{problem} Check base_url, and that the server is running.") from None

    def _posted(self, client: "openai.OpenAI", prompt: str, shape: type[Document]) -> bytes:
        """The client itself waits out rate limits and retries. A server that rejects a format gets a plainer one."""
        import openai

        for index, form in enumerate(self._formats):
            try:
                response = client.chat.completions.with_raw_response.create(
                    model=self.address.model,
                    messages=[{"role": "user", "content": prompt}],
                    response_format=_response_format(form, shape),
                    max_completion_tokens=self.address.max_tokens or openai.omit,
                    extra_headers=None if self._key else {"Authorization": openai.omit},
                )
            except openai.APIStatusError as error:
                if form == "text" or not _may_be_the_format(error):
                    raise
                continue
            if index:
                self._say(f"  The server has no structured output ({self._formats[0]}); asking for {form} instead.")
                del self._formats[:index]
            break
        return response.content

    def _read(self, body: bytes) -> tuple[Reply, Usage]:
        try:
            completion = _Completion.model_validate_json(body)
        except ValidationError:
            start = self._scrubbed(body.decode(errors="replace"))[:200]
            raise self._refusal(f"The server sent {start!r}, not a chat completion. Check base_url.") from None
        choice, usage = completion.choices[0], completion.usage or Usage()
        text = self._scrubbed(choice.message.content or "")
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return flawed(REFUSED, self._scrubbed(choice.message.refusal or "a content filter stopped it.")), usage
        return flawed(CUT_OFF, text) if choice.finish_reason == "length" else reply_in(text), usage

    @cached_property
    def _client(self) -> "openai.OpenAI":
        """Made only when there is something to ask, and never without a base URL: the client has a default host."""
        if not self.address.base_url or not self.address.model:
            raise self._refusal(_UNSET)
        if not _is_web_address(self.address.base_url):
            raise self._refusal('base_url is not a web address. Write it like "http://localhost:8080/v1".')
        require_extra("draft", "openai")
        import openai

        return openai.OpenAI(
            base_url=self.address.base_url,
            api_key=self._key or "none",
            timeout=self.address.timeout,
            max_retries=_RETRIES,
            on_retry=lambda retry: self._say(
                f"  {'Rate limited' if retry.status_code == 429 else 'The request failed'}; "
                f"trying again in {retry.planned_delay:.1f} s."
            ),
        )

    @cached_property
    def _key(self) -> str:
        name = self.address.api_key_env
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise self._refusal("api_key_env should be a variable's name in capitals, never the key. Mend it.")
        key = os.environ.get(name, "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise self._refusal(f"The key in {name} has a space or an odd character in it. Copy it again.")
        return key

    def _scrubbed(self, text: str) -> str:
        """Servers quote a key that they reject."""
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text

    def _refusal(self, problem: str) -> Refusal:
        return Refusal(Fault(self.address.settings, "draft", problem))


def _response_format(form: str, shape: type[Document]) -> Any:
    import openai

    if form == "json_schema":
        schema = openai.pydantic_function_tool(shape)["function"]["parameters"]
        return {"type": form, form: {"name": shape.__name__, "strict": True, "schema": schema}}
    return {"type": form} if form == "json_object" else openai.omit


def _may_be_the_format(error: "openai.APIStatusError") -> bool:
    """Servers agree on no code for this. A rejected request costs nothing, so any bad request is worth another try."""
    if error.code in _FILTERED or _is_too_long(error):
        return False
    return error.status_code in (400, 422) or "response_format" in error.message


def _is_too_long(error: "openai.APIStatusError") -> bool:
    return error.status_code == 413 or bool(
        re.search(r"context[ _](length|size|window)", f"{error.code} {error.message}")
    )


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False
