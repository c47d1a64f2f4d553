"""A proxy on the loopback address that fails as networks and busy servers do."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from server import Server

PASSED_ON = ("Authorization", "Content-Type", "Idempotency-Key")
# What befalls the nth POST: the match's creation is the second.
FAULTS = {2: "lost", 4: "lost", 6: "busy"}
BUSY = b"""{"type": "about:blank", "title": "Service Unavailable", "status": 503,
            "code": "unavailable", "detail": "retry soon"}"""


@contextmanager
def flaky_proxy(server: Server) -> Iterator[tuple[str, Counter[str]]]:
    """Yields the proxy's URL, and how often it was sent each `Idempotency-Key`."""
    keys: Counter[str] = Counter()

    class Relay(BaseHTTPRequestHandler):
        def relay(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name: self.headers[name] for name in PASSED_ON if name in self.headers}
            fault = None
            if self.command == "POST":
                keys[headers.get("Idempotency-Key", "none")] += 1
                fault = FAULTS.get(keys.total())
            if fault == "busy":
                self.answer(503, BUSY)
                return
            response = server.http.request(self.command, self.path, headers=headers, content=body)
            if fault != "lost":
                self.answer(response.status_code, response.content)

        def answer(self, status: int, body: bytes) -> None:
            self.send_response_only(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Connection", "close")
            self.send_header("Retry-After", "1")
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", keys
        finally:
            proxy.shutdown()
