"""Where replies come from: a server that charges for them, or a pack's mock_llm/."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from packcore.digest import digest
from packcore.documents import Document, json_text, read_json
from packcore.drafting.endpoint import Endpoint
from packcore.drafting.ledger import FOLDER, DraftLedger
from packcore.drafting.replies import NoReply, Reply
from packcore.faults import Fault, Refusal, counted
from packcore.files import Source, write

MOCK_FOLDER = "mock_llm"


@dataclass(frozen=True)
class ModelRequest:
    name: str
    """Such as "late-loans/solutions.2.json": what is asked, and which time. It does not depend on the wording."""
    prompt: str
    shape: type[Document]


class Replier(Protocol):
    def reply(self, request: ModelRequest) -> Reply: ...

    def finish(self, whole_pack: bool) -> None:
        """The run has come to its end, so there is nothing to resume."""

    @property
    def bill(self) -> str:
        """What the run has cost so far. Empty if nothing was asked."""


class Mock:
    def __init__(self, pack_folder: Path) -> None:
        self._folder, self._count = pack_folder / MOCK_FOLDER, 0

    def reply(self, request: ModelRequest) -> Reply:
        path = self._folder / request.name
        if not path.is_file():
            raise NoReply(Fault(path, "", "This reply is missing. Write it, or get it from a model with --record."))
        try:
            reply = _stored(path)
        except Refusal as refusal:
            raise NoReply(*refusal.faults) from refusal
        self._count += 1
        return reply

    def finish(self, whole_pack: bool) -> None:
        pass

    @property
    def bill(self) -> str:
        return f"{counted(self._count, 'request')} answered from {MOCK_FOLDER}/; no tokens used." if self._count else ""


class Live:
    """Each reply is on disk before it is looked at, and stays until the run ends: no interruption wastes one."""

    def __init__(self, pack_folder: Path, endpoint: Endpoint, say: Callable[[str], None]) -> None:
        self._folder, self._endpoint, self._say = pack_folder / FOLDER / "unfinished", endpoint, say
        self._kept: list[Path] = []
        self._paid = self._tokens_in = self._tokens_out = self._uncounted = 0

    def reply(self, request: ModelRequest) -> Reply:
        path = self._folder / f"{digest([self._endpoint.address.model, request.name, request.prompt])}.json"
        if path.is_file():
            self._say("  Kept from the interrupted run.")
        else:
            write(path, json_text(self._bought(request)))
        self._kept.append(path)
        return _stored(path)

    def finish(self, whole_pack: bool) -> None:
        for path in self._kept:
            path.unlink(missing_ok=True)
        if self._folder.is_dir() and (whole_pack or not any(self._folder.iterdir())):
            shutil.rmtree(self._folder)

    @property
    def bill(self) -> str:
        uncounted = f" The server gave no count for {self._uncounted:,} of them." if self._uncounted else ""
        tokens = f"{self._tokens_in:,} tokens in, {self._tokens_out:,} out"
        return f"{counted(self._paid, 'request')} to the model; {tokens}.{uncounted}" if self._paid else ""

    def _bought(self, request: ModelRequest) -> Reply:
        reply, usage = self._endpoint.complete(request.prompt, request.shape)
        self._paid += 1
        self._uncounted += usage.completion_tokens is None
        self._tokens_in += usage.prompt_tokens or 0
        self._tokens_out += usage.completion_tokens or 0
        if usage.completion_tokens is not None:
            self._say(f"  {self._tokens_in + self._tokens_out:,} tokens so far.")
        return reply


class Recorder:
    """Copies replies into mock_llm/, in place of earlier recordings but never of what someone wrote there."""

    def __init__(self, pack_folder: Path, live: Live, ledger: DraftLedger) -> None:
        self._folder, self._live, self._ledger = pack_folder / MOCK_FOLDER, live, ledger

    def reply(self, request: ModelRequest) -> Reply:
        path = self._folder / request.name
        self._require_ours(path, request.name)
        reply = self._live.reply(request)
        self._require_ours(path, request.name)
        write(path, json_text(reply))
        self._ledger.recorded[request.name] = Source.read(path).hash
        self._ledger.save()
        return reply

    def finish(self, whole_pack: bool) -> None:
        self._live.finish(whole_pack)

    @property
    def bill(self) -> str:
        return self._live.bill

    def _require_ours(self, path: Path, name: str) -> None:
        if path.exists() and Source.read(path).hash != self._ledger.recorded.get(name):
            raise NoReply(Fault(path, "", "It is no recording, or was edited since. Delete it, or leave out --record."))


def _stored(path: Path) -> Reply:
    reply = read_json(path)
    if not isinstance(reply, dict):
        raise Refusal(Fault(path, "", "A reply is one JSON object. Put it in braces."))
    return reply
