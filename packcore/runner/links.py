"""Each student's private link. They are secrets and not derived, so they live apart from both git and the depot."""

import secrets
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from filelock import FileLock
from pydantic import AfterValidator, Field

from packcore.digest import digest
from packcore.documents import Document, parse, read, save
from packcore.faults import Fault, Refusal, suggestion
from packcore.files import write
from packcore.grading.course import ROSTER_FILE
from packcore.grading.roster import folded, read_roster

LINKS_FILE = Path(".access", "links.json")
_USUAL_PORTS = {"http": 80, "https": 443}


def _origin(url: str) -> str:
    """As a browser writes it.

    >>> _origin("HTTPS://SQL.example.edu:443/")
    'https://sql.example.edu'
    """
    parts = urlsplit(url.lower())
    if parts.scheme not in _USUAL_PORTS or not parts.hostname or parts.path.strip("/") or set(url) & set("@?# "):
        raise ValueError(f'"{url}" is not the address of a site. Write it as https://sql.example.edu, with no path.')
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
    return f"{parts.scheme}://{host}" + ("" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}")


class Links(Document):
    url: Annotated[str, AfterValidator(_origin)]
    """Where students reach the site."""
    tokens: dict[str, Annotated[str, Field(pattern=r"^[\w-]{32,}$")] | None] = Field(default={})
    """By folded name. A revoked one is None, so that it is not issued again unasked."""

    def link_of(self, student: str) -> str | None:
        token = self.tokens.get(folded(student))
        return token and f"{self.url}/join/{token}"

    def holder(self, token: str) -> str | None:
        """Found by hash, so that the time it takes says nothing of any token."""
        return self._holders.get(digest(token))

    @cached_property
    def _holders(self) -> dict[str, str]:
        return {digest(token): student for student, token in self.tokens.items() if token}


def read_links(root: Path) -> Links:
    if not (root / LINKS_FILE).exists():
        raise Refusal(Fault(root / LINKS_FILE, "", "There are no links yet. Run `packcore links --url ADDRESS`."))
    return read(Links, root / LINKS_FILE)


def issue_links(root: Path, url: str | None, renew: Iterable[str], revoke: Iterable[str]) -> dict[str, str | None]:
    """Everyone in the roster with their link. Whoever has left the roster loses theirs."""
    path, roster = root / LINKS_FILE, read_roster(root / ROSTER_FILE)
    if not roster:
        raise Refusal(Fault(root / ROSTER_FILE, "", 'Links are for a roster. List the class in a column "student".'))
    enrolled = [folded(student) for student in roster]

    def named(student: str) -> str:
        if folded(student) not in enrolled:
            raise Refusal(Fault(root / ROSTER_FILE, "", f'There is no "{student}". {suggestion(student, roster)}'))
        return folded(student)

    changes = {named(student): _token() for student in renew} | dict.fromkeys(map(named, revoke))
    path.parent.mkdir(mode=0o700, exist_ok=True)
    write(path.parent / ".gitignore", "*\n")
    with FileLock(path.with_suffix(".lock")):
        old = parse(Links, {"url": url}, path) if url and not path.exists() else read_links(root)
        tokens = {student: old.tokens.get(student, _token()) for student in enrolled} | changes
        links = parse(Links, {"url": url or old.url, "tokens": tokens}, path)
        save(links, path)
    return {student: links.link_of(student) for student in roster}


def _token() -> str:
    return secrets.token_urlsafe(24)
