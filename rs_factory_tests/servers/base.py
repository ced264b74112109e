"""What every loopback stand-in shares: HTTP, a log of requests, and faults on demand."""

import json
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

FAULT_KINDS = ("429", "500", "drop", "hang", "cut")


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, list[str]]
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)

    def param(self, name, default=None):
        return self.query.get(name, [default])[0]

    def __str__(self):
        return f"{self.method} {self.path}"


@dataclass
class Reply:
    """A body that is not bytes is sent as JSON."""

    status: int = 200
    body: object = b""
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Fault:
    """Spoils `times` requests that `matches` accepts, with one of FAULT_KINDS or with a given Reply.

    With `after`, the request takes effect first and only its answer is spoiled.
    """

    kind: str | Reply
    matches: Callable[[Request], bool]
    after: bool = False
    times: int = 1


class Server:
    """A subclass answers in `handle`, which runs under `lock`, and words its errors in `error`."""

    def __init__(self):
        self.requests: list[Request] = []
        self.faults: list[Fault] = []
        # Called outside the lock once a request has taken effect, just before its answer is sent.
        self.on_handled: Callable[[Request], None] = lambda request: None
        self.lock = threading.RLock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self._crashes: list[Exception] = []
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        if self._crashes:
            raise self._crashes[0]

    def handle(self, request: Request) -> Reply:
        raise NotImplementedError

    def error(self, status: int) -> Reply:
        """The service's own body for a 429 or a 500."""
        return Reply(status, {"error": status})

    def fail(self, kind, where="", *, after=False, times=1):
        """Spoil the next requests whose "METHOD /path" contains `where`."""
        self.faults.append(Fault(kind, lambda request: where in str(request), after, times))

    def count(self, where=""):
        return sum(where in str(request) for request in self.requests)

    def _answer(self, request):
        with self.lock:
            self.requests.append(request)
            fault = next((fault for fault in self.faults if fault.times and fault.matches(request)), None)
            if fault:
                fault.times -= 1
                if not fault.after:
                    return Reply(200, {"never": "handled"}), fault.kind
            try:
                reply = self.handle(request)
            except Exception as crash:
                # A bug in a stand-in must fail the test, not pass for a vendor's outage.
                self._crashes.append(crash)
                raise
        self.on_handled(request)
        return reply, fault and fault.kind


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def serve(self):
        server, url = self.server.stand_in, urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            return self.hang_up()
        query = parse_qs(url.query, keep_blank_values=True)
        reply, fault = server._answer(Request(self.command, unquote(url.path), query, self.headers, body))
        if fault == "hang":
            self.connection.settimeout(120)
            with suppress(OSError):
                self.connection.recv(1)  # returns when the client gives up
        if fault in ("hang", "drop"):
            return self.hang_up()
        if isinstance(fault, Reply):
            reply = fault
        elif fault in ("429", "500"):
            reply = server.error(int(fault))
        return self.send(reply, cut=fault == "cut")

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve  # noqa: N815

    def send(self, reply, cut):
        body, headers = reply.body, dict(reply.headers)
        if not isinstance(body, bytes):
            body = json.dumps(body).encode()
            headers.setdefault("Content-Type", "application/json")
        self.send_response(reply.status)
        for name, value in ({"Content-Length": str(len(body) or int(cut))} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if cut else body)
        if cut:
            self.hang_up()

    def hang_up(self):
        self.close_connection = True
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)

    def log_message(self, *_):
        pass
