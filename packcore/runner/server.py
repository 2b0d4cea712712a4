"""Puts the site on a port."""

import logging
import signal
import socket
from contextlib import suppress

import uvicorn

from packcore.runner.gate import is_loopback
from packcore.runner.practice import Practice
from packcore.runner.site import Site

_GOODBYE_SECONDS = 3

_log = logging.getLogger(__name__)


def serve(practice: Practice, host: str, port: int) -> None:
    """Until it is interrupted. Port 0 is any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    address = f"[{host}]" if ":" in host else host
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        problem = f"Cannot listen on {address}:{port}: {error.strerror}. Choose another --port or --host."
        raise SystemExit(problem) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    print(f"Listening on http://{address}:{listener.getsockname()[1]}/ (Ctrl+C stops it)", flush=True)
    if links := practice.shelf.links:
        _log.info("Students come by their links to %s.", links.url)
        if not is_loopback(host) and links.url.startswith("http:"):
            _log.info("Plain http can be read on its way. Outside a network that you trust, use an https proxy.")
    # No access log: a student's link is a secret, and it is in the path.
    config = uvicorn.Config(
        Site(practice).app(),
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=_GOODBYE_SECONDS,
        access_log=False,
        proxy_headers=False,
        server_header=False,
    )
    # uvicorn raises the signal again once it has stopped. By default that ends the process before it has cleaned up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
