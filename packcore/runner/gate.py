"""Turns away requests that another site has made a browser send, and tells the browser to trust nothing foreign."""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
_FILES = ("/static/", "/ace/")


def is_loopback(host: str) -> bool:
    """
    >>> [is_loopback(host) for host in ("localhost", "::1", "127.0.0.1", "0.0.0.0", "localhost.example.com")]
    [True, True, True, False, False]
    """
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


class Gate:
    def __init__(self, app: ASGIApp, public_url: Callable[[], str | None]) -> None:
        """`public_url` gives the address in the students' links, or None if the site is for one person."""
        self._app, self._public_url = app, public_url

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = "no-cache" if scope["path"].startswith(_FILES) else "no-store"
                MutableHeaders(scope=message).update(_HEADERS | {"cache-control": caching})
            await send(message)

        problem = self._problem(scope["method"], Headers(scope=scope)) if scope["type"] == "http" else None
        await (PlainTextResponse(problem, 403) if problem else self._app)(scope, receive, guarded)

    def _problem(self, method: str, headers: Headers) -> str | None:
        host, public = headers.get("host", "").lower(), self._public_url()
        origins = [f"http://{host}"] if _is_own_machine(host) else []
        if public and (origins or host == urlsplit(public).netloc):
            origins.append(public)
        if not origins:
            return "This site does not answer to that name. Use the address that you were given."
        if not public and ("forwarded" in headers or "x-forwarded-for" in headers):
            return "This site is for one person. Behind a proxy, run `packcore serve --class`."
        is_foreign = method not in ("GET", "HEAD") and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or headers.get("origin", origins[0]) not in origins:
            return "This request came from another site."
        return None


def _is_own_machine(host: str) -> bool:
    with suppress(ValueError):
        return "@" not in host and is_loopback(urlsplit(f"//{host}").hostname or "")
    return False
