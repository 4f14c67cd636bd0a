"""A local HTTP server that a test can script, and that remembers what it was asked."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    target: str  # As sent, with its escapes.
    path: str
    query: dict
    headers: dict
    at: float


@dataclass
class Reply:
    body: object = b""  # Bytes, or something to send as JSON.
    status: int = 200
    headers: dict = field(default_factory=dict)
    trickle: bool = False  # Send a byte at a time, for as long as the client listens.


def html(status):
    return Reply(b"<!doctype html><h1>Oh dear</h1>", status, {"Content-Type": "text/html"})


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class StandIn:
    """Serves `scripted` replies first, then `override`'s if it gives one, then its own."""

    prefix = ""

    def __init__(self):
        self.requests = []
        self.scripted = []
        self.override = lambda request: None
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = self.origin + self.prefix
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def paths(self, start=""):
        return [request.path for request in self.requests if request.path.startswith(start)]

    def busiest_second(self, start=""):
        """Return the most requests that arrived within any one second."""
        times = sorted(request.at for request in self.requests if request.path.startswith(start))
        first = most = 0
        for last, at in enumerate(times):
            while at - times[first] >= 1:
                first += 1
            most = max(most, last - first + 1)
        return most

    def answer(self, request):
        return html(404)

    def reply_to(self, request):
        self.requests.append(request)
        if self.scripted:
            return self.scripted.pop(0)
        return self.override(request) or self.answer(request)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        request = Request(
            self.path, unquote(address.path), query, dict(self.headers), time.monotonic()
        )
        reply = self.server.stand_in.reply_to(request)
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if not reply.trickle:
            self.wfile.write(body)
            return
        for byte in body:
            self.wfile.write(bytes([byte]))
            time.sleep(0.05)

    def log_message(self, *_arguments):
        pass
