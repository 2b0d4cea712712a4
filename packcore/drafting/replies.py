"""What a model may reply, and how its text becomes such a value.

A reply is kept as plain JSON, the same whether it came from a server or from a file in mock_llm/.
The shapes here have no open-ended objects and no defaults but None, since strict structured output allows neither.
"""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import Field
from pydantic_core import from_json

from packcore.documents import D, Document, salvage
from packcore.faults import Refusal
from packcore.pack.fields import Text
from packcore.pack.tasks import Cardinality, Kind

Reply = dict[str, Any]

CUT_OFF, REFUSED, NOT_JSON = "$truncated", "$refused", "$text"
"""The only key of a reply that holds no JSON object."""
_FLAWS = {
    CUT_OFF: "The reply was cut off at the model's length limit. Be briefer.",
    REFUSED: "The model refused: {}",
    NOT_JSON: "The reply is not a JSON object. Reply with one, and nothing else.",
}
MOST_CHARACTERS = 200_000
_QUOTED = 300


class NoReply(Refusal):
    """It stops the task that the request was for, and no other."""


class DraftedResult(Document):
    columns: list[str] | None = None
    ordered: bool
    precision: int | None = None
    cardinality: Cardinality | None = None


class DraftedTask(Document):
    id: str
    title: str
    kind: Kind
    objectives: list[str] = Field(default_factory=list)
    difficulty: Literal[1, 2, 3]
    business_statement: Text
    statement: Text
    uses: list[str]
    result: DraftedResult | None = None
    state_tables: list[str] = Field(default_factory=list)
    require_constructs: list[str] = Field(default_factory=list)
    forbid_constructs: list[str] = Field(default_factory=list)


class DraftedTasks(Document):
    tasks: list[DraftedTask]


class DraftedWrong(Document):
    label: str
    hint: Text
    sql: Text


class DraftedQuota(Document):
    table: str
    rows: int


class DraftedVariant(Document):
    id: str
    quotas: list[DraftedQuota]


class DraftedSolutions(Document):
    reference: Text | None = None
    wrong: list[DraftedWrong] = Field(default_factory=list)
    variants: list[DraftedVariant] = Field(default_factory=list)


class SecondSolution(Document):
    sql: Text


class Ruling(Document):
    reason: Text
    at_fault: Literal["reference", "second", "statement"]
    clearer_statement: Text | None = None


def reply_in(text: str) -> Reply:
    r"""A server without structured output may wrap the object in thoughts, a fence or a sentence.

    >>> reply_in('<think>{}?</think> Here:\n```json\n{"sql": "SELECT\\n  1"}\n```')
    {'sql': ['SELECT', '  1']}
    >>> reply_in("SELECT 1")
    {'$text': 'SELECT 1'}
    """
    if len(text) > MOST_CHARACTERS:
        return flawed(CUT_OFF, text)
    body = text.rpartition("</think>")[2]
    try:
        # Models put bare line ends into strings. The second, strict reading keeps out what no file could hold.
        lenient, _ = json.JSONDecoder(strict=False).raw_decode(body, body.index("{"))
        reply: Reply = _in_lines(from_json(json.dumps(lenient), allow_inf_nan=False))
    except (ValueError, RecursionError):
        return flawed(NOT_JSON, text)
    reply.pop("$schema", None)
    return reply


def has_words(text: str) -> bool:
    """A weak model hands back the "…" of the shape that it was shown."""
    return any(map(str.isalnum, text))


def flawed(flaw: str, text: str) -> Reply:
    return {flaw: text[:MOST_CHARACTERS]}


def flaw_in(reply: Reply) -> str | None:
    return next((words.format(str(reply[key])[:_QUOTED]) for key, words in _FLAWS.items() if key in reply), None)


def shaped(shape: type[D], raw: Any) -> tuple[D | None, list[str]]:
    """The value, or else what is wrong with it."""
    if isinstance(raw, dict) and (flaw := flaw_in(raw)):
        return None, [flaw]
    value, faults = salvage(shape, raw, Path())
    return None if faults else value, [": ".join(filter(None, (fault.place, fault.problem))) for fault in faults]


def _in_lines(value: Any) -> Any:
    """Long texts become lists of lines, so that SQL in a recorded reply can be read and edited."""
    match value:
        case dict():
            return {key: _in_lines(item) for key, item in value.items()}
        case list():
            return [item if isinstance(item, str) else _in_lines(item) for item in value]
        case str() if "\n" in value.strip():
            return value.strip().split("\n")
    return value
