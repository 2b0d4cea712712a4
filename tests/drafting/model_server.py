"""A scripted OpenAI-compatible server on loopback."""

import json
import threading
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish_reason="stop", refusal=None, counted=True):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    usage = {"usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}} if counted else {}
    return Response({"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}], **usage})


def error(status, message, code=None):
    return Response({"error": {"message": message, "code": code}}, status, {"Retry-After-Ms": "1"})


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.keys = deque(), [], []

    def will(self, *steps):
        """Each step is a Response, a value to reply with as JSON, or a function that gives either (None hangs up)."""
        self.script.extend(steps)

    @property
    def prompts(self):
        return [request["messages"][0]["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.keys.append(self.headers["Authorization"])
        is_expected = self.server.script and self.path == "/v1/chat/completions"
        step = self.server.script.popleft() if is_expected else error(404, "The test expects no such request")
        step = step() if callable(step) else step
        if step is not None:
            with suppress(ConnectionError):
                self._send(step if isinstance(step, Response) else completion(json.dumps(step)))

    def _send(self, response):
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            **response.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def model_server():
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
